package dev.mcpconformance.internal.run;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Citation;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.Skip;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Gives outcomes their verdicts, so that one fault is told once in a revision. All text leaves here masked. */
public final class Results {
    /** A finding, and the check that made it. */
    private record Told(Finding finding, CheckInfo check) {}

    private final Supplier<TransportKind> transport;
    private final Settings settings;
    private final Secrets secrets;
    private final List<Result> results = new ArrayList<>();

    public Results(Secrets secrets, Supplier<TransportKind> transport, Settings settings) {
        this.transport = transport;
        this.settings = settings;
        this.secrets = secrets;
    }

    Secrets secrets() {
        return secrets;
    }

    public List<Result> all() {
        return List.copyOf(results);
    }

    public void addError(CheckInfo precondition, Revision revision, Finding error) {
        add(revision, List.of(Outcome.of(precondition, error)));
    }

    /** Of outcomes that have the same fault, the earliest reports it. */
    public void add(Revision revision, List<Outcome> outcomes) {
        List<Told> told = new ArrayList<>();
        List<Told> all = outcomes.stream()
                .flatMap(outcome -> sightings(outcome.tally()).stream()
                        .map(sighting -> new Told(sighting.finding(), outcome.check())))
                .toList();
        Function<Tally.Sighting, Optional<CheckInfo>> teller = sighting -> Stream.concat(
                        told.stream().filter(earlier -> earlier.finding().alreadyTells(sighting.finding())),
                        all.stream().filter(other -> other.finding().explains(sighting.finding())))
                .map(Told::check)
                .findFirst();
        for (Outcome outcome : outcomes) {
            List<Tally.Sighting> news = news(outcome.tally(), teller);
            news.forEach(sighting -> {
                told.add(new Told(sighting.finding(), outcome.check()));
                told.addAll(otherSymptoms(sighting.finding(), outcome));
                results.add(problem(outcome, revision, sighting));
            });
            if (news.isEmpty() && !Catalogue.PRECONDITIONS.contains(outcome.check())) {
                results.add(noProblem(outcome, revision, teller));
            }
        }
    }

    /** The check's other sightings of the same fault, whose stories no later check need tell either. */
    private static List<Told> otherSymptoms(Finding reported, Outcome outcome) {
        if (reported.symptomOf().isEmpty()) {
            return List.of();
        }
        return outcome.tally().sightings().stream()
                .map(Tally.Sighting::finding)
                .filter(other -> !other.story().equals(reported.story()) && reported.alreadyTells(other))
                .map(other -> new Told(other, outcome.check()))
                .toList();
    }

    /** For each subject, the gravest sighting that has not been told. */
    private List<Tally.Sighting> news(Tally tally, Function<Tally.Sighting, Optional<CheckInfo>> teller) {
        Map<Optional<String>, Tally.Sighting> bySubject = new LinkedHashMap<>();
        for (Tally.Sighting sighting : sightings(tally)) {
            if (teller.apply(sighting).isEmpty()) {
                bySubject.merge(
                        Optional.ofNullable(sighting.finding().subject()),
                        sighting,
                        (first, next) ->
                                next.finding().gravity() > first.finding().gravity() ? next : first);
            }
        }
        return List.copyOf(bySubject.values());
    }

    /** A baseline needs each subject apart, or its entry for many tools would excuse the next one too. */
    private List<Tally.Sighting> sightings(Tally tally) {
        return settings.baselines().areUsed() ? tally.sightingsOfEachSubject() : tally.sightings();
    }

    private Result problem(Outcome outcome, Revision revision, Tally.Sighting sighting) {
        Finding finding = sighting.finding();
        Citation citation = Citation.of(finding, outcome.check(), revision, transport.get());
        List<Evidence> evidence = new ArrayList<>(finding.evidence());
        if (sighting.count() > 1 && finding.verdict() != Verdict.ERROR) {
            evidence.add(Evidence.of("seen", sighting.count() + " times"));
        }
        String subject = finding.subject();
        return new Result(
                outcome.check(),
                revision,
                transport.get().toString(),
                settings.strict() && citation.verdict() == Verdict.WARN ? Verdict.FAIL : citation.verdict(),
                citation.level(),
                subject == null ? null : secrets.maskSubject(subject),
                citation.requirements(),
                secrets.mask(finding.cause()),
                evidence.stream()
                        .map(line -> new Evidence(line.label(), secrets.mask(line.text()), secrets.mask(line.note())))
                        .toList(),
                rerun(outcome.check(), revision),
                outcome.tally().time(),
                Optional.empty(),
                finding.advice(),
                outcome.reach());
    }

    private Result noProblem(Outcome outcome, Revision revision, Function<Tally.Sighting, Optional<CheckInfo>> teller) {
        Tally tally = outcome.tally();
        Optional<Skip> repeated = sightings(tally).stream()
                .flatMap(sighting -> teller.apply(sighting).stream())
                .findFirst()
                .map(check -> new Skip(
                        Skip.Reason.SAME_FAULT,
                        "It met what " + check.id() + " reports. Fix that, and this check will be judged."));
        boolean passed = tally.hasJudged() && repeated.isEmpty();
        Skip skip = repeated.or(tally::skip).orElse(outcome.unseen());
        CheckInfo check = outcome.check();
        return new Result(
                check,
                revision,
                transport.get().toString(),
                passed ? Verdict.PASS : Verdict.SKIP,
                "",
                null,
                check.requirementsIn(revision).stream()
                        .filter(requirement -> !passed || tally.hasJudged(requirement))
                        .toList(),
                secrets.mask(passed ? noteOnPass(tally) : skip.text()),
                List.of(),
                "",
                tally.time(),
                passed ? Optional.empty() : Optional.of(skip.reason()),
                false,
                outcome.reach());
    }

    /** A check passes only for what it judged, so its pass says what it had to leave out. */
    private static String noteOnPass(Tally tally) {
        return tally.skip()
                .filter(skip -> skip.reason() != Skip.Reason.NOT_APPLICABLE)
                .map(skip -> (tally.notes() + " A part was left out. " + skip.text()).strip())
                .orElse(tally.notes());
    }

    private String rerun(CheckInfo check, Revision revision) {
        Map<String, String> options = new LinkedHashMap<>();
        if (!Catalogue.PRECONDITIONS.contains(check)) {
            options.put(Option.ONLY.key(), check.id());
        }
        if (!(settings.revisions() instanceof RevisionChoice.Newest)) {
            options.put(Option.REVISION.key(), revision.date());
        }
        options.put(Option.SEED.key(), Long.toString(settings.seed()));
        return secrets.mask(settings.rerun().command(options));
    }
}
