package dev.mcpconformance.internal.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.wire.TaskState;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Follows one task to its end, or cancels it. It polls no more often than the task asks, except for a last look. */
final class TaskFollower {
    private static final Duration USUAL_INTERVAL = Duration.ofMillis(500);

    private final Session session;
    private final Connection connection;
    private final Courier courier;
    private final Waits waits;
    private final Clock clock;
    private final Input input;
    private final Exchange call;
    private final boolean isOfTheExtension;
    private TaskState task;
    private long lastSignOfLife;

    TaskFollower(Session session, Courier courier, Connector connector, Input input, Exchange call) {
        this.session = session;
        this.connection = session.connection();
        this.courier = courier;
        this.waits = connector.waits();
        this.clock = connector.clock();
        this.input = input;
        this.call = call;
        this.isOfTheExtension = session.revision().era() == Era.STATELESS;
        this.task = call.startedTask().orElseThrow();
        this.lastSignOfLife = clock.nanos();
    }

    /** Returns the request whose reply has the outcome. It counts as cancelled if the kit gave the task up. */
    Exchange follow() {
        Exchange outcome = isOfTheExtension ? pollUntilItEnds() : fetchItsResult();
        if (!task.hasEnded() && canCancel()) {
            ask("tasks/cancel", task.asParams());
        }
        return outcome;
    }

    /** In 2026-07-28 a poll has what the task asks, and in the end its result. */
    private Exchange pollUntilItEnds() {
        Responder responder = connection.responder();
        Exchange poll = poll();
        while (poll.isAnswered()
                && poll.reply().orElseThrow().json().has("result")
                && task.isRunning()
                && isWorthWaitingFor()) {
            if (!responder.canAnswerRound(call) || call.interaction().isEndless()) {
                return poll;
            }
            if (!responder.unanswered(call).isEmpty()) {
                ask("tasks/update", task.asParams().set("inputResponses", responder.answerRound(call)));
                lastSignOfLife = clock.nanos();
            }
            session.idle(pause());
            poll = poll();
        }
        if (task.isRunning() && isSilent()) {
            connection.giveUp(poll, clock.since(lastSignOfLife));
        }
        return poll;
    }

    /** In 2025-11-25 tasks/result is sent early, since it also fetches what the task wants to ask. */
    private Exchange fetchItsResult() {
        Exchange poll = poll();
        Exchange result = send("tasks/result", task.asParams());
        while (isWorthWaitingFor()) {
            // The reply to a poll is a sign of life only if it shows a change.
            long progress = connection.progress() + (poll.isAnswered() ? 0 : 1);
            if (session.waitUntil(() -> session.isOver(result), pause())) {
                break;
            }
            lastSignOfLife = connection.progress() > progress ? clock.nanos() : lastSignOfLife;
            if (poll.isAnswered()) {
                learnFrom(poll);
                // A server that holds its reply to tasks/result may serve nothing else, so the poll is not waited for.
                poll = send("tasks/get", task.asParams());
                Exchange sent = poll;
                session.waitUntil(sent::isAnswered, waits.quiet());
                learnFrom(sent);
            }
        }
        if (!connection.isOutstanding(result)) {
            poll();
        } else if (connection.takesInput()) {
            connection.giveUp(isSilent() ? List.of(result) : List.of());
            session.send(session.cancellationOf(result).by(input.check()), Journal.Role.FENCE);
        }
        return result;
    }

    private boolean isSilent() {
        return clock.since(lastSignOfLife).compareTo(waits.timeout()) >= 0;
    }

    private boolean isWorthWaitingFor() {
        return connection.takesInput() && !isSilent() && session.since(call).compareTo(patience()) < 0;
    }

    private Duration pause() {
        Duration left = Durations.shorter(
                waits.timeout().minus(clock.since(lastSignOfLife)), patience().minus(session.since(call)));
        return Durations.shorter(
                Durations.longer(Waits.MOMENT, task.pollInterval().orElse(USUAL_INTERVAL)), left);
    }

    /** A task that cannot be cancelled is waited for, so that none is left running. */
    private Duration patience() {
        if (input.patience() == Input.Patience.USUAL || !canCancel()) {
            return waits.deadline();
        }
        return input.patience() == Input.Patience.BRIEF_THEN_CANCEL
                ? waits.brief()
                : waits.timeout().plus(waits.brief());
    }

    private boolean canCancel() {
        return isOfTheExtension || session.capabilities().path("tasks").hasNonNull("cancel");
    }

    private Exchange poll() {
        Exchange poll = ask("tasks/get", task.asParams());
        learnFrom(poll);
        return poll;
    }

    private Exchange ask(String method, ObjectNode params) {
        Exchange request = send(method, params);
        if (connection.takesInput()) {
            courier.awaitAll(List.of(request), waits.timeout(), input.check());
        }
        return request;
    }

    private Exchange send(String method, ObjectNode params) {
        return session.followUp(call, Question.of(method, params));
    }

    private void learnFrom(Exchange poll) {
        TaskState before = task;
        task = poll.reply()
                .flatMap(reply -> TaskState.of(reply.json().path("result")))
                .filter(now -> now.id().equals(before.id()))
                .orElse(before);
        if (Stream.of("status", "statusMessage", "lastUpdatedAt")
                .anyMatch(
                        member -> !task.json().path(member).equals(before.json().path(member)))) {
            lastSignOfLife = clock.nanos();
        }
    }
}
