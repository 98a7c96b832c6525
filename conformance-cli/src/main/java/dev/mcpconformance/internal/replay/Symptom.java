package dev.mcpconformance.internal.replay;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.ledger.IdChange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.Optional;

/** What is remarkable about a call. The verdict is the rules' business. */
public enum Symptom {
    NEVER_ANSWERED("never answered", true),
    HELD_BACK("answered only when the client hung up", true),
    ANOTHER_ID("answered with another id", true),
    PREVIOUS_ID("answered with another id: a stale one, the previous request's", true),
    DUPLICATE("duplicate reply", true),
    REPLY_TO_NOTIFICATION("a reply to a notification", true),
    STRAY("a reply to nothing that was sent", true),
    INVALID("not a valid message, which is the client's fault", false),
    STALE("stale reply: the client had cancelled (no fault)", false),
    SLOW("slow but matching (no fault)", false),
    CANCELLED("cancelled by the client (no fault)", false),
    EXCUSED("no reply was due", false),
    STILL_OPEN("still open when the client hung up or the recording ended (no fault)", false);

    private static final Duration NOTICEABLE = Duration.ofSeconds(1);

    private final String words;
    private final boolean fault;

    Symptom(String words, boolean fault) {
        this.words = words;
        this.fault = fault;
    }

    public static Optional<Symptom> of(Call call, Duration timeout) {
        Exchange exchange = call.exchange();
        return switch (exchange.kind()) {
            case REQUEST -> exchange.isAnswered() ? ofAnswered(call, timeout) : Optional.of(ofUnanswered(call));
            case NOTIFICATION -> exchange.reply().map(reply -> REPLY_TO_NOTIFICATION);
            case RESPONSE -> exchange.reply().map(reply -> STRAY);
            case INVALID, STRAY_RESPONSE ->
                Optional.of(INVALID).filter(invalid -> !exchange.sent().json().isArray());
            case TRIAL -> Optional.empty();
        };
    }

    private static Optional<Symptom> ofAnswered(Call call, Duration timeout) {
        Exchange request = call.exchange();
        Message reply = request.reply().orElseThrow();
        Fate fate = call.fate().orElse(null);
        if (reply.isIntact() && !reply.id().equals(request.id())) {
            return Optional.of(
                    fate instanceof Fate.IdChanged changed && changed.change() == IdChange.PREVIOUS
                            ? PREVIOUS_ID
                            : ANOTHER_ID);
        }
        if (request.replies().size() > 1) {
            return Optional.of(DUPLICATE);
        }
        if (fate instanceof Fate.HeldBack) {
            return Optional.of(HELD_BACK);
        }
        if (request.isCancelled()) {
            return Optional.of(STALE);
        }
        return Optional.of(SLOW).filter(slow -> call.elapsed().compareTo(Durations.shorter(timeout, NOTICEABLE)) >= 0);
    }

    private static Symptom ofUnanswered(Call call) {
        if (!call.exchange().isExcused()
                && call.fate().filter(fate -> !(fate instanceof Fate.NoneDue)).isPresent()) {
            return NEVER_ANSWERED;
        }
        if (!call.excuse().isEmpty()) {
            return EXCUSED;
        }
        return call.exchange().isCancelled() ? CANCELLED : STILL_OPEN;
    }

    public boolean isServersFault() {
        return fault;
    }

    @Override
    public String toString() {
        return words;
    }
}
