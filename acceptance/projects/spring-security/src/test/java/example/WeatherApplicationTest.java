package example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.TokenIssuer;
import dev.mcpconformance.junit.McpConformanceTest;
import dev.mcpconformance.junit.McpConnection;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.util.TestSocketUtils;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.DEFINED_PORT)
class WeatherApplicationTest extends McpConformanceTest {
    static final TokenIssuer ISSUER = TokenIssuer.start();
    static final int PORT = TestSocketUtils.findAvailableTcpPort();
    static final String URL = "http://127.0.0.1:" + PORT + "/mcp";

    @DynamicPropertySource
    static void trustTheKit(DynamicPropertyRegistry properties) {
        properties.add("server.port", () -> PORT);
        properties.add("weather.url", () -> URL);
        properties.add("spring.security.oauth2.resourceserver.jwt.issuer-uri", ISSUER::url);
    }

    @Override
    protected ServerUnderTest server() {
        return ServerUnderTest.url(URL).trusting(ISSUER);
    }

    @Test
    void forecastNamesTheCity(McpConnection server) {
        assertThat(server.request("tools/call", """
                {"name": "forecast", "arguments": {"city": "Oslo"}}"""))
                .hasJsonAt("/result/content/0/text", "\"Rain in Oslo\"");
    }
}
