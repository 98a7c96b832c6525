package dev.mcpconformance.internal.client;

import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.inputs.AnswerPolicy;
import dev.mcpconformance.internal.inputs.InteractiveCall;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Samples;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.ledger.Interaction;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.http.Requests;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Intent;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The kit as a client of one revision. It sends what it is given, slows down for a server that asks it to, and goes on after a fault. */
public final class Client {
    private final Connector connector;
    private final Revision revision;
    private final Obstacles obstacles;
    private final Throttle throttle;
    private final Sessions sessions;
    private final Samples samples;
    private final Hazards hazards;

    /** The one session of another client, or null for the client whose sessions are renewed. */
    private final @Nullable Session only;

    private boolean reusesIds = true;

    /** Takes over a session that the server has accepted. */
    public Client(Connector connector, Scout scout, Session first) {
        this.connector = connector;
        this.revision = first.revision();
        this.obstacles = new Obstacles();
        this.throttle = new Throttle(connector.waits());
        this.sessions = new Sessions(connector, scout, first, obstacles, throttle);
        this.samples = new Samples(revision);
        this.hazards = new Hazards();
        this.only = null;
    }

    private Client(Client main, Session only) {
        this.connector = main.connector;
        this.revision = main.revision;
        this.obstacles = main.obstacles;
        this.throttle = main.throttle;
        this.sessions = main.sessions;
        this.samples = main.samples;
        this.hazards = main.hazards;
        this.only = only;
    }

    public Revision revision() {
        return revision;
    }

    public TransportKind transport() {
        return connector.transport();
    }

    public Limits limits() {
        return connector.limits();
    }

    public Waits waits() {
        return connector.waits();
    }

    public Obstacles obstacles() {
        return obstacles;
    }

    public Sessions sessions() {
        return sessions;
    }

    public Samples samples() {
        return samples;
    }

    /** The session that was last used, even if it has ended. */
    public Session current() {
        return only == null ? sessions.current() : only;
    }

    /** A session that works. */
    public Session session() {
        return only == null ? sessions.working() : only;
    }

    /** Whether rate limits have cost so much time that each request counts as slow. */
    public boolean isHeavilyThrottled() {
        return throttle.waitedInAll().plus(sessions.pausedInAll()).compareTo(limits().deadline()) > 0;
    }

    public boolean hasMetARateLimit() {
        return throttle.hasShown() || !sessions.pausedInAll().isZero();
    }

    /** Gives such a limit the time to lift, before a call that cannot be made again. */
    public void awaitRoom() {
        if (hasMetARateLimit()) {
            session().idle(Durations.longer(throttle.usualWait(), waits().brief()));
        }
    }

    /** Why this input would not be sent: the server has already failed on its like. */
    public Optional<Halt> objectionTo(Input input) {
        return hazards.against(input);
    }

    /** Sends an input by itself, and waits for what comes of it. Returns the try that counts. */
    public Exchange ask(Input input) {
        return finish(input, start(input));
    }

    /** The first half of {@link #ask}. */
    public Exchange start(Input input) {
        objectionTo(input).ifPresent(halt -> {
            throw halt;
        });
        return sessionFor(input).send(input, Journal.Role.STEP);
    }

    /** The second half of {@link #ask}. */
    public Exchange finish(Input input, Exchange sent) {
        return conclude(input, await(input, sent));
    }

    /** Asks each input, and hands over what comes of it. They overlap once the server has served a burst, and for as long as all goes well. */
    public void askEach(List<Input> inputs, BiConsumer<Input, Exchange> outcomes) {
        if (!mayOverlap(inputs)) {
            inputs.forEach(input -> outcomes.accept(input, ask(input)));
            return;
        }
        Session session = current();
        Map<Input, Exchange> sent = new LinkedHashMap<>();
        inputs.forEach(input -> sent.put(input, session.send(input, Journal.Role.STEP)));
        sent.replaceAll(this::await);
        sent.forEach((input, exchange) -> outcomes.accept(input, conclude(input, exchange)));
    }

    private boolean mayOverlap(List<Input> inputs) {
        return hazards.allowOverlap()
                && !throttle.hasShown()
                && !connector.changesIds()
                && inputs.size() <= limits().maxInFlight()
                && inputs.stream()
                        .allMatch(input -> input.intent() == Intent.VALID
                                && objectionTo(input).isEmpty()
                                && isFree(input, session()));
    }

    private Exchange conclude(Input input, Exchange sent) {
        Exchange last = insist(input, sent);
        boolean isInDoubt =
                last.intent() == Intent.SHORTCUT && input.intent() == Intent.VALID && !isAsUsual(input, last);
        if (isInDoubt && sent.intent() != Intent.SHORTCUT) {
            return sent;
        }
        if (isInDoubt && only == null) {
            // Only a session that has not used the id can show whether its reuse was the cause.
            sessions.renew();
            last = insist(input, await(input, start(input)));
            reusesIds = !isAsUsual(input, last);
        }
        if (last.isInteractive() && last.isAnsweredInTime() && !last.isCancelled()) {
            Interaction usual = last.interaction();
            input.repeatableCall().ifPresent(call -> samples.learn(new InteractiveCall(call, input.answers(), usual)));
        }
        if (input.isPlain()) {
            Question question = input.question().orElseThrow();
            samples.learn(question, last);
            if (wasAbandoned(last)) {
                samples.forget(question);
            }
        }
        return last;
    }

    /** Whether the session ended over this call, so that a reply which came as it did says nothing of how the server answers. */
    public boolean wasAbandoned(Exchange call) {
        return call.isCancelled() && !current().isUsable();
    }

    /** A session may use an id only once. Using it again after its reply saves starts, and most servers do not mind. */
    private Session sessionFor(Input input) {
        if (!isFree(input, session()) && only == null) {
            sessions.renew();
        }
        return session();
    }

    private boolean isFree(Input input, Session session) {
        return input.id()
                .filter(id -> session.connection().awaits(id)
                        || (session.hasUsed(id) && !reusesIds && revision.era() == Era.HANDSHAKE))
                .isEmpty();
    }

    Exchange await(Input input, Exchange first) {
        Session session = current();
        Courier.Outcome outcome = courier(session, false).complete(input, first, hazards.hasLost(input));
        Exchange sent = outcome.last();
        Optional<Exchange> fence = outcome.fence();
        if (sent.method().equals("tasks/result")
                && sent.isCancelled()
                && !session.capabilities().path("tasks").hasNonNull("cancel")) {
            hazards.noteTaskLeftRunning();
        }
        fence.ifPresent(request -> noteOutage(session, request));
        if (sent.intent() != Intent.SHORTCUT
                && !sent.wasTurnedAway()
                && fence.filter(Exchange::wasTurnedAway).isEmpty()) {
            boolean stopped = !session.connection().isOpen();
            boolean isDue =
                    sent.kind() == Exchange.Kind.REQUEST && sent.intent() != Intent.INVALID && !sent.isCancelled();
            hazards.note(input, sent, isDue ? sent.isAnsweredInTime() : !stopped, stopped);
        }
        return sent;
    }

    private void noteOutage(Session session, Exchange plain) {
        if (plain.wasStoppedByGateway()) {
            obstacles.noteGatewayError(plain);
        } else if (plain.refusal().filter(HttpResponse::endsSession).isPresent()) {
            obstacles.noteLostSession(session, plain);
        }
    }

    private boolean isAsUsual(Input input, Exchange sent) {
        return sent.reply()
                .filter(reply -> input.question()
                        .flatMap(samples::of)
                        .filter(usual -> !usual.isLike(reply))
                        .isEmpty())
                .isPresent();
    }

    /** A refusal that a plain request draws too says nothing of this one, which is then made again. */
    private Exchange insist(Input input, Exchange first) {
        Sample control = samples.controlFor(input.question()).orElse(null);
        Repeats repeats = new Repeats(input, first, control);
        boolean mayBeALimit = input.author() == Input.Author.CHECK
                || first.reply().filter(ToolErrors::isLimit).isPresent();
        if (!input.isRepeatable() || ((control == null || !mayBeALimit) && !first.wasTurnedAway())) {
            return first;
        }
        boolean shouldBeServed = input.intent() == Intent.VALID
                && input.headers().isEmpty()
                && input.question().flatMap(samples::of).isPresent();
        if (throttle.insist(repeats, shouldBeServed || first.wasTurnedAway() ? 2 : 1)) {
            return repeats.last;
        }
        Exchange fence = fence(input.check());
        if (control == null || !isAsUsual(Input.of(samples.fence()), fence)) {
            throw obstacles.haltForLastingRefusal(fence);
        }
        hazards.noteLastingLimit(control.question());
        hazards.noteLastingLimit(input.question().orElse(control.question()));
        throw objectionTo(Input.of(control.question())).orElseThrow();
    }

    private final class Repeats implements Throttle.Attempt {
        private final Input input;
        private final Input control;
        private Exchange last;

        Repeats(Input input, Exchange first, @Nullable Sample control) {
            this.input = input;
            this.last = first;
            this.control = Input.of(control == null ? samples.fence() : control.question())
                    .by(input.check());
        }

        @Override
        public boolean isRefused() {
            if (last.kind() == Exchange.Kind.NOTIFICATION
                    || !current().connection().takesInput()) {
                return last.wasTurnedAway() && last.kind() == Exchange.Kind.REQUEST;
            }
            return (last.wasTurnedAway() && last.kind() == Exchange.Kind.REQUEST && !last.isOdd())
                    || last.reply()
                            .filter(reply -> reply.id().equals(last.id())
                                    && !reply.isSuccess()
                                    && !last.isInteractive()
                                    && !last.isCancelled())
                            .filter(reply -> input.question()
                                    .flatMap(samples::of)
                                    .filter(usual -> usual.isLike(reply))
                                    .isEmpty())
                            .isPresent();
        }

        @Override
        public boolean isControlServed() {
            Session session = session();
            Exchange plain = session.send(control, Journal.Role.FENCE);
            courier(session, false).await(control, plain, true).ifPresent(fence -> noteOutage(session, fence));
            return !plain.wasTurnedAway() && (!plain.isAnswered() || plain.isSuccess() || isAsUsual(control, plain));
        }

        @Override
        public void repeat() {
            last = await(input, start(input));
        }

        @Override
        public void pause(Duration time) {
            current().connection().idle(time);
        }
    }

    /** Sends inputs together, and does not wait. Those that the server has already failed on are left out. */
    public Map<Exchange, Input> send(List<Input> inputs) {
        List<Input> safe =
                inputs.stream().filter(input -> objectionTo(input).isEmpty()).toList();
        (safe.isEmpty() ? objectionTo(inputs.get(0)) : hazards.againstBursts().filter(halt -> safe.size() > 1))
                .ifPresent(halt -> {
                    throw halt;
                });
        List<Exchange> exchanges = sessionFor(safe.get(0)).send(safe, Journal.Role.STEP);
        Map<Exchange, Input> sent = new LinkedHashMap<>();
        for (int at = 0; at < safe.size(); at++) {
            sent.put(exchanges.get(at), safe.get(at));
        }
        return sent;
    }

    /** Waits for requests that are in flight together. Those that get no reply are the server's fault. */
    public void await(List<Exchange> requests, String check) {
        Session session = current();
        List<Exchange> open = requests.stream()
                .filter(request -> !request.isAnswered() && !request.isCancelled())
                .toList();
        courier(session, false)
                .awaitAll(open, slowestOf(session, open), check)
                .ifPresentOrElse(
                        fence -> {
                            noteOutage(session, fence);
                            hazards.noteBurst(open.get(0), !fence.isAnswered() && !fence.wasTurnedAway());
                        },
                        () -> hazards.noteServedTogether(requests.size()));
    }

    private Duration slowestOf(Session session, List<Exchange> requests) {
        return requests.stream()
                .flatMap(request ->
                        session
                                .journal()
                                .find(request.sent())
                                .flatMap(entry -> entry.input().question())
                                .stream())
                .map(question -> samples.of(question).map(Sample::latency).orElse(waits().timeout()))
                .reduce(Duration.ZERO, Durations::longer);
    }

    /** Makes a call, and does not wait. The caller takes it from there. */
    public PendingCall hold(Input input) {
        Exchange call = start(input.answering(AnswerPolicy.of(AnswerPolicy.Choice.HOLD)));
        return new PendingCall(this, input, call);
    }

    /** The same for a call that was made before, on the current session. */
    public PendingCall resume(Input input, Exchange call) {
        return new PendingCall(this, input, call);
    }

    /** Makes an HTTP request whose headers were chosen, and does not wait. */
    public HttpExchange request(Input input) {
        return session().sendOverHttp(input);
    }

    /** Proves that the server has read all that came before. Without a reply, the session ends. */
    private Exchange fence(String check) {
        Session session = current();
        Exchange fence = courier(session, false).fence(check, waits().reply(Duration.ZERO));
        noteOutage(session, fence);
        return fence;
    }

    /** Ends with a fence, so that the last input on a connection cannot stop the server unseen. */
    public void showStillServing() {
        if (current().isUsable()
                && sessions.counted().contains(current())
                && !current().isBusy()
                && !obstacles.endTheRun()) {
            fence("");
        }
    }

    /** Opens one session for several checks, and returns whether it serves. */
    public boolean openShared(Opening opening, String check) {
        return sessions.openShared(opening, check, samples.fence());
    }

    /** The request of such an opening, if the current connection took it as a repeat. That saves a start. */
    public Optional<Exchange> repeatOpening(Opening opening, String check) {
        return sessions.repeat(opening, check);
    }

    /** Another client of a server over HTTP. Its session may not have been accepted. */
    public Client beside(String check, Consumer<Requests> preparation) {
        session();
        return new Client(this, sessions.openBeside(check, preparation, () -> fence(check)));
    }

    /** Opens a fresh connection whose traffic does not count, once a rate limit has had time to lift. */
    public DirectClient apart(Opening opening, String check, boolean expectsLosses) {
        Session session = sessions.openApart(opening, check, expectsLosses);
        session.connection().idle(transport() == TransportKind.STDIO ? Duration.ZERO : throttle.usualWait());
        return new DirectClient(session, courier(session, expectsLosses), sent -> slowestOf(session, sent));
    }

    /** The same for the current session, on which a user's own test sends. */
    public DirectClient direct() {
        Session session = current();
        return new DirectClient(session, courier(session, false), sent -> waits().timeout());
    }

    Courier courier(Session session, boolean expectsLosses) {
        return new Courier(session, connector, samples, expectsLosses);
    }
}
