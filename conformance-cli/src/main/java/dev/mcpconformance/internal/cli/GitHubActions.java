package dev.mcpconformance.internal.cli;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.report.AreaMatrix;
import dev.mcpconformance.internal.report.ResultText;
import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.report.TextReport;
import dev.mcpconformance.internal.report.Urgency;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.spec.Revision;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Annotations and a step summary, when the kit runs in a GitHub Actions job. */
record GitHubActions(Terminal terminal) {
    /** GitHub shows ten annotations of each kind for a step, and takes a summary of up to 1 MiB. */
    private static final int MOST_ANNOTATIONS = 10;

    private static final int MOST_DETAILS = 30;

    void report(RunResult run) {
        if (terminal.variable("GITHUB_ACTIONS").filter("true"::equals).isEmpty()) {
            return;
        }
        List<Result> toFix = Urgency.toFix(run);
        annotate("error", toFix.stream().filter(result -> result.verdict() != Verdict.WARN));
        annotate("warning", toFix.stream().filter(result -> result.verdict() == Verdict.WARN));
        TextReport.advice(run.results())
                .ifPresent(advice -> terminal.out().println("::notice title=" + Kit.NAME + "::" + advice));
        terminal.variable("GITHUB_STEP_SUMMARY").ifPresent(file -> append(Path.of(file), summary(run, toFix)));
    }

    private void annotate(String command, Stream<Result> results) {
        results.limit(MOST_ANNOTATIONS)
                .forEach(result -> terminal.out()
                        .println("::" + command + " title=" + property(SafeText.of(result.name())) + "::"
                                + data(ResultText.of(result))));
    }

    private static String data(String text) {
        return text.replace("%", "%25").replace("\n", "%0A");
    }

    private static String property(String text) {
        return data(text).replace(":", "%3A").replace(",", "%2C");
    }

    /** A server's text appears only in indented code blocks, which nothing in them can end. */
    private static String summary(RunResult run, List<Result> toFix) {
        StringBuilder markdown = new StringBuilder("### " + Kit.NAME + ". " + TextReport.lastLine(run) + "\n\n");
        markdown.append(TextReport.summary(run).indent(4)).append('\n');
        AreaMatrix matrix = AreaMatrix.of(run);
        markdown.append(row("Area", matrix.revisions().stream().map(Revision::date)));
        markdown.append(row("---", matrix.revisions().stream().map(revision -> "---")));
        matrix.rows()
                .forEach(area ->
                        markdown.append(row(area.area(), area.cells().stream().map(GitHubActions::cell))));
        toFix.stream()
                .limit(MOST_DETAILS)
                .forEach(result -> markdown.append("\n#### " + result.verdict().name() + " `"
                                + result.check().id() + "`\n\n")
                        .append(ResultText.of(result).indent(4)));
        if (toFix.size() > MOST_DETAILS) {
            markdown.append("\nThe log has " + (toFix.size() - MOST_DETAILS) + " more.\n");
        }
        return markdown.append('\n').toString();
    }

    private static String cell(AreaMatrix.Cell cell) {
        return cell.worst() == Urgency.FAIL || cell.worst() == Urgency.ERROR
                ? "**" + cell.counts() + "**"
                : cell.counts();
    }

    private static String row(String first, Stream<String> cells) {
        return Stream.concat(Stream.of(first), cells).collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    /** Nobody asked for the summary, so its failure does not change the exit status. */
    private void append(Path file, String markdown) {
        try {
            Files.writeString(file, markdown, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            terminal.err().println(Kit.NAME + ": Cannot write the step summary " + file + ".");
        }
    }
}
