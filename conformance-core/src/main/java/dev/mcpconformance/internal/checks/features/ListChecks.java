package dev.mcpconformance.internal.checks.features;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Expectation;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.checks.Refusal;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.ListKind;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.survey.Listing;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the lists of tools, prompts and resources have in common. */
public final class ListChecks {
    private static final String ONE_PAGE = "No list has a second page.";

    public static final List<Check> ALL = List.of(
            check("pagination.ends", "Following the cursors leads to a last page")
                    .detail(
                            "One cursor may serve for every page. No MUST says that a list ends, so one that repeats itself warns.")
                    .see("server/utilities/pagination")
                    .run(server -> paged(server).forEach(listing -> {
                        if (listing.loops()) {
                            server.report(Faults.warning(
                                    listing.kind().method()
                                            + " gives the same page with the same nextCursor again and again, so a client lists for ever. Leave it out of the last page.",
                                    listing.last()));
                        } else if (listing.last()
                                .reply()
                                .filter(Message::isError)
                                .isPresent()) {
                            server.report(Faults.warning(
                                    "The server refused a cursor that it had just given, so clients miss the rest of the list.",
                                    listing.last()));
                        }
                    })),
            check("pagination.stable-cursors", "A cursor leads to the same page when it is used again")
                    .detail("In the stateless era it is used on another connection too.")
                    .verifies("pagination.stable-cursors", "stateless.any-connection")
                    .run(ListChecks::reuseCursors)
                    .then(Need.ANOTHER_CONNECTION, ListChecks::reuseCursors),
            check("pagination.invalid-cursor", "A cursor that the server never gave gets error -32602")
                    .enforces("pagination.invalid-cursor")
                    .needs(Need.ODD_INPUT)
                    .run(server -> listings(server).stream()
                            .filter(listing -> listing.first().isSuccess())
                            .forEach(listing -> Refusal.of("a cursor that it never gave", ErrorCode.INVALID_PARAMS)
                                    .provoke(server, listing.kind().page("not a cursor!")))),
            check("cache.scope-pages", "All pages of a list have one cacheScope")
                    .enforces("cache.scope-pages")
                    .run(server -> paged(server)
                            .forEach(listing -> listing.inOtherScope()
                                    .ifPresent(page -> server.report(Faults.failure(
                                            "Two pages of " + listing.kind().method()
                                                    + " differ in cacheScope. Give all pages the same.",
                                            listing.first(),
                                            page))))));

    private ListChecks() {}

    /** A declared list is served. Before 2026-07-28 the specification implies that, and does not say so. */
    static Check answered(ListKind kind) {
        String area = kind.capability();
        return check(area + ".list", kind.method() + " is answered where " + area + " are declared")
                .verifies(area + ".list-answered", area + ".list-result")
                .run(server -> {
                    server.survey().require(area);
                    Listing listing = server.survey().listing(kind);

                    judgeRefusal(server, listing);
                });
    }

    /** Only from 2026-07-28 on is it a MUST to answer with the list. Before, an error leaves the run incomplete. */
    public static void judgeRefusal(Probe server, Listing listing) {
        String area = listing.kind().capability();
        boolean isMust = server.survey().revision().era() == Era.STATELESS;
        if (isMust || listing.refusal().flatMap(Halt::obstacle).isEmpty()) {
            server.expect(listing.first(), Expectation.noError(request -> {
                Finding refused = Faults.warning(
                        "The server declares " + area + ", and refused " + request.method()
                                + ". Answer with the list, even if it is empty, or do not declare them.",
                        request);
                return isMust ? refused.asFailureOf(area + ".list-answered") : refused;
            }));
        }
        served(listing);
    }

    /** Only a warning, because a list may also change with time and the wire does not show why it did. */
    public static Check sameEverywhere(ListKind kind) {
        String area = kind.capability();
        return check(
                        area + ".list-connection-independent",
                        "The " + area + " are the same after other requests, and on another connection")
                .detail("A difference warns, since a list may also change with time.")
                .enforces(area + ".list-connection-independent")
                .run(server -> compare(server, kind))
                .then(Need.ANOTHER_CONNECTION, server -> compare(server, kind));
    }

    private static void compare(Probe server, ListKind kind) {
        Listing before = whole(listing(server, kind));
        // A call is the likeliest request to change a list.
        server.survey().tools().succeededSoFar();
        if (server.survey().listChanges().stream()
                .anyMatch(change -> change.after().kind() == kind)) {
            throw Halt.notApplicable("The calls file changed this list, so a difference would prove nothing.");
        }

        Listing now = whole(server.survey().listAgain(kind));
        difference(before.keys(), now.keys())
                .or(() -> difference(now.keys(), before.keys()))
                .ifPresent(key -> server.report(Finding.warn(
                                Json.quote(Excerpts.cut(key, 80))
                                        + " is in one listing and not in another. A list must not depend on the connection, or on other requests.",
                                Exhibits.of(before.first(), now.first()))
                        .breaking(kind.capability() + ".list-connection-independent")));
    }

    public static Listing listing(Probe server, ListKind kind) {
        server.survey().require(kind.capability());
        return served(server.survey().listing(kind));
    }

    private static Listing served(Listing listing) {
        listing.refusal().ifPresent(halt -> {
            throw halt;
        });
        return listing;
    }

    public static Listing whole(Listing listing) {
        if (!served(listing).isWhole()) {
            throw Halt.sameFault(
                    "The kit did not get the whole of " + listing.kind().method() + ".");
        }
        return listing;
    }

    private static Optional<String> difference(List<String> keys, List<String> others) {
        Set<String> known = new HashSet<>(others);
        return keys.stream().filter(key -> !known.contains(key)).findFirst();
    }

    private static List<Listing> listings(Probe server) {
        List<Listing> listings = Stream.of(ListKind.values())
                .filter(kind -> server.survey().declares(kind.capability()))
                .map(server.survey()::listing)
                .toList();
        if (listings.stream().noneMatch(listing -> listing.first().isSuccess())) {
            listings.forEach(ListChecks::served);
            throw Halt.notApplicable("The server serves no list.");
        }
        return listings;
    }

    private static List<Listing> paged(Probe server) {
        List<Listing> paged = listings(server).stream()
                .filter(listing -> listing.second().isPresent())
                .toList();
        if (paged.isEmpty()) {
            throw Halt.notApplicable(ONE_PAGE);
        }
        return paged;
    }

    private static void reuseCursors(Probe server) {
        for (Listing listing : paged(server)) {
            ListKind kind = listing.kind();
            Exchange before = listing.second().orElseThrow();
            boolean sameConnection = listing.cameBy(server.session());
            if (!before.isSuccess()
                    || !(sameConnection || server.survey().revision().era() == Era.STATELESS)) {
                continue;
            }
            Exchange again = server.ask(kind.page(before.params().path("cursor").asText()));
            if (!keys(kind, again).equals(keys(kind, before))) {
                server.report(Finding.warn(
                                "A cursor led somewhere else when it was used again"
                                        + (sameConnection ? "" : " on another connection")
                                        + ". Let the cursor itself say where the page starts.",
                                Exhibits.of(before, again))
                        .breaking(sameConnection ? "pagination.stable-cursors" : "stateless.any-connection")
                        .asInferred());
            }
        }
    }

    private static Set<String> keys(ListKind kind, Exchange page) {
        return kind.itemsIn(page.result()).stream().map(kind::keyOf).collect(Collectors.toSet());
    }
}
