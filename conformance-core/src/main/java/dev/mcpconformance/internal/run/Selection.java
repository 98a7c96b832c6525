package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.rules.Rules;
import dev.mcpconformance.internal.wire.Glob;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Which checks and rules are reported, by patterns for their ids. */
public final class Selection {
    private final List<Pattern> only;
    private final List<Pattern> skip;

    /** Each entry is one pattern, or several with commas between. */
    public Selection(List<String> only, List<String> skip) {
        this.only = compile(only);
        this.skip = compile(skip);
    }

    public boolean includes(CheckInfo check) {
        return (only.isEmpty() || matches(only, check)) && !skips(check);
    }

    /** What is reported of a rule's outcome. {@code --only} hides no crash, hang or lost reply on valid input. */
    public Optional<Outcome> reported(Outcome outcome) {
        if (includes(outcome.check())) {
            return Optional.of(outcome);
        }
        return skips(outcome.check()) ? Optional.empty() : outcome.lossesOfService();
    }

    public boolean skips(CheckInfo check) {
        return matches(skip, check);
    }

    /** Whether the check runs, for its own sake or to feed a selected rule. One that was skipped never does. */
    public boolean runs(Check check) {
        return includes(check.info())
                || (!skips(check.info())
                        && Rules.ALL.stream()
                                .anyMatch(rule -> includes(rule.info())
                                        && check.info().id().startsWith(rule.feeders())));
    }

    private static boolean matches(List<Pattern> patterns, CheckInfo check) {
        return patterns.stream().anyMatch(pattern -> pattern.matcher(check.id()).matches());
    }

    private static List<Pattern> compile(List<String> globs) {
        return globs.stream()
                .flatMap(Pattern.compile(",")::splitAsStream)
                .map(String::strip)
                .map(Selection::compile)
                .toList();
    }

    private static Pattern compile(String glob) {
        Pattern pattern = Glob.compile(glob, Pattern.CASE_INSENSITIVE);
        if (Catalogue.listed().stream()
                .noneMatch(check -> pattern.matcher(check.id()).matches())) {
            boolean isArea =
                    Catalogue.listed().stream().anyMatch(check -> check.area().equalsIgnoreCase(glob));
            throw new IllegalArgumentException("No check matches '" + glob + "'. "
                    + (isArea
                            ? "For the whole area, write '" + glob + ".*'."
                            : "'mcp-conformance list' shows their ids."));
        }
        return pattern;
    }
}
