package dev.mcpconformance.internal.checks.input;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.PendingCall;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.InteractiveCall;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.wire.Id;
import java.util.List;
import java.util.function.UnaryOperator;

/** A user may take minutes to answer, or never do so. */
public final class HeldRequests {
    private static final String THAT = "that may be repeated made the server ask something";

    private static final String CATCH = "Catch what the cancelled call's wait for its answer throws";
    private static final String CATCH_AND_IGNORE = CATCH + ", and ignore an answer that nothing waits for.";

    public static final Check CHECK = check(
                    "concurrency.unanswered", "While the server waits for an answer, it serves others")
            .detail(
                    "Sends a request meanwhile, once with the very id of the server's own. Then it cancels the call, and answers late.")
            .verifies("response.one-per-request", "cancel.ignore-late-response")
            .in(Era.HANDSHAKE)
            .steersCalls()
            .run(server -> Asking.each(server, THAT, any -> true, call -> hold(server, call)))
            .then(Need.REOPENING, HeldRequests::collide);

    private HeldRequests() {}

    private static void hold(Probe server, InteractiveCall call) {
        if (server.survey().limits().maxInFlight() < 2) {
            throw Halt.notAllowed("--max-in-flight allows no two requests at once.");
        }
        Question plain = server.survey().usual().question();
        Session session = server.session();
        Input input = Input.of(call).having(Trait.of("a call whose question was left open", CATCH_AND_IGNORE));
        Asking.hold(server, call, input).ifPresent(pending -> {
            Input beside = Input.of(plain)
                    .having(Trait.of(
                            "a request that came while it waited for an answer",
                            "Keep reading meanwhile, and treat a message with a method as a request."));
            if (!isServedBeside(server, call, pending, beside)) {
                throw Halt.sameFault("The server served no other request while it waited.");
            }
            if (!session.isOver(pending.latest())) {
                server.send(List.of(session.cancellationOf(pending.latest())));
                server.ask(Input.of(plain)
                        .having(Trait.of(
                                "the request after a call was cancelled while it waited for an answer", CATCH + ".")));
                session.idle(server.waits().quiet());
            }
            pending.answer(call.answers());
            // A crash on the cancellation may come as late as this.
            server.ask(Input.of(plain)
                    .having(Trait.of(
                            "the request after a call was cancelled and got a late answer", CATCH_AND_IGNORE)));
        });
    }

    /** Each side has ids of its own. It takes a new session, in which the kit has not used the server's id. */
    private static void collide(Probe server) {
        InteractiveCall call = Asking.calls(server, THAT, any -> true).get(0);
        if (server.survey().limits().maxInFlight() < 2 || server.hasFound()) {
            throw Halt.notApplicable("No second request could be sent beside the call.");
        }
        Session session = server.open(UnaryOperator.identity());
        Asking.hold(server, call, Input.of(call)).ifPresent(pending -> {
            Id id = pending.requests().get(0).message().id();
            boolean isFree = id.isValid() && !id.isBeyondJavaScript() && !session.hasUsed(id);
            Input twin = Input.of(server.survey().usual().question(), isFree ? id : session.nextId())
                    .having(Trait.of(
                            "a request with the id of one of its own that was open",
                            "Each side counts its own ids, so tell a request from an answer by its method."));
            if (isServedBeside(server, call, pending, twin)) {
                pending.answer(call.answers());
                pending.finish();
            }
        });
    }

    /** If it is not, the call is answered and taken to its end. */
    private static boolean isServedBeside(Probe server, InteractiveCall call, PendingCall pending, Input input) {
        Session session = server.session();
        Exchange request = server.send(List.of(input)).keySet().iterator().next();
        if (session.waitUntil(() -> session.isOver(request), server.waits().brief())) {
            return true;
        }
        pending.answer(call.answers());
        pending.finish();
        server.await(List.of(request));
        if (request.isAnsweredInTime()) {
            server.report(Faults.warning(
                            "While the call waited for the client's answer, the server did not answer "
                                    + request.method()
                                    + ". A user may take minutes, and the client then takes the server for dead. Keep serving meanwhile.",
                            pending.first(),
                            request)
                    .asInferred());
        }
        return false;
    }
}
