package dev.mcpconformance.internal.ledger;

import dev.mcpconformance.internal.wire.Id;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Names a changed id. A constant or a counter shows only beside other replies, so they are looked at too. */
final class IdDiagnosis {
    private static final int NEIGHBOURS = 2;

    private IdDiagnosis() {}

    /** Diagnoses one of the changed exchanges, which are in the order of sending. */
    static IdChange of(List<Exchange> changed, int index, Predicate<Id> wasSent) {
        Exchange exchange = changed.get(index);
        Id received = receivedId(exchange);
        if (received.isNullOrAbsent()) {
            return exchange.id().equals(Id.of("null")) ? IdChange.COERCED : IdChange.DROPPED;
        }
        List<Exchange> unlike =
                changed
                        .subList(Math.max(0, index - NEIGHBOURS), Math.min(changed.size(), index + NEIGHBOURS + 1))
                        .stream()
                        .filter(other -> !other.equals(exchange))
                        .filter(other ->
                                Likeness.between(other.id(), receivedId(other)).isEmpty())
                        .toList();
        // The same change to the same id shows no constant.
        if (unlike.stream()
                .anyMatch(other ->
                        receivedId(other).equals(received) && !other.id().equals(exchange.id()))) {
            return IdChange.CONSTANT;
        }
        if (unlike.stream().anyMatch(other -> areConsecutive(received, receivedId(other)))
                && !received.equals(exchange.previousId())) {
            return IdChange.COUNTER;
        }
        Optional<IdChange> likeness = Likeness.between(exchange.id(), received);
        if (received.equals(exchange.previousId())
                && likeness.filter(change -> change != IdChange.SHIFTED).isEmpty()) {
            return IdChange.PREVIOUS;
        }
        return likeness.orElse(wasSent.test(received) ? IdChange.ANOTHER_REQUEST : IdChange.UNRELATED);
    }

    private static Id receivedId(Exchange exchange) {
        return exchange.reply().orElseThrow().id();
    }

    private static boolean areConsecutive(Id one, Id other) {
        return one instanceof Id.Whole a
                && other instanceof Id.Whole b
                && a.value().subtract(b.value()).abs().equals(BigInteger.ONE);
    }
}
