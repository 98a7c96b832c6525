package example;

import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.junit.McpConformanceTest;

class StatelessTest extends McpConformanceTest {
    @Override
    protected ServerUnderTest server() {
        Meeting.attend();
        return ServerUnderTest.command("java", "-jar", "target/weather.jar");
    }

    @Override
    protected ConformanceOptions options() {
        return ConformanceOptions.defaults().revisions("2026-07-28");
    }
}
