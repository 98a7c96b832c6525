package dev.mcpconformance.internal.engine.confirm;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.client.Journal;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.Intent;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Puts into words what experiments have shown of a fault's cause. */
final class Wording {
    private Wording() {}

    /** The request got no reply, and a plain one does. */
    static Finding ofOwnLoss(Finding lost, Journal.Entry request) {
        return request.ownTrait()
                .map(trait -> request.input().intent() == Intent.INVALID && lost.symptom() == Symptom.NO_REPLY
                        ? ofIgnored(lost, trait)
                        : ofTrait(lost, trait))
                .orElse(lost);
    }

    private static Finding ofTrait(Finding lost, Trait trait) {
        String verb = lost.key().detail()
                + (lost.symptom() == Symptom.NO_REPLY ? " to " : lost.symptom() == Symptom.EXIT ? " on " : " after ");
        return under(
                trait,
                lost.withCause("The server " + verb + trait.what()
                        + (lost.verdict() == Verdict.FAIL ? ", though it serves the plain request. " : ". ")
                        + trait.advice()));
    }

    /** The id was changed, and the trait of its request lies elsewhere. */
    static Finding ofChangedId(Finding changed, Journal.Entry request) {
        return request.ownTrait()
                .filter(trait -> changed.symptom().isChangedId()
                        && trait.idKind().isEmpty()
                        && request.input().intent() == Intent.VALID)
                .map(trait ->
                        changed.withCause(observation(changed) + " That was " + trait.what() + ". " + trait.advice()))
                .orElse(changed);
    }

    /** Nobody has to answer the input, and its sender waits. */
    private static Finding ofIgnored(Finding lost, Trait trait) {
        return lost.withCause("The server did not answer " + trait.what()
                + ", so a client with that bug waits with no clue. Answer with an error.");
    }

    /** The server failed after this input, and does not without it. */
    static Finding after(Journal.Entry cause, Finding lost, TransportKind transport) {
        Trait trait = cause.ownTrait().orElseGet(() -> plain(cause, lost, transport));
        String outcome = lost.symptom() == Symptom.EXIT ? lost.key().detail() : "did not answer the next request";
        Finding worded = lost.withCause("After " + trait.what() + ", the server " + outcome + ". " + trait.advice())
                .withEvidence(withCause(cause, lost));
        if (cause.input().intent() != Intent.VALID) {
            return worded.asWarning();
        }
        // A message that needs no reply breaks its own requirement, whether or not another was open when the server
        // stopped.
        return cause.isRequest() || trait.requirements().isEmpty()
                ? under(trait, worded)
                : worded.breaking(trait.requirements().toArray(String[]::new));
    }

    private static Trait plain(Journal.Entry request, Finding lost, TransportKind transport) {
        String name = request.frame().map(Faults::nameOf).orElse("a request");
        if (lost.symptom() == Symptom.EXIT) {
            return Trait.of(name, "Look for work that its handler leaves running, and catch what that throws.");
        }
        return Trait.of(
                name,
                name.startsWith("tools/call") && transport == TransportKind.STDIO
                        ? "Look for work that the tool leaves running, such as a child process that inherits stdin and takes the server's input."
                        : "Look for work that its handler leaves running.");
    }

    private static List<Evidence> withCause(Journal.Entry cause, Finding lost) {
        Stream<Evidence> request = cause.request().filter(HttpRequest::isOnTrial).map(Exhibits::sent).stream();
        Stream<Evidence> frame =
                cause.frame().filter(sent -> lost.sent().noneMatch(sent::equals)).map(Exhibits::sent).stream();
        return Stream.of(request, frame, lost.evidence().stream())
                .flatMap(lines -> lines)
                .toList();
    }

    private static Finding under(Trait trait, Finding lost) {
        return lost.failsOn("response.one-per-request")
                ? lost.breaking(Stream.concat(trait.requirements().stream(), Stream.of("response.one-per-request"))
                        .toArray(String[]::new))
                : lost;
    }

    static Finding rightAfterTheOpening(Finding lost) {
        return lost.withCause("Right after the opening, the server "
                + lost.key().detail() + ", whatever is sent next. Keep reading until the end of input.");
    }

    static Finding ofHaste(Finding lost) {
        return lost.withCause(
                "A request that came right after notifications/initialized got no reply, and is served after a pause. Clients do not pause there. Split each read into lines, and keep what arrives while you handle that notification.");
    }

    /** It shows with requests in flight together. The same ones in turn show it only by chance, if at all. */
    static Finding ofRace(Finding finding, int inFlight, Journal.Entry first) {
        String advice = first.input()
                .trait()
                .filter(Trait::isOfCompany)
                .orElse(Trait.IN_A_BURST)
                .advice();
        String what = switch (finding.symptom()) {
            case NO_REPLY -> "this one got no reply";
            case HANG, EXIT ->
                "this one got no reply, and the server " + finding.key().detail();
            case NOTIFICATION_ANSWERED -> "the server replied to this notification";
            case CROSSED_REPLY -> "this one got the answer to another request";
            case SECOND_REPLY -> "this one got a second reply";
            case LATE_REPLY -> "this one's reply came too late";
            case ID_RETYPED, ID_ALTERED, ID_INVENTED, STRAY_REPLY -> "this one's reply did not carry its id";
            default -> "this one was not served";
        };
        return finding.withCause("With " + inFlight + " messages in flight together, " + what
                + ". That depends on timing, and on no one request. " + advice);
    }

    /** It takes many requests, and none of them is the cause by itself. */
    static Finding ofCount(Finding finding, OptionalInt requests) {
        String when = requests.isPresent()
                ? "That took about " + requests.getAsInt()
                        + " requests, one at a time, and the same request is served on a fresh connection."
                : "That befalls other requests too, one at a time, and the same request is served at other times.";
        return finding.withCause(observation(finding) + " " + when
                + " Look for a counter, a full buffer or a leak, and not at the request.");
    }

    static Finding ofChance(Finding finding) {
        return finding.withCause(
                observation(finding)
                        + " The same input did not show that again on a fresh connection, so look for a race or for state, and not at the request.");
    }

    /** The first sentence of a cause says what was seen, and the rest how to mend its usual reason. */
    private static String observation(Finding finding) {
        int end = finding.cause().indexOf(". ");
        return end < 0 || !(finding.symptom().isLoss() || finding.symptom().isChangedId())
                ? finding.cause()
                : finding.cause().substring(0, end + 1);
    }

    /** The server cannot be started again, so all that is known is what it was sent last. */
    static Finding untraced(Finding stop, List<Journal.Entry> last) {
        return last.stream()
                .filter(entry -> entry.input().trait().isPresent())
                .reduce((earlier, later) -> later)
                .map(entry -> stop.withEvidence(withCause(entry, stop))
                        .withCause(observation(stop) + " The last input that stood out was "
                                + entry.input().trait().orElseThrow().what()
                                + ". No experiment could show whether that is the cause."))
                .orElse(stop);
    }
}
