package dev.mcpconformance.internal.trace;

import dev.mcpconformance.internal.wire.Headers;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The head of an HTTP/1 message, with the text that it came as. */
record HttpHead(String text, List<String> startLine, Headers headers) {
    private static final Pattern REQUEST_LINE = Pattern.compile("(\\S+) (\\S+) HTTP/1\\.\\d");
    private static final Pattern STATUS_LINE = Pattern.compile("(HTTP/1\\.\\d) (\\d{3})(?: .*)?", Pattern.DOTALL);
    private static final Pattern HOST = Pattern.compile("(?im)^(host:[ \\t]*)[^\\r\\n]*");

    static Optional<HttpHead> ofRequest(String text) {
        return parse(text, REQUEST_LINE);
    }

    static Optional<HttpHead> ofResponse(String text) {
        return parse(text, STATUS_LINE);
    }

    private static Optional<HttpHead> parse(String text, Pattern form) {
        List<String> lines = text.strip().lines().toList();
        Matcher start = form.matcher(lines.isEmpty() ? "" : lines.get(0));
        return isWhole(text) && start.matches()
                ? Optional.of(new HttpHead(
                        text,
                        List.of(start.group(1), start.group(2)),
                        Headers.parse(lines.stream().skip(1))))
                : Optional.empty();
    }

    static boolean isWhole(CharSequence head) {
        String end =
                head.subSequence(Math.max(0, head.length() - 3), head.length()).toString();
        return end.endsWith("\n\n") || end.equals("\n\r\n");
    }

    String method() {
        return startLine.get(0);
    }

    String target() {
        return startLine.get(1);
    }

    int status() {
        return Integer.parseInt(startLine.get(1));
    }

    String header(String name) {
        return headers.get(name).orElse("").toLowerCase(Locale.ROOT);
    }

    String withHost(String host) {
        return HOST.matcher(text).replaceFirst("$1" + Matcher.quoteReplacement(host));
    }
}
