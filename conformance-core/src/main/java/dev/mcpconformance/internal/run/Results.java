package dev.mcpconformance.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.checks.Checks;
import dev.mcpconformance.internal.checks.tools.ExampleChecks;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Citation;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Fault;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Reproduction;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.Skip;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.SdkFault;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Label;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives outcomes their verdicts, with one result for each subject of a fault. All text leaves here masked. */
public final class Results {

    private final Supplier<TransportKind> transport;
    private final Settings settings;
    private final Secrets secrets;
    private final Optional<Target> target;
    private final List<Result> results = new ArrayList<>();

    /** Without a target, as for a recording, a failure has no line that shows it again. */
    public Results(Secrets secrets, Supplier<TransportKind> transport, Settings settings, Optional<Target> target) {
        this.target = target;
        this.transport = transport;
        this.settings = settings;
        this.secrets = secrets;
    }

    public Secrets secrets() {
        return secrets;
    }

    public List<Result> all() {
        return List.copyOf(results);
    }

    public void addError(CheckInfo precondition, Revision revision, Finding error) {
        add(revision, List.of(Outcome.of(precondition, error)));
    }

    public void add(Revision revision, List<Outcome> outcomes) {
        for (Outcome outcome : outcomes) {
            Map<Optional<String>, Tally.Sighting> faults = bySubject(outcome.tally());
            Map<String, Optional<Skip>> items = outcome.tally().items();
            items.forEach((item, skip) -> results.add(Optional.ofNullable(faults.remove(Optional.of(item)))
                    .map(sighting -> problem(outcome, revision, sighting))
                    .orElseGet(() -> noProblem(outcome.ofItem(skip), revision, secrets.maskSubject(item)))));
            faults.values().forEach(sighting -> results.add(problem(outcome, revision, sighting)));
            if (faults.isEmpty() && items.isEmpty() && !Catalogue.PRECONDITIONS.contains(outcome.check())) {
                results.add(noProblem(outcome, revision, null));
            }
        }
    }

    /** The gravest sighting of each subject. A failure that is confined to a few methods has each as a subject. */
    private Map<Optional<String>, Tally.Sighting> bySubject(Tally tally) {
        Function<Finding, List<Object>> kind = finding -> List.of(finding.gravity(), finding.symptom());
        Map<List<Object>, Set<String>> places = tally.findings()
                .filter(finding -> finding.key().item() == null)
                .collect(Collectors.groupingBy(
                        kind, Collectors.mapping(finding -> finding.key().place(), Collectors.toSet())));
        Map<Optional<String>, Tally.Sighting> bySubject = new LinkedHashMap<>();
        for (Tally.Sighting sighting : tally.sightings()) {
            Finding finding = sighting.finding();
            Set<String> itsPlaces = places.getOrDefault(kind.apply(finding), Set.of());
            boolean isNamed = (finding.verdict() == Verdict.FAIL || settings.strict())
                    && !itsPlaces.contains("")
                    && tally.isConfinedTo(itsPlaces);
            Finding placed = isNamed ? finding : finding.at("");
            bySubject.merge(placed.key().subject(), new Tally.Sighting(placed, sighting.count()), Results::gravest);
        }
        if (tally.hasFailed()) {
            bySubject
                    .values()
                    .removeIf(sighting -> sighting.finding().verdict() == Verdict.WARN
                            && sighting.finding().key().item() == null);
        }
        return bySubject;
    }

    private static Tally.Sighting gravest(Tally.Sighting first, Tally.Sighting next) {
        if (first.finding().gravity() == next.finding().gravity()) {
            return new Tally.Sighting(first.finding(), first.count() + next.count());
        }
        return next.finding().gravity() > first.finding().gravity() ? next : first;
    }

    private Result problem(Outcome outcome, Revision revision, Tally.Sighting sighting) {
        Finding finding = sighting.finding();
        Citation citation = Citation.of(finding, outcome.check(), revision, transport.get());
        List<Evidence> evidence = new ArrayList<>(finding.evidence());
        if (sighting.count() > 1 && finding.verdict() != Verdict.ERROR) {
            evidence.add(Evidence.of("seen", sighting.count() + " times"));
        }
        String subject = finding.key().subject().orElse(null);
        Verdict verdict = settings.strict() && citation.verdict() == Verdict.WARN ? Verdict.FAIL : citation.verdict();
        return new Result(
                outcome.check(),
                revision,
                transport.get().toString(),
                verdict,
                citation.level(),
                subject == null ? null : secrets.maskSubject(subject),
                citation.requirements(),
                secrets.mask(finding.cause()),
                evidence.stream()
                        .map(line -> new Evidence(line.label(), secrets.mask(line.text()), secrets.mask(line.note())))
                        .toList(),
                rerun(outcome.check(), finding, revision),
                outcome.tally().time(),
                Optional.empty(),
                fault(finding, verdict, sdksShowing(outcome.check(), revision, finding)),
                outcome.reach());
    }

    private List<String> sdksShowing(CheckInfo check, Revision revision, Finding finding) {
        List<String> words = Stream.concat(
                        Stream.of(finding.cause()), finding.evidence().stream().map(Evidence::text))
                .toList();
        return SdkFault.sdksShowing(check.id(), transport.get(), revision, words);
    }

    private Fault fault(Finding finding, Verdict verdict, List<String> alsoIn) {
        Reproduction reproduction = finding.reproduction();
        Stream<Frame> frames = reproduction.script().isEmpty()
                ? finding.sent()
                        .flatMap(sent -> sent instanceof Frame frame ? Stream.of(frame) : Stream.empty())
                        .distinct()
                : reproduction.script().stream().flatMap(line -> line.frame().stream());
        String repro = target.filter(any -> verdict == Verdict.FAIL && reproduction.isPlayable())
                .map(server -> new ReproLine(server, secrets).of(reproduction.script()))
                .orElse("");
        return new Fault(
                finding.key(),
                finding.advice(),
                reproduction.reproduced(),
                frames.map(frame -> secrets.mask(new String(frame.bytes(), UTF_8)))
                        .toList(),
                repro,
                alsoIn);
    }

    private Result noProblem(Outcome outcome, Revision revision, @Nullable String subject) {
        Tally tally = outcome.tally();
        boolean passed = tally.hasJudged();
        Skip skip = tally.skip().orElse(outcome.unseen());
        CheckInfo check = outcome.check();
        return new Result(
                check,
                revision,
                transport.get().toString(),
                passed ? Verdict.PASS : Verdict.SKIP,
                "",
                subject,
                check.requirementsIn(revision).stream()
                        .filter(requirement -> !passed || tally.hasJudged(requirement))
                        .toList(),
                secrets.mask(passed ? noteOnPass(tally) : skip.text()),
                List.of(),
                "",
                tally.time(),
                passed ? Optional.empty() : Optional.of(skip.reason()),
                Fault.NONE,
                outcome.reach());
    }

    /** A check passes only for what it judged, so its pass says what it had to leave out. */
    private static String noteOnPass(Tally tally) {
        return tally.skip()
                .filter(skip -> skip.reason() != Skip.Reason.NOT_APPLICABLE)
                .map(skip -> (tally.notes() + " A part was left out. " + skip.text()).strip())
                .orElse(tally.notes());
    }

    private String rerun(CheckInfo check, Finding finding, Revision revision) {
        Map<String, String> options = new LinkedHashMap<>();
        if (!Catalogue.PRECONDITIONS.contains(check)) {
            // A race is reported by one check, whichever burst showed it.
            Stream<String> senders = finding.sent()
                    .flatMap(sent -> sent instanceof Frame frame ? frame.label().stream() : Stream.empty())
                    .map(Label::check)
                    .filter(sender -> check.area().equals("concurrency") && sender.startsWith("concurrency."));
            // A call may need what the entries of the calls file have done.
            Stream<String> entries = settings.tools().calls().stream()
                    .filter(file -> finding.key().item() != null
                            && settings.selection().runs(ExampleChecks.EXAMPLE)
                            && Checks.find(check.id()).isPresent())
                    .map(file -> Label.WRITTEN);
            options.put(
                    Option.ONLY.key(),
                    Stream.of(Stream.of(check.id()), senders, entries)
                            .flatMap(ids -> ids)
                            .distinct()
                            .collect(Collectors.joining(",")));
        }
        if (!(settings.revisions() instanceof RevisionChoice.Newest)) {
            options.put(Option.REVISION.key(), revision.date());
        }
        options.put(Option.SEED.key(), Long.toString(settings.seed()));
        return secrets.mask(settings.rerun().command(options));
    }
}
