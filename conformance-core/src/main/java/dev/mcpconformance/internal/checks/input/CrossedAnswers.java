package dev.mcpconformance.internal.checks.input;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.PendingCall;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.inputs.Arguments;
import dev.mcpconformance.internal.inputs.InteractiveCall;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Several calls wait for their users, and the answers come in another order. */
public final class CrossedAnswers {
    /** The middle one is first, so that neither the oldest nor the newest call is the right one. */
    private static final List<Integer> ORDER = List.of(1, 2, 0);

    private static final String ADVICE =
            "Keep each waiting call under the id of its own request, or in its own requestState.";

    public static final Check CHECK = check(
                    "concurrency.answers", "With several calls waiting for input, each gets its own answer")
            .detail("Answers three calls out of order, each with words of its own where the tool may be explored.")
            .verifies("response.one-per-request")
            .steersCalls()
            .run(CrossedAnswers::run);

    /** One of the calls, and the words that only it has: in its arguments, and in its answers. */
    private record Caller(PendingCall pending, List<String> words) {}

    private final Probe server;
    private final InteractiveCall call;
    private final Session session;
    private int started;

    private CrossedAnswers(Probe server, InteractiveCall call) {
        this.server = server;
        this.call = call;
        this.session = server.session();
    }

    private static void run(Probe server) {
        List<InteractiveCall> calls = Asking.calls(
                server,
                "that may be repeated asked the user or a model",
                call -> call.usual().hasAsked(InputRequest::needsAChoice));
        if (server.survey().limits().maxInFlight() < ORDER.size()) {
            throw Halt.notAllowed("This needs " + ORDER.size() + " requests in flight. Raise --max-in-flight.");
        }
        server.eachInTime(calls, call -> new CrossedAnswers(server, call).cross());
    }

    private void cross() {
        List<Frame> withdrawals =
                session.overhear(frame -> frame.json().path("method").asText().equals("notifications/cancelled"));
        List<Caller> callers = new ArrayList<>();
        boolean allWait = true;
        while (allWait && callers.size() < ORDER.size()) {
            Caller next = start();
            callers.add(next);
            allWait = next.pending().awaitRequest(Asking.patience(server, call));
            // What else it asks must not be taken for the next call's.
            session.idle(
                    call.usual().requests().size() > 1 && call.usual().rounds() == 0
                            ? server.waits().quiet()
                            : Duration.ZERO);
        }
        if (!allWait || !haveDistinctIds(callers)) {
            callers.forEach(this::answer);
            session.waitUntil(
                    () -> callers.stream()
                            .allMatch(caller -> session.isOver(caller.pending().latest())),
                    Asking.patience(server, call));
            if (allWait) {
                cancel(callers);
                throw Halt.sameFault("The server's requests did not each have an id of their own.");
            }
            server.await(
                    callers.stream().map(caller -> caller.pending().latest()).toList());
            throw Halt.notApplicable(
                    "The server did not have several calls wait for input at once, which it need not do.");
        }
        List<Caller> waiting = new ArrayList<>(callers);
        boolean hasGivenUp = false;
        for (int at : ORDER) {
            Caller caller = callers.get(at);
            waiting.remove(caller);
            hasGivenUp |= caller.pending().latest().isAnswered()
                    && !caller.pending().latest().reply().orElseThrow().asksForInput();
            Optional<Finding> fault = answerAlone(caller, waiting);
            if (fault.isPresent()) {
                server.report(fault.get().about(call.subject()).asInferred());
                waiting.forEach(this::answer);
                cancel(callers);
                return;
            }
        }
        if (hasGivenUp || !withdrawals.isEmpty()) {
            throw Halt.notApplicable("The server gave up a question before the kit had answered it.");
        }
        callers.stream()
                .flatMap(caller -> judge(caller, callers).stream())
                .findFirst()
                .ifPresent(fault -> server.report(fault.about(call.subject()).asInferred()));
    }

    private Caller start() {
        List<String> words = wordsOf(started++);
        Question question = call.question();
        Input input = Input.of(call).having(Trait.of("a call beside others that wait for input", ADVICE));
        if (call.mayBeExplored()) {
            input = input.asking(question.withArguments(Json.mapStrings(
                    question.arguments(),
                    text -> TextNode.valueOf(
                            text.equals(Arguments.TEXT) || (!text.isEmpty() && text.equals(question.marker()))
                                    ? words.get(0)
                                    : text))));
        }
        return new Caller(server.hold(input), words);
    }

    private static boolean haveDistinctIds(List<Caller> callers) {
        return callers.stream()
                        .map(caller ->
                                caller.pending().requests().get(0).message().id())
                        .distinct()
                        .count()
                == callers.size();
    }

    private void answer(Caller caller) {
        caller.pending().answer(call.answers().saying(caller.words().get(1)));
    }

    private void cancel(List<Caller> callers) {
        session.idle(server.waits().quiet());
        callers.stream()
                .map(caller -> caller.pending().latest())
                .filter(open -> !session.isOver(open) && !open.isCancelled() && session.isUsable())
                .forEach(open -> server.send(List.of(session.cancellationOf(open))));
    }

    private Optional<Finding> answerAlone(Caller caller, List<Caller> others) {
        List<Exchange> unanswered = others.stream()
                .map(other -> other.pending().latest())
                .filter(open -> !open.isAnswered())
                .toList();
        answer(caller);
        Exchange own = caller.pending().latest();
        session.waitUntil(
                () -> session.isOver(own) || unanswered.stream().anyMatch(Exchange::isAnswered),
                Asking.patience(server, call));
        // A call may also end by its own timeout, so the wrong one counts only if the right one does not follow.
        Optional<Exchange> instead = unanswered.stream()
                .filter(Exchange::isAnswered)
                .findFirst()
                .filter(any -> !session.waitUntil(() -> session.isOver(own), Asking.patience(server, call)));
        if (instead.isPresent()) {
            return Optional.of(Faults.failure(
                    "The answer to what the first of these calls asked ended the second, whose own question had none. "
                            + ADVICE,
                    own,
                    instead.get()));
        }
        return Optional.of(caller.pending().finish())
                .filter(Asking::wasSilent)
                .map(silent -> Faults.failure(
                        "With other calls waiting for input, this one got its answer and gave no reply. Alone it ends. "
                                + ADVICE,
                        silent));
    }

    private Optional<Finding> judge(Caller caller, List<Caller> all) {
        Exchange last = caller.pending().latest();
        for (int kind = 0; kind < caller.words().size(); kind++) {
            int which = kind;
            Optional<Caller> other = all.stream()
                    .filter(any -> Asking.says(last, any.words().get(which)) && !any.equals(caller))
                    .findFirst();
            if (other.isPresent() && isCrossed(caller, which)) {
                return Optional.of(Faults.failure(
                        "The first of these calls ended with the " + (which == 0 ? "argument" : "answer")
                                + " of the second, which a call does not when it runs alone. " + ADVICE,
                        last,
                        other.get().pending().latest()));
            }
        }
        return Optional.of(last)
                .filter(any -> call.succeeds()
                        && Asking.isRefusal(last)
                        && alone().pending().latest().isSuccess())
                .map(refused -> Faults.warning(
                        "With other calls waiting for input, this one " + ToolErrors.outcome(refused)
                                + ". Alone it succeeds. " + ADVICE,
                        refused));
    }

    /** The control, since a tool may rightly tell what an earlier call gave it. */
    private boolean isCrossed(Caller caller, int kind) {
        Caller control = alone();
        Exchange reply = control.pending().latest();
        boolean tellsOfOthers = IntStream.range(0, started - 1)
                .anyMatch(earlier -> Asking.says(reply, wordsOf(earlier).get(kind)));
        return Asking.says(reply, control.words().get(kind))
                && !(tellsOfOthers
                        && Asking.says(caller.pending().latest(), caller.words().get(kind)));
    }

    private static List<String> wordsOf(int number) {
        return List.of(Question.marker("caller", number), Question.marker("answer", number));
    }

    private Caller alone() {
        Caller caller = start();
        answer(caller);
        caller.pending().finish();
        return caller;
    }
}
