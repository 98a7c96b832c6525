package example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.junit.McpConformanceTest;
import dev.mcpconformance.junit.McpConnection;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class OwnChecksTest extends McpConformanceTest {
    @Override
    protected ServerUnderTest server() {
        Meeting.attend();
        return ServerUnderTest.command("java", "-jar", "target/weather.jar", "--fault", "digits-coerced");
    }

    @Override
    protected ConformanceOptions options() {
        return ConformanceOptions.defaults()
                .revisions("2025-11-25")
                .baseline(Path.of("mcp-baseline.txt"))
                .html(Path.of("target/conformance.html"));
    }

    @Test
    void echoRepeatsItsText(McpConnection server) {
        assertThat(server.request("tools/call", """
                        {"name": "echo", "arguments": {"text": "Oslo"}}"""))
                .echoesId()
                .hasJsonAt("/result/content/0/text", "\"Oslo\"");
    }

    @Test
    void unknownMethodIsRefusedUnlessItIsANotification(McpConnection server) {
        assertThat(server.send("""
                        {"jsonrpc": "2.0", "id": "a", "method": "weather/nonesuch"}"""))
                .hasErrorCode(-32601);
        assertThat(server.send("""
                        {"jsonrpc": "2.0", "method": "weather/nonesuch"}"""))
                .hasNoReply();
    }
}
