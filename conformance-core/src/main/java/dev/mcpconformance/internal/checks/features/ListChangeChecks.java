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
import java.util.List;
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
                kinds.stream()
                        .filter(kind -> wasAnnounced(server, server.survey().listing(kind)))
                        .forEach(kind -> judge(server, kind));
            });

    private ListChangeChecks() {}

    /** Other checks have usually taken up the time to wait, so a correct server costs nothing here. */
    private static boolean wasAnnounced(Probe server, Listing listing) {
        return listing.awaitAnnouncement(Waits.SETTLING).isPresent();
    }

    /** The control is as long a time without a listing, since a list may also change by itself. */
    private static void judge(Probe server, ListKind kind) {
        Session session = server.session();
        session.idle(Waits.SETTLING);
        List<Frame> unprovoked = session.overhear(kind::isAnnouncedBy);
        if (session.waitUntil(() -> !unprovoked.isEmpty(), Waits.SETTLING.multipliedBy(2))) {
            return;
        }

        Listing before = server.survey().listAgain(kind);
        for (int round = 1; before.awaitAnnouncement(Waits.SETTLING).isPresent(); round++) {
            Listing next = server.survey().listAgain(kind);
            if (!next.items().equals(before.items())) {
                return;
            }
            if (round == ROUNDS) {
                server.report(Finding.warn(
                                "Each " + kind.method()
                                        + " draws list_changed, though the list stays the same. A client then lists again, for ever. Announce only a real change.",
                                Exhibits.join(
                                        Exhibits.of(before.first()),
                                        List.of(Exhibits.received(before.awaitAnnouncement(Waits.SETTLING)
                                                .orElseThrow()))))
                        .at(kind.method())
                        .asInferred());
                return;
            }
            before = next;
        }
    }
}
