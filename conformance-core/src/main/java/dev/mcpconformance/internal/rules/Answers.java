package dev.mcpconformance.internal.rules;

import dev.mcpconformance.internal.diagnosis.Places;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.ledger.IdChange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.shape.Inspection;
import dev.mcpconformance.internal.shape.Shapes;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Label;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prepares each message once for all the rules of a connection, which see it one after another. */
final class Answers implements Observer {
    private static final int MOST_PENDING = 4096;
    private static final int MOST_SUBJECTS = 1000;
    private static final Duration WELL_UNDER_WAY = Duration.ofMillis(150);
    private static final Map<String, String> CAPABILITIES = Map.of(
            "tools",
            "tools",
            "prompts",
            "prompts",
            "resources",
            "resources",
            "completion",
            "completions",
            "tasks",
            "tasks");

    private final Negotiated negotiated;
    private final KnownTools tools = new KnownTools();
    private final Deque<Exchange> pending = new ArrayDeque<>();
    private final Set<Exchange> overlapping = new HashSet<>();
    private final Set<String> usedSubjects = new HashSet<>();
    private Optional<Answer> settled = Optional.empty();
    private boolean mixesIdsUp;
    private @Nullable Message inspected;
    private Inspection inspection = Inspection.none();

    Answers(Negotiated negotiated) {
        this.negotiated = negotiated;
    }

    @Override
    public void sent(Exchange exchange) {
        if (exchange.kind() != Exchange.Kind.REQUEST || exchange.isOdd() || exchange.isListen()) {
            return;
        }
        while (!pending.isEmpty() && (pending.size() > MOST_PENDING || !isAwaited(pending.getFirst()))) {
            pending.removeFirst();
        }
        if (pending.size() == 1
                && pending.getFirst().method().equals("tools/call")
                && BlockedPings.isPing(exchange)
                && exchange.sent().nanos() - pending.getFirst().sent().nanos() > WELL_UNDER_WAY.toNanos()) {
            // A ping beside a slow call casts no doubt on whose the call's result is.
            overlapping.add(exchange);
            return;
        }
        if (!pending.isEmpty()) {
            overlapping.add(pending.getFirst());
            overlapping.add(exchange);
        }
        pending.add(exchange);
    }

    private static boolean isAwaited(Exchange request) {
        return !request.isAnswered()
                && !request.isCancelled()
                && request.waited().isEmpty();
    }

    @Override
    public void settled(Exchange exchange) {
        mixesIdsUp |= exchange.fate() instanceof Fate.IdChanged changed
                && (changed.change().isMixUp() || changed.change() == IdChange.MISROUTED);
        boolean unrivalled = !overlapping.remove(exchange) && hasOneAnswer(exchange);
        boolean alone = unrivalled && !mixesIdsUp;
        if (pending.peekFirst() == exchange) {
            pending.removeFirst();
        }
        Revision revision = negotiated.revision().orElse(null);
        settled = revision == null || !isInOrder(exchange, revision)
                ? Optional.empty()
                : exchange.reply()
                        .filter(reply ->
                                reply.isIntact() && (unrivalled || reply.id().equals(exchange.id())))
                        .filter(reply -> !((reply.isSuccess() || reply.asksForInput())
                                && Answer.methodAnsweredBy(exchange).equals("tools/call")
                                && exchange.isSentBy(Label.BAD_ARGUMENTS)))
                        .map(reply -> answer(exchange, reply, revision, alone));
        settled.filter(answer -> answer.reply().isSuccess() && usedSubjects.size() < MOST_SUBJECTS)
                .flatMap(Answer::subject)
                .ifPresent(usedSubjects::add);
    }

    /** A reply that is sent twice leaves no doubt of what the answer is. */
    private static boolean hasOneAnswer(Exchange exchange) {
        List<Message> replies = exchange.replies();
        return replies.size() == 1
                || replies.stream().map(Message::json).distinct().count() == 1;
    }

    Set<String> usedSubjects() {
        return Collections.unmodifiableSet(usedSubjects);
    }

    /** The answer to the exchange that has just settled. */
    Optional<Answer> settled() {
        return settled;
    }

    KnownTools tools() {
        return tools;
    }

    /** A notification, or a request of the server's own. */
    Inspection inspect(Message message) {
        if (inspected == null
                || inspected.frame() != message.frame()
                || message.frame().json().isArray()) {
            inspected = message;
            boolean hasSoundEnvelope =
                    message.params().isObject() || message.params().isMissingNode();
            inspection = negotiated
                    .revision()
                    .filter(revision -> hasSoundEnvelope)
                    .map(Shapes::of)
                    .map(shapes -> message.isRequest()
                            ? shapes.inspectRequest(message.json())
                            : shapes.inspectNotification(message.json()))
                    .orElse(Inspection.none());
        }
        return inspection;
    }

    /** A server may answer in any form a request of the other era, one with a used id, or one for what it never declared. */
    private boolean isInOrder(Exchange request, Revision revision) {
        boolean isStateless = request.params().path("_meta").has(MetaKey.PROTOCOL_VERSION);
        String capability = CAPABILITIES.get(
                request.method().substring(0, Math.max(0, request.method().indexOf('/'))));
        return request.kind() == Exchange.Kind.REQUEST
                && request.intent() != Intent.SHORTCUT
                && isStateless == (revision.era() == Era.STATELESS)
                && negotiated
                        .serverCapabilities()
                        .filter(declared -> capability == null || declared.hasNonNull(capability))
                        .isPresent();
    }

    private Answer answer(Exchange request, Message reply, Revision revision, boolean alone) {
        Shapes shapes = Shapes.of(revision);
        if (request.pollsForItsOutcome() && reply.json().has("result")) {
            return new Answer(
                    request, Places.of(request), reply, revision, alone, shapes.inspectPoll(reply.json()), List.of());
        }
        if (reply.isError() || !reply.result().isObject()) {
            return new Answer(
                    request, Places.of(request), reply, revision, alone, shapes.inspectError(reply.json()), List.of());
        }
        boolean becameTask = request.params().has("task") && reply.result().has("task");
        return new Answer(
                request,
                Places.of(request),
                reply,
                revision,
                alone,
                becameTask
                        ? shapes.inspectNewTask(reply.json())
                        : shapes.inspectResult(Answer.methodAnsweredBy(request), reply.json()),
                request.method().equals("tools/list")
                        ? tools.learn(reply.result().path("tools"))
                        : List.of());
    }
}
