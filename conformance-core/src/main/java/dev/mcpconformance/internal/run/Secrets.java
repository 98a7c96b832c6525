package dev.mcpconformance.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.wire.Json;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Masks credentials in text, also where they were escaped or cut short. */
public final class Secrets {
    private static final String MASK = "***";
    private static final int SHORTEST = 4;
    private static final Pattern SECRET_NAME = Pattern.compile(
            "(?i)secret|token|passw|passphrase|credential|authorization|cookie|bearer|private|keys?(?![a-z])|(?<![a-z])(auth|pass|pat|dsn|jwt|sig|signature)(?![a-z])|[_-]pwd?$");
    /** Masking these wherever they occur would garble the frames and hide nothing. */
    private static final Pattern TOO_COMMON = Pattern.compile("(?i)true|false|null|none|\\d{1,5}");

    private static final Pattern URL_CREDENTIALS = Pattern.compile(
            "(?<=://|:\\\\/\\\\/)(?:[^\\s/\"']{1,500}(?=@)|[^\\s/\"':@]{0,100}:[^\\s/\"'@]{1,400}(?=…))");
    private static final Pattern ASSIGNMENT =
            Pattern.compile("(?<![\\w-])([\\w-]{1,80})=(?!\\*\\*\\*)([^\\s&\"'\\\\{][^\\s&\"'\\\\]*)");

    /** Longest first, since one may hold another. */
    private final List<String> forms;

    private Secrets(Stream<String> values) {
        this.forms = values.flatMap(Secrets::forms)
                .filter(form ->
                        form.length() >= SHORTEST && !TOO_COMMON.matcher(form).matches())
                .distinct()
                .sorted(Comparator.comparing(String::length).reversed())
                .toList();
    }

    /** The values of variables and of flags whose names look secret. */
    public static Secrets of(Map<String, String> environment, List<String> command) {
        return of(environment, command, List.of());
    }

    /** The same, and values that are known to be credentials. */
    public static Secrets of(Map<String, String> environment, List<String> command, List<String> credentials) {
        List<String> values = new ArrayList<>(credentials);
        environment.forEach((name, value) -> {
            if (looksSecret(name)) {
                values.add(value);
            }
        });
        for (int at = 0; at < command.size(); at++) {
            String[] parts = command.get(at).split("=", 2);
            if (parts.length == 2 && parts[0].matches("[\\w-]+") && looksSecret(parts[0])) {
                values.add(parts[1]);
            } else if (parts[0].startsWith("-")
                    && looksSecret(parts[0])
                    && at + 1 < command.size()
                    && !command.get(at + 1).startsWith("--")) {
                values.add(command.get(at + 1));
            } else if (command.get(at).matches("[\\w-]+: .+")
                    && looksSecret(command.get(at).split(":", 2)[0])) {
                values.add(command.get(at).split(": ", 2)[1]);
            }
        }
        return new Secrets(values.stream());
    }

    public static Secrets of(Target target) {
        return of(target.environment(), target.description(), target.credentials());
    }

    static Secrets of(Target target, Settings settings) {
        return of(target);
    }

    /** The server's command or address, as outputs show it. */
    public String describe(Target target) {
        return mask(ShellWords.join(target.description()));
    }

    /** Each secret in each way that it may be written, longest first. */
    public List<String> forms() {
        return forms;
    }

    private static boolean looksSecret(String name) {
        return SECRET_NAME.matcher(name).find();
    }

    private static Stream<String> forms(String value) {
        String once = jsonEscaped(value);
        String bareToken = value.replaceFirst("(?i)^(bearer|basic)\\s+", "");
        return Stream.concat(
                Stream.of(
                        value,
                        bareToken,
                        once,
                        once.replace("/", "\\/"),
                        jsonEscaped(once),
                        URLEncoder.encode(value, UTF_8),
                        ShellWords.escape(value)),
                value.lines().map(String::strip));
    }

    private static String jsonEscaped(String text) {
        String quoted = Json.quote(text);
        return quoted.substring(1, quoted.length() - 1);
    }

    public String mask(String text) {
        String masked = text;
        for (String form : forms) {
            masked = maskCutShort(masked.replace(form, MASK), form);
        }
        masked = URL_CREDENTIALS.matcher(masked).replaceAll(MASK);
        return ASSIGNMENT
                .matcher(masked)
                .replaceAll(found -> Matcher.quoteReplacement(
                        looksSecret(found.group(1)) ? found.group(1) + "=" + MASK : found.group()));
    }

    /** An excerpt ends with an ellipsis, which may fall inside a secret. */
    private static String maskCutShort(String text, String form) {
        String start = form.substring(0, SHORTEST);
        for (int at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
            int cut = text.indexOf('…', at);
            if (cut > 0 && form.startsWith(text.substring(at, cut))) {
                return text.substring(0, at) + MASK + maskCutShort(text.substring(cut), form);
            }
        }
        return text;
    }
}
