package dev.mcpconformance.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.result.Reproduction;
import dev.mcpconformance.internal.run.secrets.Disclosure;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.ShellWords;
import dev.mcpconformance.internal.wire.Urls;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes a script as one line for a POSIX shell, which shows the fault without the kit. A server's text in it stays text. */
record ReproLine(Target target, Secrets secrets) {
    /** Stands for a server whose command or address may not be shown, or that has none. */
    private static final String SERVER = "\"$SERVER\"";

    private static final Pattern PADDING = Pattern.compile("x{200,}");
    private static final Pattern OF_THE_PROTOCOL =
            Pattern.compile("(?i)accept|content-type|origin|last-event-id|mcp-.*");
    private static final String CURL = "curl -siN -m 5";

    String of(List<Reproduction.Line> script) {
        return script.stream().anyMatch(line -> line.request().isPresent()) ? overHttp(script) : overStdio(script);
    }

    /** The input stays open for a while, since a server may exit at its end. */
    private String overStdio(List<Reproduction.Line> script) {
        List<String> commands = new ArrayList<>();
        List<String> together = new ArrayList<>();
        for (Reproduction.Line line : script) {
            String text = text(line.frame().orElseThrow());
            if (line.timing() == Reproduction.Timing.AFTER_THE_REPLY
                    || line.timing() == Reproduction.Timing.IN_PIECES) {
                flush(together, commands);
                commands.add("sleep 2");
            }
            if (line.timing() == Reproduction.Timing.IN_PIECES) {
                commands.add(inPieces(text));
            } else {
                together.add(text);
            }
        }
        flush(together, commands);
        commands.add("sleep 2");
        return commands.get(0) + " | { cat; " + String.join("; ", commands.subList(1, commands.size())) + "; } | "
                + command();
    }

    private static void flush(List<String> frames, List<String> commands) {
        if (frames.isEmpty()) {
            return;
        }
        boolean isPlain = frames.stream().allMatch(ReproLine::isPlain);
        commands.add((isPlain ? "printf '%s\\n' " : "printf '%b\\n' ")
                + frames.stream()
                        .map(frame -> quoted(isPlain ? frame : escaped(frame.getBytes(UTF_8))))
                        .collect(Collectors.joining(" ")));
        frames.clear();
    }

    /** Cut inside the first character beyond ASCII, or else in the middle. */
    private static String inPieces(String frame) {
        byte[] bytes = frame.getBytes(UTF_8);
        int cut = IntStream.range(0, bytes.length)
                        .filter(at -> bytes[at] < 0)
                        .findFirst()
                        .orElse(bytes.length / 2)
                + 1;
        return "printf '%b' " + quoted(escaped(Arrays.copyOf(bytes, cut))) + "; sleep 1; printf '%b\\n' "
                + quoted(escaped(Arrays.copyOfRange(bytes, cut, bytes.length)));
    }

    private String command() {
        return target.process()
                .filter(any -> target.configEntry().isEmpty())
                .map(process -> {
                    Disclosure disclosure = Disclosure.in(process.workingDirectory());
                    List<String> words = new ArrayList<>();
                    process.addedEnvironment()
                            .forEach((name, value) -> words.add(name + "=" + disclosure.setting(name, value)));
                    if (!words.isEmpty()) {
                        words.add(0, "env");
                    }
                    words.addAll(disclosure.command(process.description()));
                    String command = secrets.mask(ShellWords.join(words));
                    return process.directory() == null
                            ? command
                            : "(cd "
                                    + secrets.mask(ShellWords.join(
                                            List.of(process.directory().toString()))) + " && " + command + ")";
                })
                .orElse("sh -c " + SERVER);
    }

    /** What the server issues, a session's id or the address to post to, is read from its response. */
    private String overHttp(List<Reproduction.Line> script) {
        List<HttpRequest> requests =
                script.stream().flatMap(line -> line.request().stream()).toList();
        HttpRequest first = requests.get(0);
        List<HttpRequest> rest = requests.subList(1, requests.size());
        boolean hasSession = rest.stream().anyMatch(request -> request.headers().has(Headers.SESSION_ID));
        String others = rest.stream()
                        .map(request -> (isAnswer(request) ? "sleep 1; " : "")
                                + curl(request)
                                + (isTogether(script, request) ? " & " : "; "))
                        .collect(Collectors.joining())
                + (rest.stream().anyMatch(request -> isTogether(script, request)) ? "wait; " : "");
        if (first.purpose() == HttpRequest.Purpose.LEGACY_STREAM && !rest.isEmpty()) {
            return curl(first)
                    + " | { while read -r field path && [ \"$field\" != data: ]; do :; done; path=$(printf %s \"$path\" | tr -d '\\r'); "
                    + others + "cat; }";
        }
        if (hasSession) {
            return curl(first)
                    + " | tr -d '\\r' | awk 'tolower($1) == \"mcp-session-id:\" { id = $2 } END { print id }' | { read -r id; "
                    + others + "}";
        }
        return (curl(first) + "; " + others).replaceFirst("; $", "");
    }

    /** The server must have had time to ask. */
    private static boolean isAnswer(HttpRequest request) {
        return request.json().has("result") || request.json().has("error");
    }

    private static boolean isTogether(List<Reproduction.Line> script, HttpRequest request) {
        return script.stream()
                .anyMatch(line -> line.timing() == Reproduction.Timing.WITH_OTHERS
                        && line.request().equals(Optional.of(request)));
    }

    private String curl(HttpRequest request) {
        StringBuilder line = new StringBuilder(CURL);
        if (request.body().isEmpty() && !request.method().equals("GET")) {
            line.append(" -X ").append(request.method());
        }
        line.append(' ').append(url(request));
        request.headers().fields().stream()
                .filter(field -> !field.name().equalsIgnoreCase("User-Agent"))
                .forEach(field -> line.append(" -H ").append(header(field, request)));
        request.body().ifPresent(body -> line.append(" --data-raw ").append(word(text(body))));
        return line.toString();
    }

    /** The user's own headers may be credentials, so each is left to a variable of its name. */
    private String header(Headers.Field field, HttpRequest request) {
        if (field.name().equalsIgnoreCase(Headers.SESSION_ID) && !request.hasChosen(field)) {
            return "\"" + Headers.SESSION_ID + ": $id\"";
        }
        if (!OF_THE_PROTOCOL.matcher(field.name()).matches() && !request.hasChosen(field)) {
            return quoted(field.name() + ": ") + "\"$"
                    + field.name().toUpperCase(Locale.ROOT).replaceAll("\\W", "_") + "\"";
        }
        return word(secrets.mask(field.toString()));
    }

    private String url(HttpRequest request) {
        String given = target.configEntry().isPresent()
                ? ""
                : secrets.mask(Disclosure.in(Path.of(""))
                        .command(target.description().subList(0, 1))
                        .get(0));
        if (given.isEmpty()) {
            return SERVER;
        }
        String origin = given.replaceFirst("^(\\w+://[^/?#]*).*", "$1");
        String url = switch (request.purpose()) {
            case LEGACY_MESSAGE -> quoted(origin) + "\"$path\"";
            case DOCUMENT, OAUTH -> word(origin + secrets.mask(request.uri().getRawPath()));
            case FOREIGN_DOCUMENT -> word(secrets.mask(Urls.bare(request.uri())));

            default -> word(given);
        };
        return url.replace("{port}", "'\"$PORT\"'");
    }

    private String text(Frame frame) {
        return secrets.mask(new String(frame.bytes(), UTF_8));
    }

    /** Printable ASCII, with nothing that a CI system takes for a command. */
    private static boolean isPlain(String text) {
        return text.chars().allMatch(unit -> unit >= ' ' && unit <= '~')
                && SafeText.of(text).equals(text);
    }

    private static String word(String text) {
        return isPlain(text) ? quoted(text) : "\"$(printf '%b' " + quoted(escaped(text.getBytes(UTF_8))) + ")\"";
    }

    /** For {@code printf %b}. */
    private static String escaped(byte[] bytes) {
        StringBuilder text = new StringBuilder();
        for (byte unit : bytes) {
            if (unit >= ' ' && unit <= '~' && unit != '#') {
                text.append(unit == '\\' ? "\\\\" : String.valueOf((char) unit));
            } else {
                text.append(String.format(Locale.ROOT, "\\0%03o", unit & 0xFF));
            }
        }
        return text.toString();
    }

    private static String quoted(String text) {
        return "'"
                + PADDING.matcher(ShellWords.escape(text))
                        .replaceAll(run -> Matcher.quoteReplacement(
                                "'\"$(printf '%" + run.group().length() + "s' '' | tr ' ' x)\"'"))
                + "'";
    }
}
