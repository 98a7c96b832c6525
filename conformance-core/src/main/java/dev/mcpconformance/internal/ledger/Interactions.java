package dev.mcpconformance.internal.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import dev.mcpconformance.internal.wire.TaskState;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The ledger's other direction: what the server asks, and which call each question, later round and task belongs to. */
final class Interactions {
    private static final int MOST_PENDING = 1000;
    private static final int MOST_WAITING_ROUNDS = 100;

    /** A result that asked for input, and has had no retry. */
    private record Round(Exchange call, List<InputRequest> requests) {}

    private final Map<Id, InputRequest> pending = new HashMap<>();
    private final Deque<Round> rounds = new ArrayDeque<>();
    private final Map<JsonNode, Interaction> tasks = new LinkedHashMap<>();
    private JsonNode declared = MissingNode.getInstance();

    /** Whether the server waits for the answer to a request with this id. */
    boolean isPending(Id id) {
        return pending.containsKey(id);
    }

    void sent(Exchange exchange) {
        JsonNode params = exchange.params();
        if (exchange.kind() == Exchange.Kind.RESPONSE) {
            Optional.ofNullable(pending.remove(exchange.id()))
                    .ifPresent(request ->
                            noteAnswered(request, exchange.sent().json().path("result")));
        } else if (exchange.method().equals("initialize") && declared.isMissingNode()) {
            declared = params.path("capabilities");
        } else if (exchange.method().startsWith("tasks/")) {
            Optional.ofNullable(tasks.get(params.path("taskId"))).ifPresent(task -> continueTask(task, exchange));
        } else if (params.has("inputResponses") || params.has("requestState")) {
            rounds.stream()
                    .filter(round -> isRetryOf(round.call(), exchange))
                    .findFirst()
                    .ifPresent(round -> {
                        exchange.continueWith(round.call().interaction());
                        answer(round, exchange);
                    });
        }
    }

    private void continueTask(Interaction task, Exchange request) {
        request.continueWith(task);
        if (request.method().equals("tasks/cancel")
                && task.last().pollsForItsOutcome()
                && task.last()
                        .reply()
                        .filter(poll -> !poll.answer().isMissingNode())
                        .isEmpty()) {
            task.last().cancel();
        } else if (request.method().equals("tasks/update")) {
            rounds.stream()
                    .filter(round -> round.call() == request.call())
                    .toList()
                    .forEach(round -> answer(round, request));
        }
    }

    private void answer(Round round, Exchange with) {
        rounds.removeIf(other -> other.call() == round.call());
        round.requests()
                .forEach(request -> noteAnswered(
                        request,
                        with.params().path("inputResponses").path(request.key().orElseThrow())));
    }

    private static boolean isRetryOf(Exchange earlier, Exchange later) {
        return earlier.asksTheSameAs(later)
                && earlier.result().path("requestState").equals(later.params().path("requestState"));
    }

    private static void noteAnswered(InputRequest request, JsonNode result) {
        request.call()
                .filter(any -> request.kind().isPresent())
                .ifPresent(call -> call.interaction().noteAnswered(request, result));
    }

    /**
     * Enters a request of the server's own.
     *
     * @param carrier the request on whose stream it came
     */
    InputRequest asked(Message message, Optional<Exchange> carrier, Collection<Exchange> open) {
        Optional<Exchange> named = Optional.ofNullable(tasks.get(message.params()
                        .path("_meta")
                        .path(MetaKey.RELATED_TASK)
                        .path("taskId")))
                .flatMap(Interaction::starter)
                .or(() -> carrier.map(Exchange::call).filter(Exchange::mayAskForInput));
        List<Exchange> waiting = named.map(List::of)
                .orElseGet(() -> open.stream()
                        .filter(request -> request.call().mayAskForInput() && !request.isCutOff())
                        .toList());
        InputRequest request = new InputRequest(
                message,
                Optional.empty(),
                message.json(),
                declared,
                named.or(() -> theOnlyLive(waiting)),
                waiting.stream().map(Exchange::call).distinct().toList());
        if (pending.size() < MOST_PENDING) {
            pending.put(message.id(), request);
        }
        request.call()
                .filter(any -> request.kind().isPresent())
                .ifPresent(call -> call.interaction().noteAsked(request));
        return request;
    }

    /** Of several calls, those that already wait for an answer are unlikely to ask again. */
    private static Optional<Exchange> theOnlyLive(List<Exchange> open) {
        List<Exchange> live = open.stream()
                .filter(request -> !request.isCancelled() && request.waited().isEmpty())
                .map(Exchange::call)
                .distinct()
                .toList();
        List<Exchange> likely = live.size() == 1
                ? live
                : live.stream().filter(call -> !call.isWaitingForTheClient()).toList();
        return likely.size() == 1 ? Optional.of(likely.get(0)) : Optional.empty();
    }

    /** Enters the first reply to a request, and returns what that asks for. */
    List<InputRequest> replied(Exchange call, Message reply) {
        if (call.params().has("task") || call.method().equals("tools/call")) {
            TaskState.startedBy(reply.result())
                    .filter(any -> mayStartATask(call, reply))
                    .ifPresent(task -> start(task, call));
        }
        if (call.pollsForItsOutcome()) {
            return enter(call.call(), reply, call.interaction()::isNewKey);
        }
        if (!reply.asksForInput()
                || !call.mayAskForInput()
                || !call.params().path("_meta").has(MetaKey.PROTOCOL_VERSION)) {
            return List.of();
        }
        call.interaction().noteRound();
        return enter(call, reply, key -> true);
    }

    /** A tool's own result may have a member of that name. */
    private static boolean mayStartATask(Exchange call, Message reply) {
        return call.params().has("task")
                || !reply.result().has("content")
                || !reply.result().has("task");
    }

    private List<InputRequest> enter(Exchange call, Message reply, Predicate<String> isNew) {
        JsonNode capabilities = call.params().path("_meta").path(MetaKey.CLIENT_CAPABILITIES);
        List<InputRequest> requests = reply.result().path("inputRequests").properties().stream()
                .limit(MOST_PENDING)
                .filter(entry -> isNew.test(entry.getKey()))
                .map(entry -> new InputRequest(
                        reply,
                        Optional.of(entry.getKey()),
                        entry.getValue(),
                        capabilities,
                        Optional.of(call),
                        List.of(call)))
                .toList();
        requests.forEach(call.interaction()::noteAsked);
        if (reply.asksForInput() || !requests.isEmpty()) {
            rounds.addFirst(new Round(call, requests));
        }
        if (rounds.size() > MOST_WAITING_ROUNDS) {
            rounds.removeLast();
        }
        return requests;
    }

    private void start(TaskState task, Exchange call) {
        call.interaction().noteTask(call, task);
        tasks.put(task.id(), call.interaction());
        if (tasks.size() > MOST_PENDING) {
            tasks.remove(tasks.keySet().iterator().next());
        }
    }
}
