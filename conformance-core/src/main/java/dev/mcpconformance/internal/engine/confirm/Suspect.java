package dev.mcpconformance.internal.engine.confirm;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.checks.Checks;
import dev.mcpconformance.internal.checks.Observations;
import dev.mcpconformance.internal.checks.ids.IdChecks;
import dev.mcpconformance.internal.client.Journal;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.rules.Rules;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Intent;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A finding that is not confirmed yet, and where in the journal it was made.
 *
 * @param source the rule or the check that made it
 * @param entry what drew it or, where that is not known, the last thing that was sent before it
 * @param expectations those of the check, if one of them made it
 */
public record Suspect(
        CheckInfo source,
        Kind kind,
        Finding finding,
        int count,
        Session session,
        Journal.Entry entry,
        Optional<Observations> expectations) {
    /** How it was found, and so how it can be found again. */
    enum Kind {
        BY_A_RULE,
        BY_AN_EXPECTATION,
        BY_A_WHOLE_CHECK
    }

    public static Stream<Suspect> ofRules(Session session, Revision revision) {
        return Rules.ALL.stream()
                .filter(rule -> rule.info().appliesTo(revision, session.transport()))
                .flatMap(rule -> session.judge().tally(rule).sightings().stream()
                        .map(seen -> new Suspect(
                                rule.info(),
                                Kind.BY_A_RULE,
                                seen.finding(),
                                seen.count(),
                                session,
                                locate(seen.finding(), session),
                                Optional.empty())))
                .flatMap(suspect -> Stream.concat(Stream.of(suspect), suspect.inTheForeground().stream()));
    }

    /** A stop shows on the oldest open request. If that ran in the background, the one that was being waited for is suspect too. */
    private Optional<Suspect> inTheForeground() {
        List<Journal.Entry> all = session.journal().entries();
        return Optional.of(this)
                .filter(stop -> symptom().isStop() && wasInCompany())
                .flatMap(stop -> all.subList(all.indexOf(entry), all.size()).stream()
                        .filter(later -> later.role() == Journal.Role.STEP && later.wasAwaited() && later.isRequest())
                        .reduce((earlier, later) -> later))
                .filter(last -> !last.wasAnswered())
                .map(last -> new Suspect(
                        source, kind, finding.at(last.place()).asInferred(), count, session, last, expectations));
    }

    public static Suspect ofCheck(CheckInfo check, Observations.Seen seen, Observations all) {
        return seen.expectedOf()
                .map(entry -> expected(check, seen.finding(), seen.session(), entry, all))
                .orElseGet(() -> new Suspect(
                        check,
                        Kind.BY_A_WHOLE_CHECK,
                        seen.finding(),
                        1,
                        seen.session(),
                        locate(seen.finding(), seen.session()),
                        Optional.empty()));
    }

    static Suspect expected(CheckInfo check, Finding finding, Session session, Journal.Entry entry, Observations all) {
        Finding placed = finding.key().subject().isEmpty() ? finding.at(entry.place()) : finding;
        return new Suspect(check, Kind.BY_AN_EXPECTATION, placed, 1, session, entry, Optional.of(all));
    }

    private static Journal.Entry locate(Finding finding, Session session) {
        List<Journal.Entry> shown = entriesIn(finding, session);
        if (!shown.isEmpty()) {
            return finding.symptom().isLoss() ? shown.get(0) : shown.get(shown.size() - 1);
        }
        long arrival = finding.evidence().stream()
                .flatMapToLong(line -> line.arrival().stream())
                .findFirst()
                .orElse(Long.MIN_VALUE);
        List<Journal.Entry> all = session.journal().entries();
        return all.stream()
                .filter(entry -> entry.nanos() <= arrival)
                .reduce((earlier, later) -> later)
                .orElse(all.get(0));
    }

    private static List<Journal.Entry> entriesIn(Finding finding, Session session) {
        return finding.sent()
                .flatMap(sent -> session.journal().find(sent).stream())
                .distinct()
                .toList();
    }

    /** The entries that its evidence shows. */
    List<Journal.Entry> shown() {
        return entriesIn(finding, session);
    }

    /** One for each that may be a fault of its own. The wider cause comes first, so that it can explain the narrower. */
    static List<Suspect> distinctAndInOrder(Stream<Suspect> suspects) {
        List<String> catalogue =
                Catalogue.selectable().stream().map(CheckInfo::id).toList();
        return suspects
                .collect(Collectors.toMap(Suspect::identity, suspect -> suspect, Suspect::plus, LinkedHashMap::new))
                .values()
                .stream()
                .sorted(Comparator.comparing((Suspect suspect) -> -suspect.finding.gravity())
                        .thenComparing(suspect -> catalogue.contains(suspect.owner())
                                ? catalogue.indexOf(suspect.owner())
                                : catalogue.size())
                        .thenComparing(suspect -> !suspect.wasSentByItsOwner())
                        .thenComparing(suspect -> suspect.kind == Kind.BY_A_RULE))
                .toList();
    }

    private List<Object> identity() {
        return List.of(
                source.id(),
                owner(),
                finding.gravity(),
                finding.key(),
                wasInCompany(),
                wasSentByItsOwner(),
                symptom().isStop() ? entry : "",
                lostCall());
    }

    /** The tool or the entry of the calls file whose own call was lost, if one's was. */
    Optional<String> lostCall() {
        return entry.input()
                .subject()
                .filter(any -> needsACause() && (symptom().isLoss() || symptom() == Symptom.LATE_REPLY));
    }

    private boolean wasSentByItsOwner() {
        return !needsACause() || entry.input().check().equals(owner());
    }

    /** A crash that odd input seems to excuse may have another cause, so it is traced as a failure is. */
    boolean isGrave() {
        return finding.verdict() == Verdict.FAIL || symptom().isStop();
    }

    /** Whether it rests on a call that may be made only once. */
    boolean restsOnAOneOff() {
        return Stream.concat(Stream.of(entry), shown().stream())
                .anyMatch(sent -> !sent.input().isRepeatable());
    }

    /** Whether it is of a lone call, which may need what an earlier one did that no experiment can do again. */
    boolean followsAOneOff() {
        return entry.input().subject().isPresent()
                && !wasInCompany()
                && session.journal().entries().stream()
                        .takeWhile(earlier -> earlier != entry)
                        .anyMatch(earlier -> !earlier.input().isRepeatable());
    }

    /** Whether sending its own input again can show it. */
    boolean isReplayable() {
        return checkToRerun().isEmpty() && !wasInCompany();
    }

    /** The check that has to run again to show it, where no script can. */
    Optional<String> checkToRerun() {
        return kind == Kind.BY_A_WHOLE_CHECK
                ? Optional.of(source.id())
                : Optional.of(entry.input().check()).filter(Checks::steersCalls);
    }

    private Suspect plus(Suspect same) {
        return new Suspect(source, kind, finding, count + same.count, session, entry, expectations);
    }

    Symptom symptom() {
        return finding.symptom();
    }

    /** Whether any input could have drawn it, so that the check which sent the true cause reports it. */
    boolean needsACause() {
        return kind == Kind.BY_A_RULE && symptom().isOfPairing() && !symptom().isExtraReply();
    }

    /** The check that would report it, if its entry is the cause. */
    String owner() {
        if (!needsACause()) {
            return source.id();
        }
        boolean hasPlainId = symptom().isChangedId()
                && entry.input().trait().isEmpty()
                && !entry.role().isOfTheOpening();
        if (hasPlainId) {
            return entry.id() instanceof Id.Text ? IdChecks.STRING : IdChecks.INTEGER;
        }
        return entry.input().check();
    }

    /** The same, and then the check that sent the entry. */
    List<String> owners() {
        return needsACause() ? List.of(owner(), entry.input().check()) : List.of();
    }

    /** Whether other requests were in flight beside its own, and may be the cause. */
    boolean wasInCompany() {
        return entry.role() == Journal.Role.STEP
                && !entry.wasAwaited()
                && symptom().isOfPairing();
    }

    /** Whether it is a loss, and nothing before it was answered since notifications/initialized. */
    boolean isLostAfterTheOpening() {
        List<Journal.Entry> all = session.journal().entries();
        return needsACause()
                && symptom().isLoss()
                && all.subList(0, all.indexOf(entry)).stream()
                        .filter(earlier -> earlier.role() == Journal.Role.INITIALIZED || earlier.wasAnswered())
                        .reduce((earlier, later) -> later)
                        .filter(last -> last.role() == Journal.Role.INITIALIZED)
                        .isPresent();
    }

    /** Whether it counts only if an experiment shows it again. */
    boolean isUnproved() {
        return finding.inferred()
                || entry.frame()
                        .flatMap(Frame::label)
                        .filter(label ->
                                label.intent() == Intent.SHORTCUT && symptom().isOfPairing())
                        .isPresent();
    }

    /** Whether the two may be one fault, whatever input each came of. */
    boolean isAkinTo(Suspect other) {
        return familyOf(symptom()) == familyOf(other.symptom());
    }

    private static Symptom familyOf(Symptom symptom) {
        if (symptom.isLoss()) {
            return Symptom.NO_REPLY;
        }
        return symptom == Symptom.CROSSED_REPLY || symptom.isExtraReply() ? Symptom.ID_ALTERED : symptom;
    }

    /** Whether it is what one tool shows of a fault that befalls any call: stray text on stdout, or a hang. */
    boolean isANarrowerViewOf(Suspect wider) {
        if (symptom() == Symptom.PING_BLOCKED) {
            return wider.symptom() == Symptom.HANG
                    && wider.entry.place().equals("tools/call")
                    && wider.lostCall()
                            .filter(tool -> !tool.equals(finding.key().item()))
                            .isEmpty();
        }
        return source.equals(wider.source) && finding.key().narrows(wider.finding.key());
    }

    /** Whether it is the same finding of the same check, on another method or tool. */
    boolean isSiblingOf(Suspect other) {
        return owner().equals(other.owner())
                && kind == other.kind
                && symptom() == other.symptom()
                && finding.gravity() == other.finding.gravity()
                && !wasInCompany()
                && lostCall().isEmpty()
                && other.lostCall().isEmpty();
    }

    /** Whether a finding of an experiment is this one again. */
    boolean isRepeatedBy(Suspect again) {
        if (needsACause() && symptom().isLoss()) {
            // A server that loses replies at random may lose the opening, before it has seen the script.
            return again.needsACause()
                    && (again.entry.role() != Journal.Role.OPENING
                            || entry.role().isOfTheOpening())
                    && (symptom().isStop()
                            ? again.symptom().isStop()
                            : again.symptom().isLoss())
                    && (finding.advice() || !again.finding.advice());
        }
        boolean isSameKind = source.equals(again.source)
                && symptom() == again.symptom()
                && finding.gravity() == again.finding.gravity();
        return isSameKind && (symptom().isOfPairing() || finding.key().equals(again.finding.key()));
    }
}
