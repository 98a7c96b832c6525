package dev.mcpconformance.internal.probe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.wire.LimitExceeded;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One list, followed to its last page. It keeps only the pages that a check may show. Faults are left to the caller. */
public final class Listing {
    private static final int MOST_KEYS = 50_000;
    /** Tools are all kept. Of the rest, checks use only a few. */
    private static final int MOST_ITEMS = 100;

    private final ListKind kind;
    private final Session session;
    private final Exchange first;
    private final List<JsonNode> items = new ArrayList<>();
    private final List<String> keys = new ArrayList<>();
    private @Nullable Exchange second;
    private @Nullable Exchange inOtherScope;
    private Exchange last;
    private boolean loops;

    private Listing(ListKind kind, Session session, Exchange first) {
        this.session = session;
        this.kind = kind;
        this.first = first;
        this.last = first;
    }

    static Listing fetch(Client client, ListKind kind) {
        Listing listing = new Listing(kind, client.session(), ask(client, Question.of(kind.method())));
        Set<String> cursors = new HashSet<>();
        for (Exchange page = listing.first; ; ) {
            listing.add(page);
            String next = page.result().path("nextCursor").textValue();
            listing.loops = next != null && !cursors.add(next);
            if (next == null || listing.loops) {
                return listing;
            }
            if (cursors.size() >= client.limits().pages()) {
                throw new LimitExceeded(
                        kind.method() + " has more than " + client.limits().pages() + " pages.", "--max-pages");
            }
            page = ask(client, kind.page(next));
        }
    }

    private static Exchange ask(Client client, Question question) {
        Session session = client.session();
        Exchange page = session.send(question, client.plainId());
        client.awaitFully(session, page, client.limits().timeout());
        return page;
    }

    private void add(Exchange page) {
        last = page;
        if (second == null && page != first) {
            second = page;
        }
        JsonNode scope = page.result().path("cacheScope");
        if (inOtherScope == null
                && scope.isTextual()
                && first.result().has("cacheScope")
                && !scope.equals(first.result().path("cacheScope"))) {
            inOtherScope = page;
        }
        // A server that ignores the cursor sends the first page again.
        if (page != first && page.result().equals(first.result())) {
            return;
        }
        for (JsonNode item : kind.itemsIn(page.result())) {
            if (kind == ListKind.TOOLS || items.size() < MOST_ITEMS) {
                items.add(item);
            }
            if (keys.size() < MOST_KEYS) {
                keys.add(kind.keyOf(item));
            }
        }
    }

    public ListKind kind() {
        return kind;
    }

    public boolean cameBy(Session other) {
        return session == other;
    }

    public Exchange first() {
        return first;
    }

    public Optional<Exchange> second() {
        return Optional.ofNullable(second);
    }

    public Exchange last() {
        return last;
    }

    /** Whether the last page has a cursor that an earlier one had. */
    public boolean loops() {
        return loops;
    }

    /** Whether the server gave every page, and the kit kept every key. */
    public boolean isWhole() {
        return last.isSuccess() && !loops && keys.size() < MOST_KEYS;
    }

    /** The first page whose cacheScope is not that of the first. */
    public Optional<Exchange> inOtherScope() {
        return Optional.ofNullable(inOtherScope);
    }

    public List<JsonNode> items() {
        return Collections.unmodifiableList(items);
    }

    public List<String> keys() {
        return Collections.unmodifiableList(keys);
    }
}
