package dev.mcpconformance.internal.survey;

import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.inputs.ListKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Compares the lists before and after the user's calls, where the server has said that it announces their changes. */
public final class ListChanges {
    public static final String CHECK = "notification.list-changed";

    /** A list that has gained or lost this item. */
    public record Change(Listing after, String item, boolean wasAnnounced) {}

    private final Client client;
    private final Survey survey;
    private final Subscription subscription;
    private final List<Listing> before;

    ListChanges(Client client, Survey survey) {
        this.client = client;
        this.survey = survey;
        List<ListKind> kinds = ListKind.ANNOUNCED.stream()
                .filter(kind -> survey.capabilities()
                        .path(kind.capability())
                        .path("listChanged")
                        .asBoolean())
                .toList();
        this.subscription = new Subscription(client, CHECK, kinds, List.of());
        this.before = kinds.stream().map(survey::listAgain).toList();
    }

    List<Change> since() {
        List<Change> changes = before.stream()
                .filter(listing -> listing.isWhole()
                        && listing.cameBy(client.current())
                        && client.current().isUsable())
                .flatMap(listing -> changeOf(listing).stream())
                .toList();
        subscription.end();
        return changes;
    }

    private Optional<Change> changeOf(Listing earlier) {
        Listing later = survey.listAgain(earlier.kind());
        Set<String> were = Set.copyOf(earlier.keys());
        Set<String> are = Set.copyOf(later.keys());
        return Stream.concat(later.keys().stream(), earlier.keys().stream())
                .filter(key ->
                        later.isWhole() && earlier.cameBy(client.current()) && were.contains(key) != are.contains(key))
                .findFirst()
                .map(item -> {
                    client.current()
                            .waitUntil(earlier::wasAnnounced, client.waits().brief());
                    return new Change(later, item, earlier.wasAnnounced());
                });
    }
}
