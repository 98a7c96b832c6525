package dev.mcpconformance.internal.report;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.result.ToolReach;
import dev.mcpconformance.internal.result.Transcript;
import dev.mcpconformance.internal.spec.Revision;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What {@code report.mustache} shows. The template leaves out a part whose text is empty. */
@SuppressWarnings("unused") // The template reads the components.
record HtmlPage(
        String headline,
        Verdict verdict,
        String counts,
        String server,
        List<String> context,
        String timing,
        List<Check> fixFirst,
        List<Check> advice,
        Optional<Check> mostTelling,
        AreaMatrix matrix,
        List<ToolReach.Row> tools,
        List<Urgency> verdicts,
        List<Check> checks,
        List<Traffic> otherTraffic) {
    private static final int FIRST_FIXES = 5;

    /** One result, and the traffic of its check. */
    record Check(
            String anchor,
            Urgency verdict,
            String name,
            String area,
            Revision revision,
            String title,
            boolean open,
            List<MarkedLine> evidence,
            String textLabel,
            String text,
            Optional<MarkedLine> remark,
            String level,
            String spec,
            String repro,
            String rerun,
            Optional<ShownScript> script,
            Optional<Timeline> timeline,
            String traffic,
            List<MarkedLine> frames) {}

    /** Traffic that no result goes with, as in an audit, which has results only for the rules. */
    record Traffic(
            String name, Revision revision, Optional<Timeline> timeline, String caption, List<MarkedLine> frames) {
        static Traffic of(Transcript transcript) {
            boolean isOfACheck = !transcript.check().isEmpty();
            return new Traffic(
                    isOfACheck ? SafeText.of(transcript.check()) : "The client's own",
                    transcript.revision(),
                    !isOfACheck || transcript.check().startsWith("concurrency.")
                            ? Timeline.of(transcript.flights())
                            : Optional.empty(),
                    transcript.exchanges() <= Transcript.KEPT_EXCHANGES
                            ? ""
                            : "The last " + Transcript.KEPT_EXCHANGES + " of " + transcript.exchanges() + " exchanges:",
                    transcript.frames().stream().map(MarkedLine::plain).toList());
        }
    }

    static HtmlPage of(RunResult run) {
        List<Result> results = run.results().stream().sorted(Urgency.MOST_FIRST).toList();
        List<Check> checks = IntStream.range(0, results.size())
                .mapToObj(index -> check("check-" + index, results.get(index), run))
                .toList();
        return new HtmlPage(
                TextReport.headline(run),
                run.exitStatus() == 0 ? Verdict.PASS : Verdict.FAIL,
                TextReport.counts(run) + ", " + TextReport.toolsCalled(run),
                SafeText.of(TextReport.serverName(run)),
                Stream.concat(Stream.of(TextReport.server(run)), TextReport.coverage(run).stream())
                        .toList(),
                "Started " + run.started().truncatedTo(ChronoUnit.SECONDS) + ", took " + Durations.format(run.time())
                        + "." + run.seedNote(),
                Urgency.toFix(run).stream()
                        .limit(FIRST_FIXES)
                        .map(result -> checks.get(results.indexOf(result)))
                        .toList(),
                checks.stream()
                        .filter(check -> check.verdict() == Urgency.ADVICE)
                        .collect(Collectors.toMap(Check::name, check -> check, (first, later) -> first, TreeMap::new))
                        .values()
                        .stream()
                        .toList(),
                checks.stream()
                        .filter(check -> check.timeline().isPresent())
                        .max(Comparator.comparing(Check::open)
                                .thenComparing(check -> check.timeline().orElseThrow(), Timeline.MORE_TELLING)),
                AreaMatrix.of(run),
                run.tools().tools().stream()
                        .map(tool -> new ToolReach.Row(
                                SafeText.of(tool.name()), tool.calls(), tool.succeeded(), SafeText.of(tool.note())))
                        .toList(),
                results.stream().map(Urgency::of).distinct().toList(),
                checks,
                run.transcripts().stream()
                        .filter(kept ->
                                kept.exchanges() > 0 && results.stream().noneMatch(result -> belongsTo(kept, result)))
                        .map(Traffic::of)
                        .toList());
    }

    private static boolean belongsTo(Transcript transcript, Result result) {
        return transcript.check().equals(result.check().id()) && transcript.revision() == result.revision();
    }

    boolean hasAdvice() {
        return !advice.isEmpty();
    }

    boolean hasTools() {
        return !tools.isEmpty();
    }

    boolean hasOtherTraffic() {
        return !otherTraffic.isEmpty();
    }

    private static Check check(String anchor, Result result, RunResult run) {
        Optional<Transcript> transcript = run.transcripts().stream()
                .filter(kept -> belongsTo(kept, result) && kept.exchanges() > 0)
                .findFirst();
        return new Check(
                anchor,
                Urgency.of(result),
                SafeText.of(result.label()),
                result.check().area(),
                result.revision(),
                SafeText.of(result.check().title()),
                Urgency.of(result).needsAFix(),
                MarkedLine.withDifferingIds(result.evidence()),
                result.isProblem() ? "cause" : "note",
                SafeText.of(result.text()),
                ResultText.remark(result).map(MarkedLine::plain),
                result.level(),
                result.hasSource() ? result.specLink() : "",
                SafeText.of(result.fault().repro()),
                SafeText.of(result.rerun()),
                ShownScript.of(result),
                transcript
                        .filter(kept -> result.check().area().equals("concurrency"))
                        .flatMap(kept -> Timeline.of(kept.flights())),
                transcript.map(HtmlPage::traffic).orElse(""),
                transcript.stream()
                        .flatMap(kept -> kept.frames().stream())
                        .map(MarkedLine::plain)
                        .toList());
    }

    private static String traffic(Transcript transcript) {
        return transcript.exchanges() <= Transcript.KEPT_EXCHANGES
                ? "The frames of this check:"
                : "The last " + Transcript.KEPT_EXCHANGES + " of this check's " + transcript.exchanges()
                        + " exchanges:";
    }
}
