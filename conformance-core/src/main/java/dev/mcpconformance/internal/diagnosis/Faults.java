package dev.mcpconformance.internal.diagnosis;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.ledger.IdChange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.wire.Flaw;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The finding that an exchange's fate amounts to. Verdicts follow from the wire alone, so a recording gets the same. */
public final class Faults {
    public static final String LOST_IN_COMPANY = "concurrency/lost";
    public static final String STOPS_AFTER_OPENING = "stops-after-opening";

    private static final Duration LATE = Duration.ofMillis(200);

    private Faults() {}

    /** A reply that carried another id. */
    public static Optional<Finding> changedId(Exchange request) {
        if (!(request.fate() instanceof Fate.IdChanged changed)) {
            return Optional.empty();
        }
        Message reply = changed.reply();
        if (changed.change() == IdChange.MISROUTED) {
            return Optional.of(Finding.fail(
                            "The reply to " + reply.id().describe() + " came on the POST of "
                                    + request.id().describe() + ". "
                                    + changed.change().advice(),
                            Exhibits.of(request))
                    .telling("concurrency/misrouted")
                    .breaking("id.echo"));
        }
        String sent = capitalised(request.id().describe());
        String outcome = reply.id().equals(Id.ABSENT)
                ? " was left out of the reply. "
                : " came back as " + reply.id().describe() + ". ";
        String cause = sent + outcome + changed.change().advice();
        return Optional.of(tolerating(
                request,
                Finding.fail(cause, Exhibits.join(Exhibits.of(request), Effects.ofChangedId(request.id(), changed)))
                        .telling(idStory(request, changed.change().name().toLowerCase(Locale.ROOT)))
                        .asSymptomOf(isOpening(request) ? "id-of-opening" : "")
                        .breaking(reply.isError() ? "id.echo-error" : "id.echo")));
    }

    /** JSON lets a parser limit the size of a text and the range of a number, so a request beyond those breaks no MUST. */
    public static Finding tolerating(Exchange request, Finding failure) {
        if (request.id().isBeyondJavaScript()) {
            return failure.asWarning().asAdvice();
        }
        return request.isOdd() ? failure.asWarning() : failure;
    }

    /** Whether this is part of opening a connection. */
    public static boolean isOpening(Exchange exchange) {
        return Set.of("initialize", "notifications/initialized", "server/discover")
                .contains(exchange.method());
    }

    public static String idStory(Exchange request, String what) {
        return "id/" + request.id().type() + "/" + what;
    }

    /** A request that got no reply in time, and why. */
    public static Optional<Finding> silence(Exchange request) {
        Fate fate = request.fate();
        String method = request.method();
        if (fate instanceof Fate.Late late) {
            return Optional.of(Finding.warn(
                            "The reply to " + method + " was slow: it came after "
                                    + Durations.format(request.timeUntil(late.reply()))
                                    + ", with the right id. Raise --timeout if that is expected, or report progress.",
                            Exhibits.of(request))
                    .telling("slow"));
        }
        if (fate instanceof Fate.HeldBack held && !held.reply().frame().has(Flaw.UNTERMINATED)) {
            return silent(
                    request,
                    "The reply to " + method + " came only after the server's input was closed. Answer each line"
                            + " as it arrives and flush stdout after each message, or raise --timeout if the server is that slow.",
                    "");
        }
        if (fate instanceof Fate.Refused refused) {
            return HttpFaults.refused(request, refused);
        }
        if (fate instanceof Fate.Ignored) {
            return silent(
                    request,
                    "No reply to " + method + " came, though the server answered later requests."
                            + " Every request needs a result or an error, or its client waits for ever.",
                    "");
        }
        if (fate instanceof Fate.Hung hung) {
            return silent(
                    request,
                    "No reply to " + method + " came, nor to anything after it: the server hangs."
                            + " If it is only slow, raise --timeout.",
                    hung.stderr());
        }
        if (fate instanceof Fate.Died died) {
            return silent(
                    request,
                    "The server " + died.ending().how() + " and never answered " + method + "."
                            + " Catch what a handler throws, answer with an error, and keep serving.",
                    died.ending().stderr());
        }
        return Optional.empty();
    }

    /** The server stopped on this request, and served the same one in a new session. */
    public static Optional<Finding> lostByChance(Exchange request) {
        return silence(request)
                .map(general -> general.withCause("The server stopped on this request, and served it in a new session."
                                + " It also loses replies in bursts, so look for a race and not at the request.")
                        .asSymptomOf(LOST_IN_COMPANY));
    }

    private static Optional<Finding> silent(Exchange request, String cause, String stderr) {
        return Optional.of(lost(request, cause, Exhibits.join(Exhibits.of(request), Exhibits.stderr(stderr)))
                .asSymptomOf(widerFault(request)));
    }

    /** A request without a reply, which fails unless odd input accounts for it. */
    static Finding lost(Exchange request, String cause, List<Evidence> evidence) {
        Finding lost = Finding.fail(cause, evidence)
                .telling("silence/" + request.method())
                .breaking("response.one-per-request");
        if (request.fate() instanceof Fate.Hung || request.fate() instanceof Fate.Died || !request.isOdd()) {
            return request.isSilenceTolerable() ? lost.asWarning() : lost;
        }
        return tolerating(request, lost);
    }

    private static String widerFault(Exchange unanswered) {
        Fate fate = unanswered.fate();
        if (fate instanceof Fate.Died died) {
            return died.atOnce() ? STOPS_AFTER_OPENING : "";
        }
        if (fate instanceof Fate.Hung hung && hung.atOnce()) {
            return STOPS_AFTER_OPENING;
        }
        return unanswered.isInCompany() ? LOST_IN_COMPANY : "";
    }

    /**
     * A server that stopped serving after some input, as shown by the request that followed.
     *
     * @param what names the input, as in "this notification"
     */
    public static Optional<Finding> stoppedAfter(Exchange input, Exchange fence, String what) {
        return silence(fence)
                .filter(finding -> !(fence.fate() instanceof Fate.Late))
                .map(finding -> {
                    if (HttpFaults.isExcused(fence)) {
                        return finding;
                    }
                    String outcome = fence.fate() instanceof Fate.Died died
                            ? died.ending().how()
                            : "did not answer the next request";
                    return finding.withCause("After " + what + ", the server " + outcome
                                    + ". One message must not end the session: refuse or ignore it, and keep serving.")
                            .withEvidence(Exhibits.join(List.of(Exhibits.sent(input.sent())), finding.evidence()))
                            .telling("stopped/" + input.kind());
                });
    }

    /** A request that no correct client sends got no reply. The fence shows whether the server went on. */
    public static Finding ignoredWrongRequest(Exchange request, Optional<Exchange> fence, String what) {
        return fence.flatMap(next -> stoppedAfter(request, next, what))
                .map(Finding::asWarning)
                .orElseGet(() -> Finding.warn(
                                "The server did not answer " + what
                                        + ", so a client with that bug waits with no clue. Answer with an error.",
                                Exhibits.of(request))
                        .asAdvice())
                .telling("silence/" + request.method());
    }

    public static Optional<Finding> answeredNotification(Exchange notification) {
        return notification
                .reply()
                .map(reply -> Finding.fail(
                                "The server replied to the notification " + notification.method() + "."
                                        + " A message without an id gets no reply, not even an error. Check for the id before you answer."
                                        + (notification.latency().compareTo(LATE) > 0
                                                ? " This reply came late, so an earlier notification may have drawn it."
                                                : ""),
                                Exhibits.join(Exhibits.of(notification), Effects.ofExtraReply(reply)))
                        .telling("notification-answered")
                        .breaking("notification.no-reply"));
    }

    /** A reply to invalid input that carries an id which the input did not have. */
    public static Optional<Finding> inventedId(Exchange input) {
        return input.replies().stream()
                .filter(reply -> reply.isIntact()
                        && !reply.id().isNullOrAbsent()
                        && !input.legibleIds().contains(reply.id()))
                .findFirst()
                .map(reply -> Finding.fail(
                                "The reply carries an id that this input did not have: "
                                        + reply.id().describe() + "."
                                        + " A client may take it for the answer to another request. Use null, or leave the id out.",
                                List.of(Exhibits.sent(input.sent()), Exhibits.received(input, reply)))
                        .telling("id/invented")
                        .breaking("id.unreadable-null", "id.unreadable-omitted"));
    }

    private static String capitalised(String text) {
        return Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }
}
