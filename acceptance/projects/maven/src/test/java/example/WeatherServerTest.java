package example;

import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.junit.McpConformanceTest;

class WeatherServerTest extends McpConformanceTest {
    @Override
    protected ServerUnderTest server() {
        return ServerUnderTest.command("java", "-jar", "target/weather.jar");
    }
}
