package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.inputs.ToolPolicy;
import dev.mcpconformance.internal.report.ReportFormat;
import dev.mcpconformance.internal.result.Durations;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The settings that can be given as text. Each has one name, as a flag and as a system property. */
public enum Option {
    REVISION((settings, text) -> settings.revisions(List.of(text))),
    ONLY((settings, text) -> settings.only(List.of(text))),
    SKIP((settings, text) -> settings.skip(List.of(text))),
    CALLS((settings, text) -> settings.calls(Path.of(text))),
    WRITE_CALLS((settings, text) -> settings.writeCalls(Path.of(text))),
    EXPLORE((settings, text) -> Stream.of(text.split(",", -1)).forEach(settings::explore)),
    TOOL((settings, text) -> settings.addTool(ToolPolicy.NamedTool.parse(text))),
    SLOW_TOOL((settings, text) -> settings.slowTool(ToolPolicy.NamedTool.parse(text))),
    NO_AUTO_TOOLS((settings, text) -> settings.autoTools(!isOn(text))),
    TIMEOUT((settings, text) -> settings.timeout(Durations.parse(text))),
    STARTUP_TIMEOUT((settings, text) -> settings.startupTimeout(Durations.parse(text))),
    SILENCE_WINDOW((settings, text) -> settings.silenceWindow(Durations.parse(text))),
    MAX_IN_FLIGHT((settings, text) -> settings.maxInFlight(count(text))),
    MAX_MESSAGE((settings, text) -> settings.maxMessage(bytes(text))),
    MAX_NESTING((settings, text) -> settings.maxNesting(count(text))),
    MAX_PAGES((settings, text) -> settings.maxPages(count(text))),
    MAX_TRANSCRIPT((settings, text) -> settings.maxTranscript(bytes(text))),
    MAX_STDERR((settings, text) -> settings.maxStderr(bytes(text))),
    MAX_CONFIRMATIONS((settings, text) -> settings.maxConfirmations(count(text))),
    MAX_SHRINKS((settings, text) -> settings.maxShrinks(count(text))),
    MAX_CASES((settings, text) -> settings.maxCases(count(text))),
    SEED((settings, text) -> settings.seed(whole(text))),
    STRICT((settings, text) -> settings.strict(isOn(text))),
    JUNIT_XML((settings, text) -> settings.report(ReportFormat.JUNIT_XML, Path.of(text))),
    JSON((settings, text) -> settings.report(ReportFormat.JSON, Path.of(text))),
    HTML((settings, text) -> settings.report(ReportFormat.HTML, Path.of(text))),
    BASELINE((settings, text) -> settings.baseline(Path.of(text))),
    WRITE_BASELINE((settings, text) -> settings.writeBaseline(Path.of(text))),
    RECORD((settings, text) -> settings.record(Path.of(text)));

    private static final Pattern SIZE = Pattern.compile("(\\d{1,10})\\s*(?:([kmg])(?:i?b)?|b)?");

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas have no state.
    private final BiConsumer<Settings.Builder, String> setter;

    Option(BiConsumer<Settings.Builder, String> setter) {
        this.setter = setter;
    }

    public static Optional<Option> named(String key) {
        return Stream.of(values())
                .filter(option -> option.key().equalsIgnoreCase(key))
                .findFirst();
    }

    /** The name, as in {@code startup-timeout}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether several values make one list, which replaces any earlier one. */
    public boolean isList() {
        return this == REVISION || this == ONLY || this == SKIP;
    }

    public void set(Settings.Builder settings, String text) {
        setter.accept(settings, text);
    }

    private static boolean isOn(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "", "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException("'" + text + "' is neither true nor false");
        };
    }

    private static long whole(String text) {
        try {
            return Long.parseLong(text.strip());
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("'" + text + "' is not a whole number", e);
        }
    }

    private static int count(String text) {
        return (int) Math.max(-1, Math.min(whole(text), Integer.MAX_VALUE));
    }

    private static int bytes(String text) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (size.matches()) {
            int shift = size.group(2) == null ? 0 : 10 * ("kmg".indexOf(size.group(2)) + 1);
            if (Long.parseLong(size.group(1)) <= (1 << 30) >> shift) {
                return Integer.parseInt(size.group(1)) << shift;
            }
        }
        throw new IllegalArgumentException("'" + text + "' is not a size such as 512KiB or 64MiB, up to 1GiB");
    }
}
