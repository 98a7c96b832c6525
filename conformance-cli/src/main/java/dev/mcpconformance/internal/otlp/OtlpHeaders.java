package dev.mcpconformance.internal.otlp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.wire.Headers;
import java.net.URLDecoder;
import java.net.http.HttpRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The headers of OpenTelemetry's standard variables. The SDK's own reader turns each plus sign of a key in Base64 into a space. */
final class OtlpHeaders {
    /** The first that is set and not empty counts, and the other is ignored. */
    private static final List<String> VARIABLES =
            List.of("OTEL_EXPORTER_OTLP_TRACES_HEADERS", "OTEL_EXPORTER_OTLP_HEADERS");

    private OtlpHeaders() {}

    /** Throws {@link IllegalArgumentException} with a message for users, which repeats nothing of the variable's value. */
    static Map<String, String> from(Map<String, String> environment) {
        return VARIABLES.stream()
                .filter(variable -> !environment.getOrDefault(variable, "").isBlank())
                .findFirst()
                .map(variable -> parse(variable, environment.getOrDefault(variable, "")))
                .orElse(Map.of());
    }

    private static Map<String, String> parse(String variable, String list) {
        Map<String, String> headers = new LinkedHashMap<>();
        String[] items = list.split(",", -1);
        for (int index = 0; index < items.length; index++) {
            if (!items[index].isBlank()) {
                Headers.Field header = header(items[index], "Item " + (index + 1) + " of " + variable);
                // The exporter adds its own type, and a request may have only one.
                if (!header.name().equalsIgnoreCase(Headers.CONTENT_TYPE)) {
                    headers.put(header.name(), header.value());
                }
            }
        }
        return headers;
    }

    private static Headers.Field header(String item, String what) {
        String[] pair = item.split("=", 2);
        if (pair.length < 2) {
            throw new IllegalArgumentException(what + " is not NAME=VALUE. Write a comma in a value as %2C.");
        }
        if (pair[1].matches("(?s).*%(?!\\p{XDigit}{2}).*")) {
            throw new IllegalArgumentException(what + " has a stray percent sign. Write it as %25.");
        }
        String name = pair[0].strip();
        String value = URLDecoder.decode(pair[1].replace("+", "%2B"), UTF_8).strip();
        if (!value.matches("[\t -~]*")) {
            throw new IllegalArgumentException(what + " has a line break, or a character that is not printable ASCII.");
        }
        try {
            HttpRequest.newBuilder().header(name, value);
        } catch (IllegalArgumentException refused) {
            throw new IllegalArgumentException(what + " does not start with the name of a header that you can set.");
        }
        return new Headers.Field(name, value);
    }
}
