package dev.mcpconformance.internal.report;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Reproduced;
import dev.mcpconformance.internal.result.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** One result in words, the same on the console, in JUnit and in the reports. */
public final class ResultText {
    private static final int LABEL_WIDTH = 10;

    private ResultText() {}

    /** A problem in full, and a pass or a skip in one line. */
    public static String of(Result result) {
        if (!result.isProblem()) {
            return SafeText.of(headline(result) + (result.text().isEmpty() ? "" : ". " + result.text()));
        }
        List<String> lines = new ArrayList<>(List.of(headline(result)));
        result.evidence().forEach(line -> lines.add(of(line)));
        if (result.fault().reproduced() == Reproduced.SOMETIMES) {
            lines.add(labelled("repeats", "only sometimes"));
        }
        lines.add(labelled("cause", result.text()));
        remark(result).ifPresent(remark -> lines.add(of(remark)));
        if (result.verdict() != Verdict.ERROR && result.hasSource()) {
            lines.add(labelled("spec", result.specLink()));
        }
        if (!result.fault().repro().isEmpty()) {
            lines.add(labelled("repro", result.fault().repro()));
        }
        if (!result.rerun().isEmpty()) {
            lines.add(labelled("rerun", result.rerun()));
        }
        return lines.stream().map(SafeText::of).collect(Collectors.joining("\n"));
    }

    /** A problem as its name and its cause, in one line. */
    public static String brief(Result result) {
        return SafeText.of(name(result) + result.text());
    }

    /** What to know before acting on a problem. */
    static Optional<Evidence> remark(Result result) {
        if (result.isAdvice()) {
            return Optional.of(Evidence.of("advice", "No correct client in use is known to suffer from this."));
        }
        return Optional.of(result.fault().alsoIn())
                .filter(sdks -> !sdks.isEmpty())
                .map(sdks -> Evidence.of(
                        "sdk",
                        "This is also in the " + String.join(" and the ", sdks)
                                + ". If the server is built on " + (sdks.size() == 1 ? "it" : "one of them")
                                + ", look for the fault there before you look in your own code."));
    }

    public static String of(Evidence line) {
        return SafeText.of(labelled(line.label(), line.text() + (line.note().isEmpty() ? "" : "     " + line.note())));
    }

    /** What a report gives as the message: a problem in full, the reason for a skip, or a note on a pass. */
    public static String message(Result result) {
        return result.isProblem() ? of(result) : SafeText.of(result.text());
    }

    private static String headline(Result result) {
        String level = result.level().isEmpty() ? "" : result.level() + "  ";
        return name(result) + level + result.check().title();
    }

    private static String name(Result result) {
        return result.verdict().name() + " " + result.label() + "  [" + result.revision() + ", " + result.transport()
                + "]  ";
    }

    private static String labelled(String label, String text) {
        return "  " + label + " ".repeat(Math.max(1, LABEL_WIDTH - label.length())) + text;
    }
}
