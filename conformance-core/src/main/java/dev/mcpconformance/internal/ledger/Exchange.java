package dev.mcpconformance.internal.ledger;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One thing that the client sent, and what came of it. */
public final class Exchange {
    /** A valid request up to this size must be served. */
    public static final int ORDINARY_SIZE = 32 << 10;

    /** What the client sent. */
    public enum Kind {
        REQUEST,
        NOTIFICATION,
        /** The answer to a request of the server. */
        RESPONSE,
        /** A response to a request that the server never made. */
        STRAY_RESPONSE,
        INVALID,
        /** A request that only the check which sent it judges, such as one whose HTTP headers it chose. */
        TRIAL
    }

    private final Frame sent;
    private final Kind kind;
    private final Id id;
    private final Likeness likeness;
    private final long number;
    private final Id previousId;
    private final @Nullable OddInput earlierOddInput;
    private final boolean inCompany;
    private final List<Message> replies = new ArrayList<>(1);
    private @Nullable Duration waited;
    private boolean cancelled;
    private boolean claimed;
    private boolean forbidden;
    private boolean sharesItsId;
    private boolean forgotten;
    private boolean hadProgress;
    private @Nullable Fate fate;
    private @Nullable HttpExchange http;
    private OptionalLong strayedNanos = OptionalLong.empty();

    Exchange(Frame sent, Kind kind, long number, Id previousId, @Nullable OddInput earlierOddInput, boolean inCompany) {
        this.inCompany = inCompany;
        this.sent = sent;
        this.kind = kind;
        this.id = sent.isJson()
                ? Id.from(sent.json().path("id"))
                : sent.legibleId().orElse(Id.ABSENT);
        this.likeness = new Likeness(id);
        this.number = number;
        this.previousId = previousId;
        this.earlierOddInput = earlierOddInput;
    }

    public Frame sent() {
        return sent;
    }

    public Kind kind() {
        return kind;
    }

    public Id id() {
        return id;
    }

    public String method() {
        return sent.json().path("method").asText("");
    }

    public JsonNode params() {
        return sent.json().path("params");
    }

    /** The first reply, whatever id it carries. Until the connection ends, a pairing by likeness can be revised. */
    public Optional<Message> reply() {
        return replies.isEmpty() ? Optional.empty() : Optional.of(replies.get(0));
    }

    public List<Message> replies() {
        return List.copyOf(replies);
    }

    /** The HTTP request by which the reply should come: the POST, or the latest GET that resumes it. */
    public Optional<HttpExchange> http() {
        return Optional.ofNullable(http);
    }

    /** Whether the HTTP response has ended without a reply, so that waiting is of no use. */
    public boolean isCutOff() {
        return !isAnswered() && http != null && http.isDeadEnd();
    }

    public boolean isAnswered() {
        return !replies.isEmpty();
    }

    public boolean isSuccess() {
        return reply().filter(Message::isSuccess).isPresent();
    }

    /** The result, or a missing node. */
    public JsonNode result() {
        return reply().map(Message::result).orElse(MissingNode.getInstance());
    }

    public Duration latency() {
        return reply().map(this::timeUntil).orElse(Duration.ZERO);
    }

    public Duration timeUntil(Message reply) {
        return Duration.ofNanos(Math.max(0, reply.frame().nanos() - sent.nanos()));
    }

    /** Input that no correct client sends, or that a correct server may be unable to take. */
    public boolean isOdd() {
        return kind == Kind.INVALID
                || kind == Kind.STRAY_RESPONSE
                || id.isBeyondJavaScript()
                || sent.size() > ORDINARY_SIZE;
    }

    /** Whether a gateway, a rate limit or the end of its session kept it from the server, which says nothing of the request. */
    public boolean wasTurnedAway() {
        return wasStoppedByGateway()
                || refusal()
                        .filter(response -> response.endsSession() || response.isRateLimit())
                        .isPresent();
    }

    public boolean wasStoppedByGateway() {
        return refusal().filter(HttpResponse::suggestsGateway).isPresent();
    }

    /** The HTTP response that ended without a reply. */
    public Optional<HttpResponse> refusal() {
        return http().filter(any -> isCutOff()).flatMap(HttpExchange::response);
    }

    /** Whether it was sent so soon after another message that the server may have got both in one read. */
    public boolean isInCompany() {
        return inCompany;
    }

    /** Whether silence here can be no more than a warning. */
    public boolean isSilenceTolerable() {
        return mayUpset() || (earlierOddInput != null && earlierOddInput.excuses(this));
    }

    boolean mayUpset() {
        return isOdd() || forbidden;
    }

    void forbid() {
        forbidden = true;
    }

    /** Records that the client waited this long in vain. Without it, an open request is not the server's fault. */
    public void giveUp(Duration waited) {
        this.waited = waited;
    }

    /** The same, for a real client. If it then cancelled the request, that was the end of its patience and excuses nothing. */
    public void abandon(Duration waited) {
        giveUp(waited);
        cancelled = false;
    }

    /** Whether the client sent it while another request with this id was open. */
    public boolean sharesItsId() {
        return sharesItsId;
    }

    public Optional<Duration> waited() {
        return Optional.ofNullable(waited);
    }

    /** Whether progress with its token came while it was open. */
    public boolean hadProgress() {
        return hadProgress;
    }

    void noteProgress() {
        hadProgress = true;
    }

    public boolean isCancelled() {
        return cancelled;
    }

    /** Records that a check reports it if this goes unanswered, so that no rule does so again. */
    public void claim() {
        claimed = true;
    }

    public void release() {
        claimed = false;
    }

    public boolean isClaimed() {
        return claimed;
    }

    /** Known once the exchange has left the ledger, at the latest when the connection ends. */
    public Fate fate() {
        return requireNonNull(fate, "The exchange is still in the ledger");
    }

    /** The ids that a reply to this may repeat: its own, or those in a batch. */
    public List<Id> legibleIds() {
        return sent.json().isArray()
                ? Json.elements(sent.json())
                        .map(element -> Id.from(element.path("id")))
                        .toList()
                : List.of(id);
    }

    boolean resembles(Likeness received) {
        return likeness.changeTo(received).isPresent();
    }

    long number() {
        return number;
    }

    Id previousId() {
        return previousId;
    }

    boolean hasChangedId() {
        return kind == Kind.REQUEST
                && reply().filter(reply -> !reply.id().equals(id)).isPresent();
    }

    void add(Message reply) {
        // A second reply proves the fault, and a thousandth adds nothing.
        if (replies.size() < 8) {
            replies.add(reply);
        }
    }

    Message replaceReply(Message reply) {
        return replies.set(0, reply);
    }

    void cancel() {
        cancelled = !isCutOff();
    }

    /** When a reply with this request's id came on another request's POST. */
    public OptionalLong strayedNanos() {
        return strayedNanos;
    }

    void strayedAt(long nanos) {
        strayedNanos = OptionalLong.of(nanos);
    }

    void travelsBy(HttpExchange http) {
        this.http = http;
    }

    void shareId() {
        sharesItsId = true;
    }

    void forget() {
        forgotten = true;
    }

    boolean isForgotten() {
        return forgotten;
    }

    void seal(Fate fate) {
        this.fate = fate;
    }
}
