package dev.mcpconformance.internal.ledger;

import dev.mcpconformance.internal.wire.Id;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The recent exchanges of a connection, oldest first. */
final class History {
    private final Deque<Exchange> exchanges = new ArrayDeque<>();
    private final Map<Id, Exchange> byId = new HashMap<>();

    void add(Exchange exchange) {
        exchanges.add(exchange);
        if (exchange.kind() != Exchange.Kind.RESPONSE) {
            exchange.legibleIds().stream().filter(id -> !id.isNullOrAbsent()).forEach(id -> byId.put(id, exchange));
        }
    }

    /** Removes and returns the exchanges that match. */
    List<Exchange> remove(Predicate<Exchange> leaves) {
        List<Exchange> removed = exchanges.stream().filter(leaves).toList();
        exchanges.removeIf(leaves);
        byId.values().removeIf(leaves);
        return removed;
    }

    Optional<Exchange> withId(Id id) {
        return Optional.ofNullable(byId.get(id));
    }

    Stream<Exchange> oldestFirst() {
        return exchanges.stream();
    }

    Stream<Exchange> newestFirst() {
        Iterable<Exchange> reversed = exchanges::descendingIterator;
        return StreamSupport.stream(reversed.spliterator(), false);
    }
}
