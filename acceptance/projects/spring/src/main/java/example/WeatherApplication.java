package example;

import org.springframework.ai.mcp.annotation.McpTool;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication(proxyBeanMethods = false)
public class WeatherApplication {
    @McpTool(
            description = "Tomorrow's weather",
            annotations = @McpTool.McpAnnotations(readOnlyHint = true, openWorldHint = false))
    public String forecast(String city) {
        return "Rain in " + city;
    }
}
