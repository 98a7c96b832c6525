package dev.mcpconformance.internal.probe;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * What one check talks through. It sends, waits and reports.
 *
 * <p>Whether a request went unanswered, or a notification was answered, is known only when the connection has ended. So
 * the {@code expect} methods return at once and report then.
 */
public final class Probe {
    public static final String FORBIDDEN_NOTIFICATIONS = "notifications that no client sends";

    private static final Duration BUDGET = Duration.ofSeconds(1);
    private static final String WRONG_REQUESTS = "requests with wrong params";

    private final Client client;
    private final Tally tally;
    private final Random random;
    private final boolean reported;

    /** If the check is not reported, because it only feeds a rule, it leaves missing replies to the rules. */
    public Probe(Client client, Tally tally, Random random, boolean reported) {
        this.client = client;
        this.tally = tally;
        this.random = random;
        this.reported = reported;
    }

    public Revision revision() {
        return client.revision();
    }

    /** Seeded for this check alone, so that it draws the same values when it runs by itself. */
    public Random random() {
        return random;
    }

    public TransportKind transport() {
        return client.transport();
    }

    public Limits limits() {
        return client.limits();
    }

    public Survey survey() {
        return client.survey();
    }

    /** A session that works, with the survey done, so that no other request comes between a check's own. */
    public Session session() {
        client.survey().ensureTaken();
        return client.session();
    }

    /** The session that was opened for this check, even if the server refused it. */
    public Session opened() {
        return client.lastOpened();
    }

    public Id plainId() {
        return session().plainId(client.scout().takesOnlyStrings());
    }

    /** Skips the check if the server has already ignored this, or hung or crashed on it twice. */
    public void require(String blame) {
        client.require(blame);
    }

    public boolean isSafe(String blame) {
        return !client.isStruckOut(blame);
    }

    /** Waits out the timeout for these. If none is answered, checks that {@link #require} their kind are skipped. */
    public void stopSendingIfIgnored(List<Exchange> overdue, String blame) {
        client.stopSendingIfIgnored(overdue, blame);
    }

    /** Tells of a burst, and whether each of its requests got its own id and its own answer. */
    public void noteBurst(int size, boolean flawless) {
        client.noteBurst(size, flawless);
    }

    public void noteLossInBurst() {
        client.noteLossInBurst();
    }

    public boolean copesWithCompany() {
        return client.copesWithCompany();
    }

    public void requireCapability(String capability) {
        if (!survey().declares(capability)) {
            throw Halt.notApplicable("The server does not declare the " + capability + " capability.");
        }
    }

    /** Sends a request and returns once it is answered. With no answer, that is reported and the check ends. */
    public Exchange ask(Question question) {
        return ask(question, Frame::of);
    }

    /** The same, for a request that the check changes or spells in its own way. */
    public Exchange ask(Question question, Function<ObjectNode, Frame> writer) {
        require(question.method());
        Exchange request = sendAlone(
                () -> writer.apply(session().request(question, plainId())),
                sent -> client.awaitFully(opened(), sent, limits().timeout()),
                Faults::silence);
        if (!request.isAnswered()) {
            throw Halt.sameFault("The server did not answer " + question.method() + ".");
        }
        return request;
    }

    /**
     * Sends a request by itself, waits for it, and has its fate judged. A race that loses replies in bursts can also stop
     * the server on a lone request, so such a server gets the request once more. Returns the last try.
     */
    public Exchange sendAlone(
            Supplier<Frame> request, Consumer<Exchange> wait, Function<Exchange, Optional<Finding>> judge) {
        Exchange first = send(request.get());
        claim(first);
        Function<Exchange, Optional<Finding>> judgeOfFirst = judge;
        try {
            wait.accept(first);
            if (first.isAnswered() || isServing() || !client.losesReplies()) {
                return first;
            }
            Exchange second = send(request.get());
            claim(second);
            wait.accept(second);
            if (second.isAnswered()) {
                expect(second, judge);
                judgeOfFirst = Faults::lostByChance;
            }
            return second;
        } finally {
            expect(first, judgeOfFirst);
        }
    }

    /**
     * Sends a request that may rightly take long. If it gets neither a reply nor progress for a whole timeout, it is
     * cancelled, and the exchange says how long it waited.
     */
    public Exchange attempt(Question question) {
        require(question.method());
        Exchange request = send(request(question, plainId()));
        expect(request, Faults::silence);
        Session session = opened();
        Connection connection = session.connection();
        connection.waitUntil(() -> connection.isOver(request) || request.hadProgress(), limits().timeout());
        if (connection.isOutstanding(request)) {
            if (connection.isAlive() && !request.hadProgress()) {
                Session.giveUp(List.of(request));
            }
            client.cancelSlow(session, request, limits().timeout());
        }
        return request;
    }

    /**
     * Sends a request that no correct client sends, so that silence or a crash only warns.
     *
     * @param judge sees the request, once the connection has ended, if it was answered
     */
    public void provoke(
            Question question, Consumer<ObjectNode> damage, String what, Function<Exchange, Optional<Finding>> judge) {
        require(question.method());
        require(WRONG_REQUESTS);
        ObjectNode json = session().request(question, plainId());
        damage.accept(json);
        Exchange request = sendForbidden(Frame.of(json));
        request.claim();
        Optional<Exchange> fence =
                awaitWithinBudget(request) ? Optional.empty() : Optional.of(fence(WRONG_REQUESTS, true));
        fence.ifPresent(Exchange::claim);
        afterwards(() -> (request.isAnswered()
                        ? judge.apply(request)
                        : Optional.of(Faults.ignoredWrongRequest(request, fence, what)))
                .ifPresent(tally::add));
    }

    private boolean awaitWithinBudget(Exchange request) {
        Connection connection = opened().connection();
        connection.waitUntil(
                () -> connection.isOver(request),
                BUDGET.plus(survey().usualLatency().multipliedBy(2)));
        return connection.await(request, Duration.ZERO);
    }

    /** Returns a list that takes in the first few such frames that arrive on this connection from now on. */
    public List<Frame> overhear(Predicate<Frame> which) {
        return session().connection().overhear(which);
    }

    /** Takes in frames until the condition holds, the server ends or the time is up. */
    public void waitUntil(BooleanSupplier condition, Duration most) {
        opened().connection().waitUntil(condition, most);
    }

    /** Starts a new session if this one has used the id. */
    public void renewSessionIfSpent(Id id) {
        if (session().hasSpent(id)) {
            client.open(client.plainOpening());
        }
    }

    /** Sends a request and closes the server's input at once. Returns it if the server exited without answering. */
    public Optional<Exchange> askAndEndInput(Question question) {
        client.settle();
        Exchange request = send(request(question, plainId()));
        Connection connection = opened().connection();
        connection.closeInput();
        boolean dropped = !connection.await(request, BUDGET) && !connection.isAlive();
        connection.stop();
        return Optional.of(request).filter(lost -> dropped);
    }

    /** Returns the request of an opening that is changed in this way. The session may end. */
    public Exchange openAgain(UnaryOperator<Opening> change) {
        return client.openAgain(change.apply(client.plainOpening()));
    }

    /** What came of falling back from an opening {@code server/discover}; empty if the server accepts that. */
    public Optional<OtherClients.EraProbe> fallBackFromDiscover() {
        return client.scout().otherClients().fallback(client::leaveSession);
    }

    /** A first message that followed a byte-order mark. The session may end. */
    public Exchange openWithByteOrderMark() {
        return client.scout().otherClients().markedMessage(client::leaveSession);
    }

    /** Ends the session. Returns the {@code initialize} of an older client, if the server read it. */
    public Optional<Exchange> openAsOlderClient() {
        client.settle();
        return client.scout().otherClients().olderOpening(opened(), client::leaveSession);
    }

    /** How a server of the stateless era alone refused {@code initialize}, if it was sent one. */
    public Optional<Exchange> refusedInitialize() {
        return client.scout().refusedInitialize();
    }

    public Exchange send(Frame frame) {
        return send(List.of(frame), Delivery.ONE_WRITE).get(0);
    }

    public List<Exchange> send(List<Frame> frames, Delivery delivery) {
        return session().connection().send(frames, delivery);
    }

    /** Sends a well-formed message that no correct client sends, so that a crash or a hang after it only warns. */
    public Exchange sendForbidden(Frame frame) {
        return session().connection().sendForbidden(frame);
    }

    public Frame request(Question question, Id id) {
        return Frame.of(session().request(question, id));
    }

    /**
     * Waits for replies, but not for a timeout: when patience runs out and a fence shows the server alive, the check
     * goes on without them.
     *
     * @param blame what a hang or a crash counts against, as in "string ids"
     */
    public void await(List<Exchange> requests, Duration patience, String blame) {
        client.awaitOrLeave(opened(), requests, patience, blame);
    }

    /** Waits for a slow call. Only one that the user named may be silent for much longer than the timeout. */
    public boolean awaitSlow(Exchange request) {
        boolean named = survey().tools().hasNamedSlow();
        return client.awaitFully(
                opened(),
                request,
                named ? limits().deadline() : limits().timeout().plus(ToolBudget.PER_CALL));
    }

    /** Waits this long at most, and draws no conclusion. */
    public boolean awaitBriefly(List<Exchange> requests, Duration most) {
        opened().connection().waitUntil(() -> requests.stream().allMatch(Exchange::isAnswered), most);
        return requests.stream().allMatch(Exchange::isAnswered);
    }

    public void cancel(Exchange request) {
        opened().cancel(request);
    }

    /** Proves that the server has read all that came before. Returns the fence, which the caller judges. */
    public Exchange fence(String blame, boolean afterOddInput) {
        Session session = opened();
        Exchange fence = client.fence(session, afterOddInput);
        if (!reported) {
            fence.release();
        }
        if (!fence.isAnswered()) {
            client.abandon(session, blame, fence);
        }
        return fence;
    }

    /** Whether the session of the last request still works. */
    public boolean isServing() {
        return opened().connection().isOpen();
    }

    /** Takes over the judgement of this exchange's fate from the rule for missing replies. */
    public void expect(Exchange exchange, Function<Exchange, Optional<Finding>> judge) {
        claim(exchange);
        afterwards(() -> judge.apply(exchange).ifPresent(tally::add));
    }

    /** The same, for a check that judges it in a way of its own. */
    public void claim(Exchange exchange) {
        if (reported) {
            exchange.claim();
        }
    }

    /** These notifications draw no reply, however late, and the server goes on serving. */
    public void expectSilence(List<Exchange> notifications) {
        opened().listenForLateReplies();
        expectSilenceBriefly(notifications);
    }

    /** The same with only a quiet window, where a longer one would hold up the run and other checks have had one. */
    public void expectSilenceBriefly(List<Exchange> notifications) {
        notifications.forEach(notification -> expect(notification, Faults::answeredNotification));
        listenBriefly();
        Exchange last = notifications.get(notifications.size() - 1);
        expect(
                fence(last.isSilenceTolerable() ? FORBIDDEN_NOTIFICATIONS : "notifications", false),
                fence -> Faults.stoppedAfter(last, fence, "this notification"));
    }

    public void notifyAndExpectSilence(String method, ObjectNode params) {
        require("notifications");
        expectSilence(List.of(send(session().notification(method, params))));
    }

    /** Runs when the current connection has ended. */
    public void afterwards(Runnable judgement) {
        opened().connection().afterwards(judgement);
    }

    /** Keeps the connection open for a quiet window, which checks share. */
    public void listenBriefly() {
        opened().listenFor(quietWindow());
    }

    /** Long enough for what the server would write along with the reply to a fence. */
    public Duration quietWindow() {
        return client.quietWindow();
    }

    /** Gives the refusal of this input longer than a quiet window, if the server turns out to refuse any. */
    public void hopeForRefusal(Exchange input) {
        opened().hopeForReplies("refusals", List.of(input));
    }

    public void pauseReading(Duration pause) {
        session().connection().transport().pauseReading(pause);
    }

    /** Closes the input of an idle server. Returns how long the kit waited in vain for it to exit. */
    public Optional<Duration> endInput() {
        client.settle();
        if (session().connection().isBusy()) {
            client.endSession();
        }
        Connection connection = session().connection();
        Duration grace = client.connector().exitGrace();
        boolean exited = connection.endInput(grace);
        connection.stop();
        return exited ? Optional.empty() : Optional.of(grace);
    }

    /** The current session, for requests whose HTTP headers the check chooses. */
    public HttpProbe http() {
        return new HttpProbe(client, session().connection(), tally);
    }

    /** A client that has opened no session. No rule judges what it gets, so it may speak another revision. */
    public HttpProbe stranger() {
        session();
        return new HttpProbe(client, client.connector().openBeside(), tally);
    }

    /** Opens a session beside the current one, over HTTP. The check ends if the server does not accept it. */
    public Peer anotherClient() {
        return anotherClient(frame -> {});
    }

    /** The same, with a watcher that sees every frame which this client gets. */
    public Peer anotherClient(Consumer<Frame> watcher) {
        session();
        Session other = client.openBeside(watcher);
        if (!other.isUsable() || other.revision() != revision()) {
            other.handshake().claim();
            other.end();
            Finding refused = Finding.warn(
                            "The server did not open a session for a second client while the first was connected. Give each client a session, and a transport, of its own.",
                            Exhibits.of(other.handshake()))
                    .telling("http/one-client");
            report(
                    other.threwOnOpening()
                            ? refused.asFailureOf("lifecycle.initialize-answer", "discover.implemented")
                            : refused);
            throw Halt.sameFault("The server did not open a session for a second client.");
        }
        return new Peer(client, other, tally);
    }

    /** What several checks need to know, found out once in a revision. */
    public <T> T once(Class<T> type, Supplier<T> find) {
        return client.once(type, find);
    }

    public void fail(String cause, HttpExchange first, HttpExchange... more) {
        report(Finding.fail(cause, Exhibits.of(first, more)));
    }

    public void warn(String cause, HttpExchange first, HttpExchange... more) {
        report(Finding.warn(cause, Exhibits.of(first, more)));
    }

    public void report(Finding finding) {
        tally.add(finding);
    }

    public void fail(String cause, Exchange... evidence) {
        report(Finding.fail(cause, Exhibits.of(evidence)));
    }

    public void warn(String cause, Exchange... evidence) {
        report(Finding.warn(cause, Exhibits.of(evidence)));
    }

    /** Notes that a part of the check did not run, while the rest goes on. */
    public void leaveOut(Halt halt) {
        tally.skipped(halt.skip());
        halt.obstacle().ifPresent(client.obstacles()::add);
    }

    /** Adds to the text of a pass. */
    public void note(String note) {
        tally.note(note);
    }
}
