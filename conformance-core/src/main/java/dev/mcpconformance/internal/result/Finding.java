package dev.mcpconformance.internal.result;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.spec.Requirements;
import dev.mcpconformance.internal.wire.Outgoing;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One sighting of a fault.
 *
 * @param advice whether it is a warning that no correct client in use suffers from
 * @param inferred whether it blames a cause that the wire does not show, so that it is dropped unless it is confirmed
 */
public record Finding(
        Verdict verdict,
        String cause,
        List<Evidence> evidence,
        Key key,
        Grounds grounds,
        boolean advice,
        boolean inferred,
        Reproduction reproduction) {

    public Finding {
        evidence = evidence.stream().map(line -> line.fittedTo(cause)).toList();
    }

    public static Finding of(Verdict verdict, String cause, List<Evidence> evidence) {
        return new Finding(
                verdict, cause, evidence, Key.NONE, Grounds.OF_THE_CHECK, false, false, Reproduction.NOT_TRIED);
    }

    public static Finding fail(String cause, List<Evidence> evidence) {
        return of(Verdict.FAIL, cause, evidence);
    }

    public static Finding warn(String cause, List<Evidence> evidence) {
        return of(Verdict.WARN, cause, evidence);
    }

    public static Finding error(String cause, List<Evidence> evidence) {
        return of(Verdict.ERROR, cause, evidence);
    }

    public Symptom symptom() {
        return key.symptom();
    }

    public Finding showing(Symptom symptom) {
        return showing(symptom, "");
    }

    public Finding showing(Symptom symptom, String detail) {
        return with(new Key(symptom, detail, key.place(), key.item()));
    }

    public Finding at(String place) {
        return with(new Key(key.symptom(), key.detail(), place, key.item()));
    }

    public Finding about(@Nullable String item) {
        return with(new Key(key.symptom(), key.detail(), key.place(), item));
    }

    private Finding with(Key other) {
        return new Finding(verdict, cause, evidence, other, grounds, advice, inferred, reproduction);
    }

    public Finding breaking(String... keys) {
        return on(new Grounds.Broken(Stream.of(keys).map(Requirements::get).toList()));
    }

    public Finding on(Grounds other) {
        return new Finding(verdict, cause, evidence, key, other, advice, inferred, reproduction);
    }

    public Finding withCause(String other) {
        return new Finding(verdict, other, evidence, key, grounds, advice, inferred, reproduction);
    }

    public Finding withEvidence(List<Evidence> other) {
        return new Finding(verdict, cause, other, key, grounds, advice, inferred, reproduction);
    }

    /** With one more line of evidence. */
    public Finding with(Evidence more) {
        return withEvidence(Stream.concat(evidence.stream(), Stream.of(more)).toList());
    }

    public Finding reproducedBy(Reproduction other) {
        return new Finding(verdict, cause, evidence, key, grounds, advice, inferred, other);
    }

    public Finding asInferred() {
        return new Finding(verdict, cause, evidence, key, grounds, advice, true, reproduction);
    }

    /** A failure that breaks these MUSTs. */
    public Finding asFailureOf(String... keys) {
        return as(Verdict.FAIL, false).breaking(keys);
    }

    public Finding asFailureBy(Ruling ruling) {
        return as(Verdict.FAIL, false).on(new Grounds.Ruled(ruling));
    }

    /** A warning that shows no MUST broken. */
    public Finding asWarning() {
        return as(Verdict.WARN, false).on(Grounds.OF_THE_CHECK);
    }

    /** A warning that no correct client in use suffers from. A crash or a hang is never that. */
    public Finding asAdvice() {
        return as(Verdict.WARN, true);
    }

    public Finding asAdviceIf(boolean isHarmless) {
        return isHarmless ? asAdvice() : this;
    }

    private Finding as(Verdict other, boolean isAdvice) {
        return new Finding(other, cause, evidence, key, grounds, isAdvice, inferred, reproduction);
    }

    /** What its evidence shows the client to have sent. */
    public Stream<Outgoing> sent() {
        return evidence.stream().flatMap(line -> line.sent().stream());
    }

    /** Whether it is a failure that names this requirement. */
    public boolean failsOn(String requirement) {
        return verdict == Verdict.FAIL
                && grounds instanceof Grounds.Broken broken
                && broken.requirements().contains(Requirements.get(requirement));
    }

    /** Whether it is a failure in which the server lost a reply, hung or exited. */
    public boolean showsServiceLost() {
        return failsOn("response.one-per-request")
                || (verdict == Verdict.FAIL && symptom().isLoss());
    }

    public int gravity() {
        return gravity(verdict, advice);
    }

    public static int gravity(Verdict verdict, boolean advice) {
        return switch (verdict) {
            case ERROR -> 3;
            case FAIL -> 2;
            default -> advice ? 0 : 1;
        };
    }
}
