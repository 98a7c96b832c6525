package dev.mcpconformance.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.inputs.AnswerPolicy;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.spec.ClientMethod;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Answers what the server asks on one connection, in both eras, by the policy of the call that it asks for. */
final class Responder implements Observer {
    private static final int MOST_REQUESTS = 10_000;
    private static final int USER_REFUSED = -1;

    /** Where the answering of one call stands. */
    private static final class Turn {
        final List<InputRequest> unanswered = new ArrayList<>();
        AnswerPolicy policy;
        int writtenUsed;

        Turn(AnswerPolicy policy) {
            this.policy = policy;
        }
    }

    private final Journal journal;
    private final Map<Journal.Entry, Turn> turns = new HashMap<>();
    private final Map<ClientMethod, Deque<JsonNode>> standing = new EnumMap<>(ClientMethod.class);
    private final Deque<InputRequest> due = new ArrayDeque<>();
    private final HostedTasks tasks = new HostedTasks();
    private int requests;

    Responder(Journal journal) {
        this.journal = journal;
    }

    /** The next such request gets this result, whatever call it is for. */
    void answerNext(ClientMethod kind, JsonNode result) {
        standing.computeIfAbsent(kind, first -> new ArrayDeque<>()).add(result);
    }

    boolean isAnsweredByATest() {
        return !standing.isEmpty();
    }

    @Override
    public void asked(InputRequest request) {
        if (requests++ >= MOST_REQUESTS && request.key().isEmpty()) {
            return;
        }
        Optional<Turn> turn = request.call().flatMap(this::turnOf);
        if (request.key().isPresent()
                || (request.kind().isPresent()
                        && turn.filter(any -> any.policy.holds()).isPresent())) {
            turn.ifPresent(waiting -> waiting.unanswered.add(request));
        } else {
            due.add(request);
        }
    }

    /** The next request of the server's own that is to be answered now. */
    Optional<InputRequest> nextDue() {
        return Optional.ofNullable(due.poll());
    }

    /** What the call waits for: the requests of its latest round, or those that are being held. */
    List<InputRequest> unanswered(Exchange call) {
        return turnOf(call).map(turn -> List.copyOf(turn.unanswered)).orElse(List.of());
    }

    AnswerPolicy policyOf(Exchange call) {
        return turnOf(call).map(turn -> turn.policy).orElse(AnswerPolicy.DECLINING);
    }

    /** Ends a hold. The server's own requests become due. */
    void release(Exchange call, AnswerPolicy policy) {
        turnOf(call).ifPresent(turn -> {
            turn.policy = policy;
            turn.unanswered.stream().filter(request -> request.key().isEmpty()).forEach(due::add);
            turn.unanswered.removeIf(request -> request.key().isEmpty());
        });
    }

    /** Whether a correct client with these capabilities can give all that the call's latest round asks for. */
    boolean canAnswerRound(Exchange call) {
        return unanswered(call).stream().allMatch(request -> request.kind().isPresent() && isSupported(request));
    }

    /** The inputResponses for the call's latest round. */
    ObjectNode answerRound(Exchange call) {
        ObjectNode responses = Json.object();
        for (InputRequest request : unanswered(call)) {
            request.kind().ifPresent(kind -> responses.set(request.key().orElseThrow(), resultFor(request, kind)));
        }
        turnOf(call).ifPresent(turn -> turn.unanswered.clear());
        return responses;
    }

    Frame responseTo(InputRequest request) {
        ObjectNode response = Json.object().put("jsonrpc", "2.0");
        response.set("id", request.message().id().json());
        ClientMethod kind = request.kind().orElse(null);
        if (request.method().equals("ping")) {
            response.putObject("result");
        } else if (request.method().startsWith("tasks/") && request.declared().has("tasks")) {
            tasks.serve(request)
                    .ifPresentOrElse(
                            result -> response.set("result", result),
                            () -> refuse(response, ErrorCode.INVALID_PARAMS, "No such task is running"));
        } else if (kind == null || request.isUndeclared()) {
            refuse(response, ErrorCode.METHOD_NOT_FOUND, "Method not found");
        } else if (!isSupported(request)) {
            refuse(response, ErrorCode.INVALID_PARAMS, "The client did not declare support for this request");
        } else if (request.call()
                .filter(call ->
                        call.interaction().isEndless() || policyOf(call).otherwise() == AnswerPolicy.Choice.FAIL)
                .isPresent()) {
            refuse(
                    response,
                    kind == ClientMethod.SAMPLING ? USER_REFUSED : ErrorCode.INTERNAL_ERROR,
                    "The request could not be served");
        } else {
            JsonNode result = resultFor(request, kind);
            response.set("result", request.becomesATask() ? tasks.start(request, result) : result);
        }
        return Frame.of(response);
    }

    private static void refuse(ObjectNode response, int code, String message) {
        response.putObject("error").put("code", code).put("message", message);
    }

    private static boolean isSupported(InputRequest request) {
        return !request.isUndeclared() && !request.isInAnUndeclaredMode() && !request.offersUndeclaredTools();
    }

    private JsonNode resultFor(InputRequest request, ClientMethod kind) {
        JsonNode given = standing.getOrDefault(kind, new ArrayDeque<>()).poll();
        if (given != null) {
            return given;
        }
        Turn turn = request.call()
                .filter(call -> isSurelyFor(request, call))
                .flatMap(this::turnOf)
                .orElse(null);
        if (turn == null) {
            return Answerer.resultFor(request, kind, AnswerPolicy.DECLINING);
        }
        return kind == ClientMethod.ELICITATION
                        && turn.writtenUsed < turn.policy.written().size()
                ? Answerer.complete(turn.policy.written().get(turn.writtenUsed++), request, turn.policy)
                : Answerer.resultFor(request, kind, turn.policy);
    }

    /** A call that was given up may still ask, and must not get the consent that was meant for another. */
    private boolean isSurelyFor(InputRequest request, Exchange call) {
        return request.candidates().stream()
                .allMatch(other -> other.asksTheSameAs(call)
                        || policyOf(other).improvises()
                        || policyOf(other).holds());
    }

    private Optional<Turn> turnOf(Exchange call) {
        return journal.find(call.sent())
                .map(entry -> turns.computeIfAbsent(
                        entry, first -> new Turn(entry.input().answers())));
    }
}
