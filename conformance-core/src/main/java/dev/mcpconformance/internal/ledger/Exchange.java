package dev.mcpconformance.internal.ledger;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcpconformance.internal.spec.ClientMethod;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import dev.mcpconformance.internal.wire.TaskState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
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
    private final String method;
    private final JsonNode params;
    private final Intent intent;
    private final long number;
    private final Id previousId;
    private final @Nullable OddInput earlierOddInput;

    private List<Message> replies = List.of();
    private @Nullable Exchange latestOddInput;
    private @Nullable Likeness likeness;
    private @Nullable Duration waited;
    private boolean cancelled;
    private boolean excused;
    private boolean sharesItsId;
    private boolean forgotten;
    private boolean hadProgress;
    private Duration retry = Duration.ZERO;
    private @Nullable Interaction interaction;
    private @Nullable Fate fate;
    private @Nullable HttpExchange http;
    private OptionalLong strayedNanos = OptionalLong.empty();

    Exchange(Frame sent, Kind kind, long number, Id previousId, @Nullable OddInput earlierOddInput) {

        this.sent = sent;
        this.kind = kind;
        this.id = sent.isJson()
                ? Id.from(sent.json().path("id"))
                : sent.legibleId().orElse(Id.ABSENT);
        this.method = sent.json().path("method").asText("");
        this.params = sent.json().path("params");
        this.intent = sent.label().isPresent() ? sent.label().get().intent() : apparentIntent(kind, id, sent);
        this.number = number;
        this.previousId = previousId;
        this.earlierOddInput = earlierOddInput;
        this.latestOddInput = earlierOddInput == null ? null : earlierOddInput.latest();
    }

    private static Intent apparentIntent(Kind kind, Id id, Frame sent) {
        if (kind == Kind.INVALID || kind == Kind.STRAY_RESPONSE) {
            return Intent.INVALID;
        }
        return id.isBeyondJavaScript() || sent.size() > ORDINARY_SIZE ? Intent.MAY_BE_REFUSED : Intent.VALID;
    }

    public Frame sent() {
        return sent;
    }

    public Kind kind() {
        return kind;
    }

    /** Whether the kit sent it, for this check. */
    public boolean isSentBy(String check) {
        return sent().isSentBy(check);
    }

    /** The tool or the prompt that it asks for; empty for other requests. */
    public String name() {
        return call().params().path("name").asText();
    }

    /** For a request about a task, the call that started it. Any other request is its own call. */
    public Exchange call() {
        return interaction != null && method.startsWith("tasks/")
                ? interaction.starter().orElse(this)
                : this;
    }

    /** What it shares with the requests that it continues, and with those that continue it. */
    public Interaction interaction() {
        if (interaction == null) {
            interaction = new Interaction(this);
        }
        return interaction;
    }

    /** Whether it is a later round of a call, or about the task of one. */
    public boolean isFollowUp() {
        return interaction != null && interaction.first() != this;
    }

    /** Whether its call has elicited, sampled, taken rounds or become a task. */
    public boolean isInteractive() {
        return interaction != null && interaction.isInteractive();
    }

    public boolean isWaitingForTheClient() {
        return interaction != null && interaction.isWaitingForTheClient();
    }

    /** Whether both call the same tool, prompt or resource, with the same arguments. */
    public boolean asksTheSameAs(Exchange other) {
        return method.equals(other.method)
                && Stream.of("name", "uri", "arguments")
                        .allMatch(member -> params.path(member).equals(other.params.path(member)));
    }

    public boolean isListen() {
        return method.equals("subscriptions/listen");
    }

    public boolean mayAskForInput() {
        return ClientMethod.ASKED_IN.contains(method);
    }

    /** Whether it polls a task of 2026-07-28. Its {@link #reply} is then read as that of the task's call. */
    public boolean pollsForItsOutcome() {
        return method.equals("tasks/get")
                && call() != this
                && params.path("_meta").has(MetaKey.PROTOCOL_VERSION);
    }

    /** The task that its reply has started. */
    public Optional<TaskState> startedTask() {
        return interaction != null && interaction.starter().equals(Optional.of(this))
                ? interaction.task()
                : Optional.empty();
    }

    void continueWith(Interaction earlier) {
        interaction = earlier;
        earlier.continueWith(this);
    }

    public Id id() {
        return id;
    }

    public String method() {
        return method;
    }

    public JsonNode params() {
        return params;
    }

    /** The first reply, whatever id it carries. Until the connection ends, a pairing by likeness can be revised. */
    public Optional<Message> reply() {
        return replies.isEmpty() ? Optional.empty() : Optional.of(replies.get(0));
    }

    public List<Message> replies() {
        return replies;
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

    /** Whether its reply came before the client gave up. */
    public boolean isAnsweredInTime() {
        return isAnswered() && waited == null;
    }

    public boolean isSuccess() {
        return isAnswered() && replies.get(0).isSuccess();
    }

    /** The result, or a missing node. */
    public JsonNode result() {
        return isAnswered() ? replies.get(0).result() : MissingNode.getInstance();
    }

    public Duration latency() {
        return isAnswered() ? timeUntil(replies.get(0)) : Duration.ZERO;
    }

    public Duration timeUntil(Message reply) {
        return Duration.ofNanos(Math.max(0, reply.frame().nanos() - sent.nanos()));
    }

    /** Input that no correct client sends, or that a correct server may be unable to take. */
    public boolean isOdd() {
        return intent == Intent.MAY_BE_REFUSED || intent == Intent.INVALID;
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

    /** Whether silence here can be no more than a warning. */
    public boolean isSilenceTolerable() {
        return isOdd() || oddInputBefore().isPresent();
    }

    /** The odd input that excuses silence here: the last one before this, unless the server has shown that it survived it. */
    public Optional<Exchange> oddInputBefore() {
        return earlierOddInput != null && earlierOddInput.excuses(this)
                ? Optional.ofNullable(latestOddInput)
                : Optional.empty();
    }

    /** Odd input needs no other excuse, and an endless series of it must not be kept as a chain. */
    void dropOddInputBefore() {
        latestOddInput = isOdd() ? null : latestOddInput;
    }

    /** What its sender states or, without a label, what its bytes show. */
    public Intent intent() {
        return intent;
    }

    /** Records that the client waited this long in vain. Without it, an open request is not the server's fault. */
    void giveUp(Duration waited) {
        this.waited = waited;
    }

    /** A real client cancels a request when its patience ends, which excuses nothing. */
    public void ignoreCancellation() {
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

    /** How long the server has told the client to wait before it resumes this request's stream. */
    public Duration retry() {
        return retry;
    }

    void noteRetry(Duration wait) {
        retry = wait;
    }

    void noteProgress() {
        hadProgress = true;
    }

    public boolean isCancelled() {
        return cancelled;
    }

    /** Records that no reply was due, for a reason that only the course of a recording shows. */
    public void excuse() {
        excused = true;
    }

    public boolean isExcused() {
        return excused;
    }

    public boolean hasFate() {
        return fate != null;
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
        return likeness().changeTo(received).isPresent();
    }

    /** Whether the id is this one's in another type, as 42 is of "42". */
    boolean isRetypedAs(Likeness received) {
        return likeness()
                .changeTo(received)
                .filter(change -> change == IdChange.COERCED || change == IdChange.STRINGIFIED)
                .isPresent();
    }

    private Likeness likeness() {
        if (likeness == null) {
            likeness = new Likeness(id);
        }
        return likeness;
    }

    boolean wasSentBefore(Message reply) {
        return sent.nanos() <= reply.frame().nanos();
    }

    long number() {
        return number;
    }

    Id previousId() {
        return previousId;
    }

    boolean hasChangedId() {
        return kind == Kind.REQUEST && isAnswered() && !replies.get(0).id().equals(id);
    }

    void add(Message reply) {
        // A second reply proves the fault, and a thousandth adds nothing.
        if (replies.isEmpty()) {
            replies = List.of(reply);
        } else if (replies.size() < 8) {
            replies = Stream.concat(replies.stream(), Stream.of(reply)).toList();
        }
    }

    Message replaceReply(Message reply) {
        Message replaced = replies.get(0);
        replies = Stream.concat(Stream.of(reply), replies.stream().skip(1)).toList();
        return replaced;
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
