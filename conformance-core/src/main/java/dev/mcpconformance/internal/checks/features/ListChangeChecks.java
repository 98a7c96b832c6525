package dev.mcpconformance.internal.checks.features;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.client.Waits;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.ListKind;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.survey.ListChanges;
import dev.mcpconformance.internal.survey.Listing;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A client lists again when it is told of a change, and only then. If listing draws that notification, it never stops. */
public final class ListChangeChecks {
    private static final int ROUNDS = 3;

    public static final Check ANNOUNCED = check(ListChanges.CHECK, "A list that your calls change is announced")
            .detail("Compares each list that declares listChanged before and after the calls file.")
            .enforces(
                    "tools.list-changed",
                    "tools.list-changed-listen",
                    "prompts.list-changed",
                    "prompts.list-changed-listen",
                    "resources.list-changed")
            .run(ListChangeChecks::judgeChanges);

    public static final Check LOOP = check(
                    "notification.list-changed-loop", "Listing does not announce a change of the list")
            .see("server/tools#list-changed-notification")
            .in(Era.HANDSHAKE)
            .needs(Need.TIME_AFTER_LISTING)
            .run(server -> {
                List<ListKind> kinds = ListKind.ANNOUNCED.stream()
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

    /** The calls cannot be made again, so no experiment follows. */
    private static void judgeChanges(Probe server) {
        List<ListChanges.Change> changes = server.survey().listChanges();
        if (changes.isEmpty()) {
            throw server.survey().consent().file().isEmpty()
                    ? Halt.notAllowed("It takes a calls file with a call that changes a list.")
                    : Halt.notApplicable("The calls changed no list that declares listChanged.");
        }
        changes.stream().filter(change -> !change.wasAnnounced()).forEach(change -> {
            ListKind kind = change.after().kind();
            boolean isToListeners = server.survey().revision().era() == Era.STATELESS && kind != ListKind.RESOURCES;
            server.tally()
                    .add(Faults.warning(
                                    "The list gained or lost " + Json.quote(Excerpts.cut(change.item(), 80))
                                            + " during the calls, and no " + kind.announcement()
                                            + " came, so clients keep the old list. Send it, or do not declare listChanged.",
                                    change.after().first())
                            .at(kind.method())
                            .breaking(kind.capability() + ".list-changed" + (isToListeners ? "-listen" : "")));
        });
    }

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
