package dev.mcpconformance.internal.probe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A connection and how it was opened. */
public final class Session {
    private static final int FIRST_PLAIN_ID = 1000;

    /** Gaps keep an id that comes back off by one from matching another request. */
    private static final int PLAIN_ID_STEP = 3;

    private final Connector connector;
    private final Connection connection;
    private final Opening opening;
    private final Exchange handshake;
    private final Set<Id> spentIds = new HashSet<>();
    private final List<Exchange> overdue = new ArrayList<>();
    private final Map<String, List<Exchange>> doubtful = new HashMap<>();
    private @Nullable Exchange initialized;
    private @Nullable Exchange earlyRequest;
    private int nextPlainId = FIRST_PLAIN_ID;
    private int nextProgressToken = 1;
    private long listenUntil = System.nanoTime();

    private boolean listensForLateReplies;

    Session(Connector connector, Opening opening) {
        this(connector, opening, Delivery.ONE_WRITE);
    }

    Session(Connector connector, Opening opening, Delivery delivery) {
        this(connector, connector.open(), opening, delivery);
    }

    Session(Connector connector, Connection connection, Opening opening, Delivery delivery) {
        this(
                connector,
                connection,
                opening,
                connection.send(List.of(opening.frame()), delivery).get(0));
    }

    /** One whose opening no rule judges. */
    static Session onTrial(Connector connector, Connection connection, Opening opening) {
        return new Session(connector, connection, opening, connection.sendOnTrial(opening.frame()));
    }

    private Session(Connector connector, Connection connection, Opening opening, Exchange handshake) {
        this.connector = connector;
        this.connection = connection;
        this.opening = opening;
        this.handshake = handshake;
        spentIds.add(opening.id());
    }

    /** Waits for the reply to the opening request, and completes the handshake if the server accepted it. */
    boolean awaitOpening(Duration wait) {
        if (!connection.await(handshake, wait)) {
            return false;
        }
        connector.noteStartup(handshake.latency());
        if (isAccepted() && opening.revision().era() == Era.HANDSHAKE && initialized == null) {
            if (opening.eager()) {
                sendEarlyRequest();
            }
            initialized = notify("notifications/initialized", Json.object());
        }
        return true;
    }

    /** The same, and silence then counts against the server. */
    void insistOnOpening(Duration wait) {
        awaitOpening(wait);
        giveUp(List.of(handshake));
    }

    /**
     * Opens again on this connection, to save a start. A server may do anything with that, so the request is returned
     * only if it was accepted, with its id, in the version that it offers.
     */
    Optional<Exchange> repeat(Opening again) {
        if (connector.transport() != TransportKind.STDIO
                || connector.changesIds()
                || !isAccepted()
                || !connection.takesTrials()
                || !spentIds.add(again.id())) {
            return Optional.empty();
        }
        connection.spoil();
        Session trial = onTrial(connector, connection, again.withCapabilities(opening.capabilities()));
        connection.waitUntil(trial.handshake::isAnswered, Limits.QUIET);
        return Optional.of(trial).filter(Session::hasItsOffer).map(Session::handshake);
    }

    boolean answersOnTrial(Question question, Id id, Duration wait) {
        Exchange trial = connection.sendOnTrial(Frame.of(request(question, id)));
        connection.waitUntil(trial::isAnswered, wait);
        return trial.isAnswered();
    }

    /** Whether the server accepted the very version that was offered. */
    boolean hasItsOffer() {
        return isAccepted()
                && (opening.revision().era() == Era.STATELESS
                        || handshake.result().path("protocolVersion").asText().equals(opening.version()));
    }

    /** A server may hold the request until the handshake ends, so the wait is short. */
    private void sendEarlyRequest() {
        Question question = capabilities().has("logging")
                ? Question.of("logging/setLevel", Json.object().put("level", "debug"))
                : Question.of(capabilities().has("tools") ? "tools/list" : "ping");
        Exchange request = send(question, plainId(opening.id() instanceof Id.Text));
        request.claim();
        connection.await(request, Limits.QUIET);
        earlyRequest = request;
    }

    /** What an eager opening sent before it completed the handshake. */
    public Optional<Exchange> earlyRequest() {
        return Optional.ofNullable(earlyRequest);
    }

    public boolean isAccepted() {
        JsonNode result = handshake.result();
        if (!result.isObject() || handshake.reply().filter(Message::isError).isPresent()) {
            return false;
        }
        if (opening.revision().era() == Era.HANDSHAKE) {
            return true;
        }
        // An older server may answer any method with an empty result, or with that of initialize.
        JsonNode versions = result.path("supportedVersions");
        return versions.isArray()
                ? Json.elements(versions)
                        .anyMatch(version ->
                                version.asText().equals(opening.revision().date()))
                : (result.has("resultType") || result.has("capabilities")) && !result.has("protocolVersion");
    }

    /** Accepted, by a server that is still there. */
    public boolean isUsable() {
        return isAccepted() && connection.isOpen();
    }

    /** What the server agreed to, or what was offered if its answer names no revision of this era. */
    public Revision revision() {
        return Revision.of(handshake.result().path("protocolVersion").asText())
                .filter(agreed -> agreed.era() == opening.revision().era())
                .orElse(opening.revision());
    }

    public Opening opening() {
        return opening;
    }

    public Exchange handshake() {
        return handshake;
    }

    /** The notification that completed the handshake, in the era that has one. */
    public Optional<Exchange> initialized() {
        return Optional.ofNullable(initialized);
    }

    public JsonNode capabilities() {
        return handshake.result().path("capabilities");
    }

    public JsonNode serverInfo() {
        JsonNode result = handshake.result();
        return result.has("serverInfo")
                ? result.path("serverInfo")
                : result.path("_meta").path(MetaKey.SERVER_INFO);
    }

    public Connection connection() {
        return connection;
    }

    /** A client may not use an id twice in a session. */
    public boolean hasSpent(Id id) {
        return spentIds.contains(id);
    }

    /** An unspent id of the plainest kind. */
    public Id plainId(boolean asString) {
        Id id;
        do {
            nextPlainId += PLAIN_ID_STEP;
            id = numbered(nextPlainId, asString);
        } while (hasSpent(id));
        return id;
    }

    static Id numbered(int number, boolean asString) {
        return asString ? Id.of("r" + number) : Id.of(number);
    }

    /** Tool calls ask for progress, which gives the rules notifications to judge and shows that a slow call is alive. */
    public ObjectNode request(Question question, Id id) {
        spentIds.add(id);
        boolean wantsToken =
                question.isToolCall() && !question.params().path("_meta").has("progressToken");
        return opening.request(
                wantsToken ? question.withMeta("progressToken", IntNode.valueOf(nextProgressToken++)) : question, id);
    }

    public Frame notification(String method, ObjectNode params) {
        return Frame.of(Opening.message(Id.ABSENT, method, params));
    }

    Exchange send(Question question, Id id) {
        return connection.send(Frame.of(request(question, id)));
    }

    Exchange notify(String method, ObjectNode params) {
        return connection.send(notification(method, params));
    }

    /** The server may work on regardless, so it is no longer expected to exit at the end of input. */
    void cancel(Exchange request) {
        ObjectNode params = Json.object();
        params.set("requestId", request.id().json());
        notify("notifications/cancelled", params);
        connection.markBusy();
    }

    /** Goes on without these replies. All overdue requests share one timeout, in {@link #settle}. */
    void leaveOverdue(List<Exchange> requests) {
        requests.stream().filter(request -> !request.isAnswered()).forEach(overdue::add);
    }

    /** Notes input that a server may leave unanswered. It is waited for only if the server answers others of its kind. */
    void hopeForReplies(String kind, List<Exchange> inputs) {
        doubtful.computeIfAbsent(kind, first -> new ArrayList<>()).addAll(inputs);
    }

    /** Keeps the connection open for a silence window, in which other checks run. */
    void listenForLateReplies() {
        listensForLateReplies = true;
        listenFor(connector.silenceWindow());
    }

    /** Keeps the connection open for at least this long, so that a late reply is seen. */
    void listenFor(Duration time) {
        listenUntil = Math.max(listenUntil, System.nanoTime() + time.toNanos());
    }

    boolean awaitsValidInput() {
        return listensForLateReplies
                || overdue.stream().anyMatch(request -> !request.isAnswered() && !request.isSilenceTolerable());
    }

    /** Ends the server at once, and gives every exchange its fate. */
    public void end() {
        connection.close();
    }

    /** Waits for what is overdue. Silence that could at most warn gets only the short wait. */
    void settle(Duration shortWait) {
        if (!connection.isOpen()) {
            overdue.clear();
            return;
        }
        List<Exchange> late = List.copyOf(overdue);
        overdue.clear();
        noteStragglers(late);
        boolean tolerable = late.stream().allMatch(request -> request.isAnswered() || request.isSilenceTolerable());
        connection.await(late, tolerable ? connector.stragglerWait() : connector.overdueWait());
        giveUp(late);
        noteStragglers(late);
        doubtful.values().forEach(inputs -> awaitTheRest(inputs, shortWait));
        doubtful.clear();
        listensForLateReplies = false;
        connection.waitUntil(() -> !connection.canReceive(), Duration.ofNanos(listenUntil - System.nanoTime()));
    }

    private void noteStragglers(List<Exchange> late) {
        late.stream()
                .filter(request -> !request.isOdd() && !request.method().equals("tools/call"))
                .forEach(request -> connector.noteStraggler(request.latency()));
    }

    private void awaitTheRest(List<Exchange> inputs, Duration wait) {
        if (inputs.stream().anyMatch(Exchange::isAnswered)) {
            Duration spent =
                    Durations.since(inputs.get(inputs.size() - 1).sent().nanos());
            connection.waitUntil(
                    () -> inputs.stream().allMatch(input -> input.isAnswered() || input.isCutOff()), wait.minus(spent));
        }
    }

    static void giveUp(List<Exchange> requests) {
        requests.stream()
                .filter(request -> !request.isAnswered())
                .forEach(
                        request -> request.giveUp(Durations.since(request.sent().nanos())));
    }

    /** Status 500 is a fault, where any other refusal may be a policy. */
    boolean threwOnOpening() {
        return handshake.http().filter(http -> http.status() == 500).isPresent();
    }

    /** The opening request and what came of it, with whatever else the server wrote. */
    public List<Evidence> openingExhibits() {
        List<Evidence> lines = Exhibits.of(handshake);
        if (!handshake.isAnswered() && !handshake.isCutOff()) {
            connection
                    .firstFrames()
                    .forEach(frame -> lines.add(
                            Evidence.of(frame.carrier().isPresent() ? "received" : "stdout", frame.excerpt())));
        }
        return Exhibits.join(
                lines,
                Exhibits.stderr(connection.ending().map(Event.Ended::stderr).orElse("")));
    }
}
