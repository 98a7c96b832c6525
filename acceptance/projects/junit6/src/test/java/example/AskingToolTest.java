package example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.junit.McpConformanceTest;
import dev.mcpconformance.junit.McpConnection;
import dev.mcpconformance.junit.McpExchange;
import org.junit.jupiter.api.Test;

class AskingToolTest extends McpConformanceTest {
    @Override
    protected ServerUnderTest server() {
        return ServerUnderTest.command("java", "-jar", "target/weather.jar", "--variant", "interactive");
    }

    @Override
    protected ConformanceOptions options() {
        return ConformanceOptions.defaults().revisions("2026-07-28").only("tools.list");
    }

    @Test
    void userMayDecline(McpConnection server) {
        McpExchange call = server.answering("elicitation/create", """
                        {"action": "decline"}""")
                .request("tools/call", """
                        {"name": "confirm", "arguments": {"topic": "rain"}}""");

        assertThat(call).hasJsonAt("/result/content/0/text", "\"Nobody wants it\"");
        assertThat(call.asked()).singleElement().asString().contains("Who are you?");
    }
}
