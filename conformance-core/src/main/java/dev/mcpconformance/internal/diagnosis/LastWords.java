package dev.mcpconformance.internal.diagnosis;

import dev.mcpconformance.internal.wire.Excerpts;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The few lines of a server's stderr that are worth showing. */
final class LastWords {
    private static final int LINES = 12;
    private static final int WIDTH = 300;

    /** The control sequences of ECMA-48, such as colours, and the strings that make a link or set a title. */
    private static final Pattern TERMINAL_CODE =
            Pattern.compile("\\e(\\[[0-?]*+[ -/]*+[@-~]|][^\\a\\e\\n]*+(\\a|\\e\\\\)|[ -/]++[0-~])");

    private static final Pattern STACK_FRAME = Pattern.compile("\\s+(at \\S|\\.\\.\\. \\d+ )");

    /** How runtimes and loggers say what ends a process: by the name of what was thrown, or by a word of their own. */
    private static final Pattern DEATH = Pattern.compile(
            "^[\\s|\\[]*+(Uncaught |Unhandled |Caused by: )?([\\w$]++\\.)*+[\\w$]*(Error|Exception)\\b( \\[\\w++])?(:|$)"
                    + "|^(Exception in thread|Unhandled exception|(?i:panic:|error:|fatal\\b))"
                    + "|\\b(FATAL|CRITICAL|Fatal error|panicked at)\\b|\\.rb:\\d++:in .*Error\\)$");

    private LastWords() {}

    /** The last lines, after the one that says why the process died, if a long dump has pushed that out of them. */
    static List<String> of(String stderr) {
        List<String> lines = TERMINAL_CODE
                .matcher(stderr)
                .replaceAll("")
                .lines()
                .filter(line -> !line.isBlank() && !STACK_FRAME.matcher(line).lookingAt())
                .map(line -> Excerpts.cut(line.replace("\t", "  "), WIDTH))
                .toList();
        int tail = Math.max(0, lines.size() - LINES);
        int death = lines.size() - 1;
        while (death >= 0 && !DEATH.matcher(lines.get(death)).find()) {
            death--;
        }
        List<String> shown = new ArrayList<>();
        if (death >= 0 && death < tail) {
            // The message may follow on the next line, as Rust's does.
            shown.addAll(lines.subList(death, Math.min(death + 2, tail)));
            shown.addAll(death + 2 < tail ? List.of("…") : List.of());
        }
        shown.addAll(lines.subList(tail, lines.size()));
        return shown;
    }
}
