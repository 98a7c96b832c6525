package dev.mcpconformance.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcpconformance.internal.diagnosis.Places;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import dev.mcpconformance.internal.wire.Outgoing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that one session has sent, in order, and why. Scripts are cut from it. It holds no reply. */
public final class Journal implements Observer {
    /** What a frame is for. */
    public enum Role {
        /** Before the opening request, a message that follows a byte-order mark. */
        MARKED,
        /** Before the opening request, {@code server/discover}. */
        DISCOVER,
        OPENING,
        EARLY_REQUEST,
        INITIALIZED,
        STEP,
        /** A plain request that shows whether the server still serves. */
        FENCE;

        public boolean isOfTheOpening() {
            return compareTo(STEP) < 0;
        }
    }

    /** One thing that was sent. */
    public static final class Entry {
        private final Input input;
        private final Role role;
        private final Optional<Frame> frame;
        private final int write;
        private final long nanos;
        private Optional<HttpRequest> request = Optional.empty();
        private boolean awaited;
        private boolean answered;
        private Entry origin = this;
        private List<Entry> followUps = List.of();

        private Entry(Input input, Role role, Optional<Frame> frame, int write, long nanos) {
            this.input = input;
            this.role = role;
            this.frame = frame;
            this.write = write;
            this.nanos = nanos;
        }

        public Input input() {
            return input;
        }

        public Role role() {
            return role;
        }

        /** Empty for an HTTP request with no body. */
        public Optional<Frame> frame() {
            return frame;
        }

        public JsonNode json() {
            return frame.map(Frame::json).orElse(MissingNode.getInstance());
        }

        public Id id() {
            return Id.from(json().path("id"));
        }

        /** What sets it apart from a plain request, other than the company that it is in. */
        public Optional<Trait> ownTrait() {
            return input.trait().filter(trait -> !trait.isOfCompany());
        }

        /** Where a fault that it draws shows. */
        public String place() {
            return frame.map(Places::of).orElse("");
        }

        /** The HTTP request that carried it, once that has ended. */
        public Optional<HttpRequest> request() {
            return request;
        }

        /** Entries with the same number went out together. */
        public int write() {
            return write;
        }

        public long nanos() {
            return nanos;
        }

        /** Whether the client waited for its outcome before it sent more. */
        public boolean wasAwaited() {
            return awaited;
        }

        public boolean isRequest() {
            return id().isValid() && json().has("method") && input.headers().isEmpty();
        }

        /** For a call of several requests, whether the latest was. */
        public boolean wasAnswered() {
            return answered;
        }

        /** What was sent to continue it: answers, later rounds, and requests about its task. A script leaves those to the client. */
        public List<Entry> followUps() {
            return followUps;
        }
    }

    private static final int MOST_FOLLOW_UPS_SHOWN = 16;

    private final List<Entry> entries = new ArrayList<>();
    private final IdentityHashMap<Outgoing, Entry> bySent = new IdentityHashMap<>();
    private @Nullable HttpRequest stream;
    private int writes;

    int nextWrite() {
        return ++writes;
    }

    void add(Input input, Role role, Outgoing sent, int write, long nanos) {
        Optional<Frame> frame = sent instanceof HttpRequest request ? request.body() : Optional.of((Frame) sent);
        Entry entry = new Entry(input, role, frame, write, nanos);
        entries.add(entry);
        bySent.put(frame.isPresent() ? frame.get() : sent, entry);
        if (sent instanceof HttpRequest request) {
            entry.request = Optional.of(request);
        }
    }

    /** From now on, {@link #find} takes this frame for the entry that it continues. */
    void addFollowUp(Outgoing earlier, Frame frame) {
        find(earlier).ifPresent(origin -> {
            Entry followUp = new Entry(origin.input, origin.role, Optional.of(frame), origin.write, frame.nanos());
            followUp.origin = origin;
            bySent.put(frame, followUp);
            origin.answered &= !followUp.isRequest();
            if (origin.followUps.size() < MOST_FOLLOW_UPS_SHOWN) {
                origin.followUps = Stream.concat(origin.followUps.stream(), Stream.of(followUp))
                        .toList();
            }
        });
    }

    void noteAwaited(Outgoing sent) {
        find(sent).ifPresent(entry -> entry.awaited = true);
    }

    @Override
    public void paired(Exchange exchange, Message reply) {
        find(exchange.sent()).ifPresent(entry -> entry.answered = true);
    }

    @Override
    public void finished(HttpExchange http) {
        own(http.request()).ifPresent(entry -> entry.request = Optional.of(http.request()));
        if (http.is(HttpRequest.Purpose.LEGACY_STREAM)) {
            stream = http.request();
        }
    }

    public Optional<Entry> find(Outgoing sent) {
        return own(sent).map(entry -> entry.origin);
    }

    private Optional<Entry> own(Outgoing sent) {
        return Optional.ofNullable(bySent.get(
                sent instanceof HttpRequest request && request.body().isPresent()
                        ? request.body().get()
                        : sent));
    }

    public List<Entry> entries() {
        return Collections.unmodifiableList(entries);
    }

    /** The GET that opened the connection, on HTTP+SSE. */
    public Optional<HttpRequest> stream() {
        return Optional.ofNullable(stream);
    }
}
