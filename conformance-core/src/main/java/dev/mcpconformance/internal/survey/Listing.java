package dev.mcpconformance.internal.survey;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Obstacle;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.inputs.ListKind;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.LimitExceeded;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One list, followed to its last page. It keeps only the pages that a check may show. Faults are left to the caller. */
public final class Listing {
    private static final int MOST_KEYS = 50_000;

    /** One cursor may stand for a whole listing, as a database's does, and a page on the way may be empty. */
    private static final int MOST_REPEATS = 3;

    /** Tools are all kept. Of the rest, checks use only a few. */
    private static final int MOST_ITEMS = 100;

    /** What tells one page from another. */
    private record Page(int hashOfKeys, @Nullable String nextCursor) {}

    private final ListKind kind;
    private final Session session;
    private final Exchange first;
    private final List<JsonNode> items = new ArrayList<>();
    private final List<String> keys = new ArrayList<>();
    private @Nullable Exchange second;
    private @Nullable Exchange inOtherScope;
    private Exchange last;
    private boolean loops;
    private final boolean isLate;
    private final List<Frame> announcements;

    private Listing(ListKind kind, Session session, Exchange first, List<Frame> announcements) {
        this.announcements = announcements;
        this.session = session;
        this.kind = kind;
        this.first = first;
        this.last = first;
        this.isLate = !first.isAnsweredInTime();
    }

    static Listing fetch(Client client, ListKind kind) {
        List<Frame> announcements = client.session().overhear(kind::isAnnouncedBy);
        Exchange first = ask(client, kind, Question.of(kind.method()));
        Listing listing = new Listing(kind, client.current(), first, announcements);
        Map<Page, Integer> seen = new HashMap<>();
        Exchange page = listing.first;
        for (int pages = 1; ; pages++) {
            String next = page.result().path("nextCursor").textValue();
            int repeats = seen.merge(
                    new Page(
                            kind.itemsIn(page.result()).stream()
                                    .map(kind::keyOf)
                                    .toList()
                                    .hashCode(),
                            next),
                    1,
                    Integer::sum);
            listing.add(page, repeats == 1);
            listing.loops = repeats == MOST_REPEATS;
            if (next == null || listing.loops) {
                return listing;
            }
            if (pages >= client.limits().pages()) {
                throw new LimitExceeded(
                        kind.method() + " has more than " + client.limits().pages() + " pages.", "--max-pages");
            }
            page = ask(client, kind, kind.page(next));
        }
    }

    /** So much depends on a list that one refusal does not settle it. */
    private static Exchange ask(Client client, ListKind kind, Question question) {
        Input input = Input.of(question).by(Route.of(kind).check());
        Exchange page = client.ask(input);
        return page.reply().filter(Message::isError).isPresent() ? client.ask(input) : page;
    }

    private void add(Exchange page, boolean isNew) {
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
        if (!isNew) {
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

    /** The first list_changed since the list was asked for. It is waited for until so long after the last page. */
    public Optional<Frame> awaitAnnouncement(Duration most) {
        if (session.isUsable()) {
            session.waitUntil(
                    () -> !announcements.isEmpty(), most.plus(last.latency()).minus(session.since(last)));
        }
        return announcements.stream().findFirst();
    }

    /** Whether list_changed has come since the list was asked for. */
    boolean wasAnnounced() {
        return !announcements.isEmpty();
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

    /** Why the checks that need this list cannot run, if the server did not serve its first page. */
    public Optional<Halt> refusal() {
        Message reply = first.reply().orElse(null);
        String untested = ", so its " + kind.capability() + " went untested.";
        Optional<String> lackedScope = first.refusal().flatMap(HttpFaults::lackedScope);
        if (lackedScope.isPresent() && kind == ListKind.TOOLS) {
            return Optional.of(
                    Halt.blocked("The server refused " + kind.method() + untested + " " + lackedScope.get(), first));
        }
        if (reply == null || isLate) {
            return Optional.of(
                    first.wasStoppedByGateway() && kind != ListKind.TOOLS
                            ? Halt.sameFault(lackedScope.orElse("A gateway stopped " + kind.method() + "."))
                            : Halt.blocked(
                                    "The server did not answer " + kind.method() + " in time" + untested
                                            + " If it is only slow, raise --timeout.",
                                    first));
        }
        if (!reply.isError() || kind == ListKind.TEMPLATES) {
            return Optional.empty();
        }
        if (kind != ListKind.TOOLS && reply.hasErrorCode(ErrorCode.METHOD_NOT_FOUND)) {
            return Optional.of(Halt.sameFault("The server has no " + kind.method() + "."));
        }
        return Optional.of(Halt.by(new Obstacle(
                "The server declares " + kind.capability() + " and answers " + kind.method() + " only with "
                        + ToolErrors.quote(reply) + untested + " Give it what it needs to list them.",
                Exhibits.of(first),
                false,
                finding -> finding.failsOn(kind.capability() + ".list-answered"))));
    }

    /** Whether the same page, with the same cursor, came again and again. */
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
