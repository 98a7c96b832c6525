package example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.junit.McpConformanceTest;
import dev.mcpconformance.junit.McpConnection;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
class WeatherApplicationTest extends McpConformanceTest {
    @LocalServerPort
    int port;

    @Override
    protected ServerUnderTest server() {
        return ServerUnderTest.url(URI.create("http://127.0.0.1:" + port + "/mcp"));
    }

    @Test
    void forecastNamesTheCity(McpConnection server) {
        assertThat(server.request("tools/call", """
                        {"name": "forecast", "arguments": {"city": "Oslo"}}"""))
                .hasJsonAt("/result/content/0/text", "\"Rain in Oslo\"");
    }
}
