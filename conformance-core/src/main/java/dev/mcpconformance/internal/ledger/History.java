package dev.mcpconformance.internal.ledger;

import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import java.util.ArrayDeque;
import java.util.ArrayList;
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
    private final Map<Frame, Exchange> byFrame = new HashMap<>();

    /** An id may be used again, so each has a list, oldest first. */
    private final Map<Id, List<Exchange>> byId = new HashMap<>();

    void add(Exchange exchange) {
        exchanges.add(exchange);
        byFrame.put(exchange.sent(), exchange);
        if (exchange.kind() == Exchange.Kind.RESPONSE) {
            return;
        }
        for (Id id : exchange.legibleIds()) {
            if (!id.isNullOrAbsent()) {
                byId.computeIfAbsent(id, first -> new ArrayList<>(1)).add(exchange);
            }
        }
    }

    /** Removes and returns the exchanges that match. */
    List<Exchange> remove(Predicate<Exchange> leaves) {
        List<Exchange> removed = exchanges.stream().filter(leaves).toList();
        exchanges.removeIf(leaves);
        for (Exchange exchange : removed) {
            byFrame.remove(exchange.sent(), exchange);
            for (Id id : exchange.legibleIds()) {
                List<Exchange> namesakes = byId.get(id);
                if (namesakes != null && namesakes.remove(exchange) && namesakes.isEmpty()) {
                    byId.remove(id);
                }
            }
        }
        return removed;
    }

    Optional<Exchange> of(Frame sent) {
        return Optional.ofNullable(byFrame.get(sent));
    }

    /** The newest exchange with this id. */
    Optional<Exchange> withId(Id id) {
        return withId(id, any -> true);
    }

    /** The newest exchange with this id that matches. */
    Optional<Exchange> withId(Id id, Predicate<Exchange> which) {
        List<Exchange> namesakes = byId.getOrDefault(id, List.of());
        for (int at = namesakes.size() - 1; at >= 0; at--) {
            if (which.test(namesakes.get(at))) {
                return Optional.of(namesakes.get(at));
            }
        }
        return Optional.empty();
    }

    Stream<Exchange> oldestFirst() {
        return exchanges.stream();
    }

    Stream<Exchange> newestFirst() {
        Iterable<Exchange> reversed = exchanges::descendingIterator;
        return StreamSupport.stream(reversed.spliterator(), false);
    }
}
