package dev.mcpconformance.internal.cli;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.result.Result;
import java.io.Console;
import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;

/**
 * Where the command line writes, and what may be used there.
 *
 * @param interactive whether someone watches, so that a line can be rewritten
 */
record Terminal(PrintWriter out, PrintWriter err, boolean interactive, Map<String, String> environment) {
    static Terminal of(PrintWriter out, PrintWriter err) {
        return new Terminal(out, err, isAttached() && !"dumb".equals(System.getenv("TERM")), System.getenv());
    }

    /** From Java 22 to 24 there is a console even on a pipe, and {@code isTerminal} tells. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean isAttached() {
        Console console = System.console();
        try {
            Method isTerminal = Console.class.getMethod("isTerminal");
            return console != null && (boolean) isTerminal.invoke(console);
        } catch (ReflectiveOperationException beforeJava22) {
            return console != null;
        }
    }

    Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    boolean hasColour() {
        return interactive && variable("NO_COLOR").isEmpty();
    }

    /** The text starts with the result's verdict. */
    String paintVerdict(Result result, String text) {
        String verdict = result.verdict().name();
        return paint(result.verdict(), verdict) + text.substring(verdict.length());
    }

    String paint(Verdict verdict, String text) {
        String style = switch (verdict) {
            case PASS -> "32";
            case FAIL, ERROR -> "1;31";
            case WARN -> "33";
            case KNOWN -> "35";
            case SKIP -> "2";
        };
        return hasColour() ? "\033[" + style + "m" + text + "\033[0m" : text;
    }
}
