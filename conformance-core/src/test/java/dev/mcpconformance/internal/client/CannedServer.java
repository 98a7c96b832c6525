package dev.mcpconformance.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.transport.Inbox;
import dev.mcpconformance.internal.transport.Transport;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;

/** A server and a clock in one. Time passes only while the client waits, and at no cost. */
final class CannedServer implements Clock, Transport {
    /** When and how a request is answered. */
    record Reply(Duration after, String outcome) {
        static final Reply AT_ONCE = new Reply(Duration.ofMillis(1), "\"result\":{}");
        static final Reply REFUSAL = new Reply(Duration.ofMillis(1), "\"error\":{\"code\":429,\"message\":\"No\"}");
        static final Reply NEVER = new Reply(Duration.ofDays(1), "");
    }

    private record Due(long nanos, String message) {}

    final List<JsonNode> received = new ArrayList<>();
    Function<JsonNode, Reply> replies = request -> Reply.AT_ONCE;

    private final Queue<Due> due = new PriorityQueue<>(Comparator.comparingLong(Due::nanos));
    private long now;

    /** A client with the default limits, whose session is open and has had an answer to ping. */
    Client client() {
        Connector connector =
                new Connector(inbox -> this, new Settings.Builder().build().limits(), this, () -> new Observer() {});

        Scout scout = new Scout(connector);
        Client client = new Client(connector, scout, scout.greet(Era.HANDSHAKE.newest()));
        client.ask(Input.of(Question.of("ping")));
        received.clear();
        return client;
    }

    void sendAfter(Duration time, String message) {
        due.add(new Due(now + time.toNanos(), message));
    }

    @Override
    public void send(List<Frame> frames, Delivery delivery) {
        for (JsonNode message : frames.stream().map(Frame::json).toList()) {
            received.add(message);
            if (message.has("id")) {
                Reply reply = message.path("method").asText().equals("initialize")
                        ? new Reply(
                                Duration.ofMillis(1),
                                "\"result\":{\"protocolVersion\":" + message.at("/params/protocolVersion") + "}")
                        : replies.apply(message);
                sendAfter(
                        reply.after(),
                        "{\"jsonrpc\":\"2.0\",\"id\":" + message.path("id") + "," + reply.outcome() + "}");
            }
        }
    }

    @Override
    public long nanos() {
        return now;
    }

    @Override
    public Event poll(Inbox inbox, Duration most) {
        if (due.isEmpty() || due.peek().nanos() > now + most.toNanos()) {
            now += most.toNanos();
            return null;
        }
        now = Math.max(now, due.peek().nanos());
        return new Event.Received(Frame.of(due.remove().message()).at(now));
    }

    @Override
    public void pauseReading(Duration pause) {}

    @Override
    public boolean holdsUnterminatedMessage() {
        return false;
    }

    @Override
    public String stderr() {
        return "";
    }

    @Override
    public void endInput() {}

    @Override
    public void close() {}
}
