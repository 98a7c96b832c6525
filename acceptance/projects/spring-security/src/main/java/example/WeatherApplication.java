package example;

import org.springframework.ai.mcp.annotation.McpTool;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

@SpringBootApplication(proxyBeanMethods = false)
public class WeatherApplication {
    @McpTool(
            description = "Tomorrow's weather",
            annotations = @McpTool.McpAnnotations(readOnlyHint = true, openWorldHint = false))
    public String forecast(String city) {
        return "Rain in " + city;
    }

    @Bean
    SecurityFilterChain security(
            HttpSecurity http,
            @Value("${spring.security.oauth2.resourceserver.jwt.issuer-uri}") String issuer,
            @Value("${weather.url}") String url) {
        return http.authorizeHttpRequests(requests -> requests.anyRequest().hasAuthority("SCOPE_weather"))
                .oauth2ResourceServer(server -> server.jwt(Customizer.withDefaults())
                        .protectedResourceMetadata(metadata -> metadata.protectedResourceMetadataCustomizer(
                                document -> document.resource(url).authorizationServer(issuer).scope("weather"))))
                .csrf(csrf -> csrf.disable())
                .build();
    }
}
