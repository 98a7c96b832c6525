package dev.mcpconformance.internal.ledger;

import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.HttpEvent;
import dev.mcpconformance.internal.wire.Message;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells how an exchange ended, from how far its connection got. */
final class Fates {
    private long newestAnswered = -1;
    private long inputEndedNanos = Long.MAX_VALUE;
    private Event.@Nullable Ended ending;

    void answered(Exchange request) {
        newestAnswered = Math.max(newestAnswered, request.number());
    }

    boolean hasAnswered() {
        return newestAnswered >= 0;
    }

    void inputEnded(long nanos) {
        inputEndedNanos = Math.min(inputEndedNanos, nanos);
    }

    void ended(Event.Ended ending) {
        this.ending = ending;
    }

    Optional<Event.Ended> ending() {
        return Optional.ofNullable(ending);
    }

    /** An end that came while the server's input was still open. */
    Optional<Event.Ended> death() {
        return ending().filter(ended -> ended.nanos() < inputEndedNanos);
    }

    Fate of(Exchange exchange, @Nullable IdChange change) {
        if (exchange.kind() != Exchange.Kind.REQUEST) {
            return new Fate.NoneDue();
        }
        Message reply = exchange.reply().orElse(null);
        if (reply == null) {
            return silence(exchange);
        }
        if (change != null && reply.isIntact()) {
            return new Fate.IdChanged(reply, change);
        }
        if (exchange.waited().isEmpty() || exchange.isSilenceTolerable() || exchange.isCancelled()) {
            return new Fate.Answered(reply);
        }
        return reply.frame().nanos() > inputEndedNanos && exchange.http().isEmpty()
                ? new Fate.HeldBack(reply)
                : new Fate.Late(reply);
    }

    /** A subscription stays open by design. If the server has answered past it, it is not what the server stopped on. */
    boolean needsNoReply(Exchange request) {
        boolean wasRefused = request.isCutOff() && !request.http().orElseThrow().isEventStream();
        return request.isCancelled() || (request.isListen() && !wasRefused && isOvertaken(request));
    }

    private boolean isOvertaken(Exchange request) {
        return newestAnswered > request.number();
    }

    private Fate silence(Exchange request) {
        if (needsNoReply(request)) {
            return new Fate.NoneDue();
        }
        boolean overtaken = isOvertaken(request);
        if (request.isCutOff()) {
            HttpExchange http = request.http().orElseThrow();
            HttpEvent.Finished end = http.ending().orElseThrow();
            boolean diedOnIt = death().isPresent() && !overtaken && end.end() == HttpEvent.End.BROKEN;
            if (!diedOnIt && end.nanos() < inputEndedNanos) {
                return new Fate.Refused(http, overtaken);
            }
        }
        if (death().isPresent() && !(overtaken && request.waited().isPresent())) {
            return new Fate.Died(death().orElseThrow(), newestAnswered <= 0);
        }
        if (request.waited().isEmpty()) {
            return new Fate.NoneDue();
        }
        return overtaken
                ? new Fate.Ignored()
                : new Fate.Hung(ending().map(Event.Ended::stderr).orElse(""), newestAnswered <= 0);
    }
}
