package dev.mcpconformance.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.SecretSigns;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps credentials out of the recorded heads of HTTP messages. Any header may hold one, so only known ones are kept. */
public final class Redaction {
    private static final String MASK = "***";
    private static final Pattern HARMLESS = Pattern.compile(
            "(?i)accept(-.+)?|access-control-.+|allow|cache-control|connection|content-.+|date|host|keep-alive|last-event-id"
                    + "|mcp-(method|name|param-.+|protocol-version)|origin|retry-after|server|traceparent|transfer-encoding|user-agent|vary|www-authenticate|x-accel-buffering");
    private static final Pattern CREDENTIAL = Pattern.compile("(?i).*(auth|key|secret|token).*");
    private static final Pattern COOKIE_SEPARATOR = Pattern.compile(";");
    private static final Pattern QUERY_VALUE = Pattern.compile("(?<=[?&])([^=&]*)=([^&]*)");
    private static final Pattern ORIGIN = Pattern.compile("^\\w+://[^/]*");

    /** A shorter value could be guessed from its digest. */
    private static final int SHORTEST_RANDOM_VALUE = 20;

    private Redaction() {}

    static Headers headers(Headers headers, Blanks blanks) {
        return new Headers(headers.fields().stream()
                .map(field -> new Headers.Field(field.name(), blanks.applyTo(value(field))))
                .toList());
    }

    private static String value(Headers.Field field) {
        if (field.name().equalsIgnoreCase(Headers.SESSION_ID)) {
            // What is not visible ASCII stays, since it is a fault.
            return field.value().isEmpty()
                    ? ""
                    : alias(field.value()) + field.value().replaceAll("[!-~]", "");
        }
        return HARMLESS.matcher(field.name()).matches() && !field.name().matches("(?i)content-location")
                ? field.value()
                : MASK;
    }

    /** Values that a server might repeat in a body. */
    static Stream<String> credentials(Headers headers) {
        return headers.fields().stream()
                .filter(field -> CREDENTIAL.matcher(field.name()).matches()
                        && value(field).equals(MASK))
                .map(field -> field.value().replaceFirst("^[A-Za-z]+ +", ""))
                .filter(value -> value.length() >= Blanks.SHORTEST_IN_A_MESSAGE);
    }

    /** The values of the cookies that are sent or set, if they could be a session's key. */
    public static Stream<String> cookies(Headers headers) {
        return headers.fields().stream()
                .filter(field -> field.name().equalsIgnoreCase("Cookie") || setsCookie(field))
                // What follows a cookie that is set are its attributes.
                .flatMap(field ->
                        COOKIE_SEPARATOR.splitAsStream(field.value()).limit(setsCookie(field) ? 1 : Long.MAX_VALUE))
                .map(cookie -> cookie.substring(cookie.indexOf('=') + 1)
                        .replace("\"", "")
                        .strip())
                .filter(value -> SecretSigns.looksLikeAKey(value) || value.length() >= SHORTEST_RANDOM_VALUE);
    }

    private static boolean setsCookie(Headers.Field field) {
        return field.name().equalsIgnoreCase("Set-Cookie");
    }

    /** The path and the query. A session of HTTP+SSE is known by its query, so different ones stay different. */
    public static String url(String url) {
        return QUERY_VALUE.matcher(ORIGIN.matcher(url).replaceFirst("")).replaceAll(pair -> {
            boolean namesSession = pair.group(1).toLowerCase(Locale.ROOT).contains("session")
                    || pair.group(2).length() >= SHORTEST_RANDOM_VALUE;
            return Matcher.quoteReplacement(pair.group(1) + "=" + (namesSession ? alias(pair.group(2)) : MASK));
        });
    }

    private static String alias(String value) {
        try {
            return MASK
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(value.getBytes(UTF_8)), 0, 6);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }
}
