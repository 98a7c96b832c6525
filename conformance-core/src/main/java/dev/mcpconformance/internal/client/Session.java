package dev.mcpconformance.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.rules.Judge;
import dev.mcpconformance.internal.spec.ClientMethod;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.transport.http.Requests;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Label;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One connection, and how it was opened. It writes requests as its revision has them, and enters all in its journal. */
public final class Session {
    private static final int FIRST_PLAIN_ID = 1000;

    /** Gaps keep an id that comes back off by one from matching another request. */
    private static final int PLAIN_ID_STEP = 3;

    private final Connector connector;
    private final Connection connection;
    private final Opening opening;
    private final String check;
    private final Map<Journal.Role, Exchange> ofOpening = new EnumMap<>(Journal.Role.class);
    private final Set<Id> usedIds = new HashSet<>();
    private final List<Exchange> overdue = new ArrayList<>();
    private final List<Exchange> invalid = new ArrayList<>();
    private int plainIds = FIRST_PLAIN_ID;
    private int progressTokens;
    private long listenUntil;

    /** Nothing is sent before {@link Handshake} does it. */
    Session(Connector connector, Connection connection, Opening opening, String check) {
        this.connector = connector;
        this.connection = connection;
        this.opening = opening;
        this.check = check;
        this.listenUntil = connector.clock().nanos();
    }

    public Opening opening() {
        return opening;
    }

    /** The check that it was opened for. */
    public String check() {
        return check;
    }

    /** The opening request. */
    public Exchange handshake() {
        return sent(Journal.Role.OPENING).or(() -> sent(Journal.Role.DISCOVER)).orElseThrow();
    }

    /** What was sent in this role as the session opened. */
    public Optional<Exchange> sent(Journal.Role role) {
        return Optional.ofNullable(ofOpening.get(role));
    }

    public boolean isAccepted() {
        return !acceptedDiscover() && Handshake.isAccepted(handshake(), opening.revision());
    }

    /** Whether the server took a {@code server/discover} that went before {@code initialize}. */
    public boolean acceptedDiscover() {
        return sent(Journal.Role.DISCOVER)
                .filter(discover -> Handshake.isAccepted(discover, Era.STATELESS.newest()))
                .isPresent();
    }

    /** Accepted, by a server that is still there. */
    public boolean isUsable() {
        return isAccepted() && connection.isOpen();
    }

    /** What the server agreed to, or what was offered if its answer names no revision of this era. */
    public Revision revision() {
        return Revision.of(handshake().result().path("protocolVersion").asText())
                .filter(agreed -> agreed.era() == opening.revision().era())
                .orElse(opening.revision());
    }

    public JsonNode capabilities() {
        return handshake().result().path("capabilities");
    }

    public JsonNode serverInfo() {
        JsonNode result = handshake().result();
        return result.has("serverInfo")
                ? result.path("serverInfo")
                : result.path("_meta").path(MetaKey.SERVER_INFO);
    }

    /** An unused id of the plainest kind. */
    public Id nextId() {
        return nextId(connector.takesOnlyStrings());
    }

    public Id nextId(boolean asString) {
        Id id;
        do {
            plainIds += PLAIN_ID_STEP;
            id = numbered(plainIds, asString);
        } while (hasUsed(id));
        return id;
    }

    static Id numbered(int number, boolean asString) {
        return asString ? Id.of("r" + number) : Id.of(number);
    }

    public boolean hasUsed(Id id) {
        return usedIds.contains(id);
    }

    /** Keeps the plain ids clear of those that a script will use. */
    public void reserve(Stream<Id> ids) {
        ids.map(id -> id.json().asText().replaceFirst("^r", ""))
                .filter(digits -> digits.matches("\\d{4,5}"))
                .forEach(digits -> plainIds = Math.max(plainIds, Integer.parseInt(digits)));
    }

    /** Tool calls ask for progress, which gives the rules notifications to judge and shows that a slow call is alive. */
    public ObjectNode request(Question question, Id id) {
        boolean wantsToken =
                question.isToolCall() && !question.params().path("_meta").has("progressToken");
        return opening.request(
                wantsToken ? question.withMeta("progressToken", IntNode.valueOf(++progressTokens)) : question, id);
    }

    Exchange send(Input input, Journal.Role role) {
        Exchange sent = input.headers().isPresent()
                ? sendOverHttp(input).asker().orElseThrow()
                : send(List.of(input), role).get(0);
        if (role.isOfTheOpening()) {
            ofOpening.put(role, sent);
        }
        return sent;
    }

    /** They go out together, in the way that the first is delivered. */
    List<Exchange> send(List<Input> inputs, Journal.Role role) {
        if (inputs.get(0).pausesReading()) {
            connection.transport().pauseReading(Waits.MOMENT.multipliedBy(2));
        }
        List<Exchange> sent = connection.send(
                inputs.stream().map(this::write).toList(), inputs.get(0).delivery());
        int write = journal().nextWrite();
        for (int at = 0; at < sent.size(); at++) {
            Exchange exchange = sent.get(at);
            journal()
                    .add(
                            inputs.get(at),
                            role,
                            exchange.sent(),
                            write,
                            exchange.sent().nanos());
            if (exchange.kind() == Exchange.Kind.INVALID) {
                invalid.add(exchange);
            }
        }
        return sent;
    }

    /** Sends a request that continues a call: its next round, or one about its task. It is not waited for. */
    Exchange followUp(Exchange call, Question question) {
        Input origin = journal().find(call.sent()).orElseThrow().input();
        Frame frame = write(origin.sentAs(Frame.of(request(question, nextId()))));
        Exchange sent = connection.send(List.of(frame), Delivery.ONE_WRITE).get(0);
        journal().addFollowUp(call.sent(), sent.sent());
        return sent;
    }

    /** The next such request of the server gets this result. */
    public void answerNext(ClientMethod kind, JsonNode result) {
        connection.responder().answerNext(kind, result);
    }

    private Frame write(Input input) {
        Frame frame = input.frameFor(this);
        Id id = Id.from(frame.json().path("id"));
        boolean isReuse = id.isValid() && !usedIds.add(id) && opening.revision().era() == Era.HANDSHAKE;
        Intent intent = input.intent();
        if (isReuse && (intent == Intent.VALID || intent == Intent.MAY_BE_REFUSED)) {
            intent = Intent.SHORTCUT;
        } else if (intent == Intent.VALID && frame.size() > Exchange.ORDINARY_SIZE) {
            intent = Intent.MAY_BE_REFUSED;
        }
        return input.isLabelled() ? frame.labelled(new Label(input.check(), intent)) : frame;
    }

    HttpExchange sendOverHttp(Input input) {
        Connection via = input.isFromStranger() ? connector.openBeside() : connection;
        Requests requests = via.overHttp().orElseThrow().requests();
        HttpRequest request = input.onTrial(input.bodiless()
                .map(make -> make.apply(requests))
                .orElseGet(() -> requests.post(write(input).at(connector.clock().nanos()))));
        journal()
                .add(
                        input,
                        Journal.Role.STEP,
                        request,
                        journal().nextWrite(),
                        connector.clock().nanos());
        if (input.isFromStranger()) {
            connection.alsoPump(via);
        }
        return via.send(request);
    }

    /** The server may work on regardless, so it is no longer expected to exit at the end of input. */
    public Input cancellationOf(Exchange request) {
        if (!request.isAnswered()) {
            connection.markBusy();
        }
        ObjectNode params = Json.object();
        params.set("requestId", request.id().json());
        params.put("reason", "No longer needed");
        return Input.notification("notifications/cancelled", params)
                .having(Trait.of("the cancellation of a request").under("cancel.race"));
    }

    /** Takes in frames until the condition holds, the server ends or the time is up. Returns whether it holds. */
    public boolean waitUntil(BooleanSupplier condition, Duration most) {
        connection.waitUntil(condition, most);
        return condition.getAsBoolean();
    }

    /** Takes in frames for this long. */
    public void idle(Duration time) {
        connection.idle(time);
    }

    /** How long ago this was sent. */
    public Duration since(Exchange exchange) {
        return connector.clock().since(exchange.sent().nanos());
    }

    /** Whether the request has a reply, or what may be one, or can get none. */
    public boolean isOver(Exchange request) {
        return connection.isOver(request);
    }

    /** Returns a list that takes in the first few such frames that arrive from now on. */
    public List<Frame> overhear(Predicate<Frame> which) {
        return connection.overhear(which);
    }

    public List<Frame> firstFrames() {
        return connection.firstFrames();
    }

    /** What a correct client would put in its HTTP requests. */
    public Requests http() {
        return connection.overHttp().orElseThrow().requests();
    }

    /** The GET for the session's own stream, once it has been served or refused. There is none on other transports, or in 2026-07-28. */
    public Optional<HttpExchange> awaitGetStream(Duration most) {
        if (transport() == TransportKind.HTTP && revision().era() == Era.HANDSHAKE) {
            connection.waitUntil(() -> connection.getStream().isPresent(), most);
        }
        return connection.getStream();
    }

    /** Closes the socket of one response, as a network does that fails. */
    public void drop(HttpExchange http) {
        connection.overHttp().orElseThrow().drop(http.request());
        connection.waitUntil(http::isOver, connector.waits().brief());
    }

    /** Closes every socket in mid-call, as a client does that crashes. */
    public void drop() {
        connection.overHttp().orElseThrow().drop();
    }

    /** Whether the server may be at work on a call that nobody waits for. */
    public boolean isBusy() {
        return connection.isBusy();
    }

    /** Closes the server's input, and waits until there is enough to judge. Returns whether the server exited by itself in that time. */
    public boolean endInput(BooleanSupplier enough, Duration most) {
        connection.closeInput();
        connection.waitUntil(enough, most);
        boolean exited = !connection.isAlive();
        if (!exited && !enough.getAsBoolean()) {
            connection.markBusy();
            connector.waits().noteLingering();
        }
        connection.stop();
        return exited;
    }

    /** These count as lost if they still have no reply when the session ends. */
    void leaveOverdue(List<Exchange> requests) {
        overdue.addAll(requests);
    }

    /** Keeps the connection open for at least this long, so that a late reply is seen. */
    public void listenFor(Duration time) {
        listenUntil = Math.max(listenUntil, connector.clock().nanos() + time.toNanos());
    }

    /** Takes back all that {@link #listenFor} asked for. */
    public void listenNoLonger() {
        listenUntil = connector.clock().nanos();
    }

    /** Waits for the replies that may still come. Invalid input gets a while only if the server refuses some of it. */
    public void settle() {
        if (connection.isOpen()) {
            if (invalid.stream().anyMatch(Exchange::isAnswered)) {
                invalid.forEach(input -> connection.waitUntil(
                        () -> connection.isOver(input),
                        Waits.SETTLING
                                .plus(connector.waits().usualLatency().multipliedBy(3))
                                .minus(connector.clock().since(input.sent().nanos()))));
            }
            connection.waitUntil(
                    () -> !connection.canReceive(),
                    Duration.ofNanos(listenUntil - connector.clock().nanos()));
            connection.giveUp(overdue);
        }
        overdue.clear();
        invalid.clear();
    }

    /** Ends the server at once, and gives every exchange its fate. */
    public void end() {
        connection.close();
    }

    /** Runs once the connection has ended and every exchange has its fate. */
    public void afterwards(Runnable judgement) {
        connection.afterwards(judgement);
    }

    public Journal journal() {
        return connection.journal();
    }

    /** What the rules have seen. */
    public Judge judge() {
        return connection.judge();
    }

    /** Whether the server has sent anything like a JSON-RPC message. */
    public boolean sawMessage() {
        return connection.sawMessage();
    }

    public TransportKind transport() {
        return connector.transport();
    }

    Connection connection() {
        return connection;
    }

    /** Status 500 is a fault, where any other refusal may be a policy. */
    public boolean threwOnOpening() {
        return handshake().http().filter(http -> http.status() == 500).isPresent();
    }

    /** The opening request and what came of it, with whatever else the server wrote. */
    public List<Evidence> openingExhibits() {
        List<Evidence> lines = Exhibits.of(handshake());
        if (!handshake().isAnswered() && !handshake().isCutOff()) {
            firstFrames()
                    .forEach(frame -> lines.add(
                            Evidence.of(frame.carrier().isPresent() ? "received" : "stdout", frame.excerpt())));
        }
        return Exhibits.join(lines, stderr());
    }

    /** The end of the server's error stream, once it has ended. */
    public List<Evidence> stderr() {
        return Exhibits.stderr(connection.ending().map(Event.Ended::stderr).orElse(""));
    }
}
