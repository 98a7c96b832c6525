package dev.mcpconformance.internal.diagnosis;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.ledger.IdChange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Ruling;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Flaw;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The finding that an exchange's fate amounts to. Each says what the wire shows, and blames no input. */
public final class Faults {
    private static final Set<IdChange> OF_TYPE = Set.of(IdChange.COERCED, IdChange.STRINGIFIED, IdChange.FLOATED);

    private static final int MOST_LISTED = 20;

    private Faults() {}

    public static Finding failure(String cause, Exchange... evidence) {
        return Finding.fail(cause, Exhibits.of(evidence));
    }

    public static Finding warning(String cause, Exchange... evidence) {
        return Finding.warn(cause, Exhibits.of(evidence));
    }

    /** A reply that carried another id. */
    public static Optional<Finding> changedId(Exchange request) {
        if (!(request.fate() instanceof Fate.IdChanged changed)) {
            return Optional.empty();
        }
        Message reply = changed.reply();
        if (changed.change() == IdChange.MISROUTED) {
            return Optional.of(failure(
                            "The reply to " + reply.id().describe() + " came on the POST of "
                                    + request.id().describe() + ". "
                                    + changed.change().advice(),
                            request)
                    .showing(Symptom.CROSSED_REPLY)
                    .breaking("id.echo"));
        }
        String outcome = reply.id().equals(Id.ABSENT)
                ? " was left out of the reply. "
                : " came back as " + reply.id().describe() + ". ";
        String cause = capitalised(request.id().describe())
                + outcome
                + changed.change().advice();
        return Optional.of(tolerating(
                request,
                Finding.fail(cause, Exhibits.join(Exhibits.of(request), Effects.ofChangedId(request.id(), changed)))
                        .showing(
                                OF_TYPE.contains(changed.change()) ? Symptom.ID_RETYPED : Symptom.ID_ALTERED,
                                changed.change() == IdChange.TRUNCATED
                                        ? changed.change().name()
                                        : "")
                        .breaking(reply.isError() ? "id.echo-error" : "id.echo")));
    }

    /** JSON lets a parser limit the size of a text and the range of a number, so a request beyond those breaks no MUST. */
    public static Finding tolerating(Exchange request, Finding failure) {
        if (request.id().isBeyondJavaScript()) {
            return failure.asWarning().asAdvice();
        }
        return request.intent() == Intent.MAY_BE_REFUSED ? failure.asWarning() : failure;
    }

    /** Whether this is part of opening a connection. */
    public static boolean isOpening(Exchange exchange) {
        return Set.of("initialize", "notifications/initialized", "server/discover")
                .contains(exchange.method());
    }

    /** A request that got no reply in time, and why. The detail of a loss completes "The server …". */
    public static Optional<Finding> silence(Exchange request) {
        Fate fate = request.fate();
        String name = nameOf(request);
        if (fate instanceof Fate.Late late) {
            return Optional.of(warning(
                            "The reply to " + name + " was slow: it came after "
                                    + Durations.format(request.timeUntil(late.reply()))
                                    + ", with the right id. Raise --timeout if that is expected, or report progress.",
                            request)
                    .showing(Symptom.LATE_REPLY));
        }
        if (fate instanceof Fate.HeldBack held && !held.reply().frame().has(Flaw.UNTERMINATED)) {
            return Optional.of(lost(
                    request,
                    Symptom.HANG,
                    "answered only at the end of its input",
                    "The reply to " + name + " came only after the server's input was closed. Answer each line"
                            + " as it arrives and flush stdout after each message, or raise --timeout if the server is that slow.",
                    ""));
        }
        if (fate instanceof Fate.Refused refused) {
            return HttpFaults.refused(request, refused);
        }
        if (fate instanceof Fate.Ignored) {
            return Optional.of(lost(
                    request,
                    Symptom.NO_REPLY,
                    "gave no reply",
                    "No reply to " + name + " came, though the server answered later requests."
                            + " Every request needs a result or an error, or its client waits for ever.",
                    ""));
        }
        if (fate instanceof Fate.Hung hung) {
            return Optional.of(lost(
                    request,
                    Symptom.HANG,
                    "answered nothing more",
                    "No reply to " + name
                            + " came, nor to anything after it: the server hangs. If it is only slow, raise --timeout.",
                    hung.stderr()));
        }
        if (fate instanceof Fate.Died died) {
            return Optional.of(lost(
                    request,
                    Symptom.EXIT,
                    died.ending().how(),
                    "The server " + died.ending().how() + " and never answered " + name
                            + ". Catch what a handler throws, answer with an error, and keep serving.",
                    died.ending().stderr()));
        }
        return Optional.empty();
    }

    /** A call that the user wrote, whose reply came after a client would have given up. */
    public static Optional<Finding> overdue(Exchange call) {
        if (call.isFollowUp() && call.isCancelled() && call.waited().isPresent()) {
            return Optional.of(silentTask(call).asFailureBy(Ruling.WRITTEN_CALL_OVERDUE));
        }
        return Optional.of(call)
                .filter(any -> call.hasFate() && call.fate() instanceof Fate.Late)
                .map(late -> failure(
                                "The call gave no reply and no progress within the timeout, so a client would have given up. Report progress, or raise --timeout.",
                                late)
                        .asFailureBy(Ruling.WRITTEN_CALL_OVERDUE));
    }

    /** The request for a task's result, which the kit has given up. */
    public static Finding silentTask(Exchange result) {
        return warning(
                "The task gave no result, no progress and no new status for a whole timeout. Check that it stores its result and ends. If it is only slow, report progress or raise --timeout.",
                result.call(),
                result);
    }

    public static String noSuchTool(String name, Set<String> listed) {
        return "The server has no tool named " + Json.quote(name) + ". " + itLists(listed);
    }

    public static String itLists(Set<String> tools) {
        return tools.isEmpty()
                ? "It lists no tools."
                : tools.stream()
                        .limit(MOST_LISTED)
                        .map(tool -> Excerpts.cut(tool, 60))
                        .collect(Collectors.joining(", ", "It lists: ", tools.size() > MOST_LISTED ? ", …" : "."));
    }

    /** The method, and the tool if it calls one. */
    public static String nameOf(Exchange request) {
        return nameOf(request.sent());
    }

    public static String nameOf(Frame frame) {
        String method = frame.json().path("method").asText();
        return method.equals("tools/call")
                ? method + " "
                        + Json.quote(
                                Excerpts.cut(frame.json().at("/params/name").asText(), 60))
                : method;
    }

    /** Where a silent call has had an answer from the client, that is the likely cause. */
    public static Finding afterAnAnswer(Exchange call, Finding silence) {
        if (!call.isInteractive() || call.isWaitingForTheClient()) {
            return silence;
        }
        return call.interaction().requests().stream()
                .filter(request -> request.key().isEmpty() && request.needsAChoice())
                .findFirst()
                .map(
                        request -> silence.with(Exhibits.received(call, request.message()))
                                .withCause(
                                        "The server sent " + request.method() + " for " + nameOf(call)
                                                + ", got its answer, and gave no reply. Keep reading while a handler runs, since the answer comes in as any message does, and hand it to the handler by its id."))
                .orElse(silence);
    }

    /** A request without a reply, which fails unless odd input accounts for it. */
    static Finding lost(Exchange request, Symptom symptom, String detail, String cause, String stderr) {
        Finding seen = Finding.fail(cause, Exhibits.join(Exhibits.of(request), Exhibits.stderr(stderr)));
        Finding lost = (symptom == Symptom.EXIT ? seen : afterAnAnswer(request, seen))
                .showing(symptom, detail)
                .breaking("response.one-per-request");
        if (symptom == Symptom.NO_REPLY && request.intent() == Intent.MAY_BE_REFUSED) {
            return tolerating(request, lost);
        }
        if (symptom == Symptom.NO_REPLY && request.intent() == Intent.INVALID) {
            return lost.asWarning().asAdvice();
        }
        return request.isSilenceTolerable() ? lost.asWarning() : lost;
    }

    /** The reply to a request came only at the end of input, and a later request was never read. */
    public static Finding tookTheInput(Exchange request, Exchange unread) {
        return lost(
                        request,
                        Symptom.HANG,
                        "read no more of its input",
                        "After " + nameOf(request)
                                + ", the server's input was lost: the reply came only when the input was closed, and the next request got none."
                                + " A child process that inherits stdin does that. Give it an input of its own.",
                        "")
                .withEvidence(Exhibits.of(request, unread));
    }

    public static Optional<Finding> answeredNotification(Exchange notification) {
        return notification
                .reply()
                .map(reply -> Finding.fail(
                                "The server replied to the notification " + notification.method() + "."
                                        + " A message without an id gets no reply, not even an error. Check for the id before you answer.",
                                Exhibits.join(Exhibits.of(notification), Effects.ofExtraReply(reply)))
                        .showing(Symptom.NOTIFICATION_ANSWERED)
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
                        .showing(Symptom.ID_INVENTED, reply.id().type())
                        .breaking("id.unreadable-null", "id.unreadable-omitted"));
    }

    private static String capitalised(String text) {
        return Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }
}
