package dev.mcpconformance.internal.checks.features;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.client.Waits;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.inputs.ListKind;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.survey.Listing;
import dev.mcpconformance.internal.wire.Frame;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A client lists again when it is told of a change. If listing draws that notification, it never stops. */
public final class ListChangeChecks {
    private static final int ROUNDS = 3;

    public static final Check CHECK = check(
                    "notification.list-changed-loop", "Listing does not announce a change of the list")
            .see("server/tools#list-changed-notification")
            .in(Era.HANDSHAKE)
            .run(server -> {
                List<ListKind> kinds = Stream.of(ListKind.TOOLS, ListKind.PROMPTS, ListKind.RESOURCES)
                        .filter(kind -> server.survey().declares(kind.capability()))
                        .toList();
                if (kinds.isEmpty()) {
                    throw Halt.notApplicable("The server has no list.");
                }
                kinds.forEach(server.survey()::listing);
                kinds.forEach(kind -> delayOfAnnouncement(server.survey().listing(kind))
                        .filter(delay -> delay.compareTo(server.waits().brief()) < 0)
                        .ifPresent(delay ->
                                judge(server, kind, server.waits().quiet().plus(delay.multipliedBy(2)))));
            });

    private ListChangeChecks() {}

    /** Other checks have usually taken up the time to wait, so a correct server costs nothing here. */
    private static Optional<Duration> delayOfAnnouncement(Listing listing) {
        return listing.awaitAnnouncement(Waits.SETTLING)
                .map(announcement -> Duration.ofNanos(Math.max(
                        0, announcement.nanos() - listing.first().sent().nanos())));
    }

    private static void judge(Probe server, ListKind kind, Duration wait) {
        Listing first = server.survey().listAgain(kind);
        Optional<Frame> announcement = first.awaitAnnouncement(wait);
        boolean isEachTime = announcement.isPresent()
                && IntStream.range(1, ROUNDS)
                        .mapToObj(round -> server.survey().listAgain(kind))
                        .allMatch(next -> next.items().equals(first.items())
                                && next.awaitAnnouncement(wait).isPresent());
        if (isEachTime && isQuietWithoutListing(server.session(), kind, wait)) {
            server.report(Finding.warn(
                            "Each " + kind.method()
                                    + " draws list_changed, though the list stays the same. A client then lists again, for ever. Announce only a real change.",
                            Exhibits.of(first.first()))
                    .with(Exhibits.received(announcement.orElseThrow()))
                    .at(kind.method())
                    .asInferred());
        }
    }

    /** The control, since a server may also announce changes by itself. */
    private static boolean isQuietWithoutListing(Session session, ListKind kind, Duration wait) {
        session.idle(wait);
        List<Frame> unprovoked = session.overhear(kind::isAnnouncedBy);
        return !session.waitUntil(() -> !unprovoked.isEmpty(), wait.multipliedBy(ROUNDS));
    }
}
