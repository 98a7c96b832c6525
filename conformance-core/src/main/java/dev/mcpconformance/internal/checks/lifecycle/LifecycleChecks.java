package dev.mcpconformance.internal.checks.lifecycle;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Journal;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.shape.Mismatch;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** How a connection opens, in each era. */
public final class LifecycleChecks {
    public static final Check INITIALIZE = check(
                    "lifecycle.initialize", "initialize is answered with a version, capabilities and a name")
            .verifies("lifecycle.initialize-answer", "lifecycle.initialize-result", "lifecycle.implementation-shape")
            .in(Era.HANDSHAKE)
            .run(server -> {
                Exchange opening = server.survey().handshake();
                server.survey().lostOpening().ifPresent(lost -> server.expect(lost, LifecycleChecks::judgeEarlyInput));
                requireMembers(server, opening, "/protocolVersion", JsonNode::isTextual, "a string");
                requireMembers(server, opening, "/capabilities /serverInfo", JsonNode::isObject, "an object");
                requireMembers(
                        server, opening, "/serverInfo/name /serverInfo/version", JsonNode::isTextual, "a string");
                server.expect(opening, VersionChecks::judgeAgreedVersion);
            });

    public static final Check DISCOVER = check(
                    "discover.result", "server/discover is answered with versions and capabilities")
            .verifies("discover.implemented", "discover.result")
            .in(Era.STATELESS)
            .run(server -> {
                Exchange opening = server.survey().handshake();
                server.survey().lostOpening().ifPresent(lost -> server.expect(lost, LifecycleChecks::judgeEarlyInput));
                requireMembers(server, opening, "/supportedVersions", JsonNode::isArray, "an array");
                requireMembers(server, opening, "/capabilities", JsonNode::isObject, "an object");
            });

    public static final List<Check> ALL = List.of(
            INITIALIZE,
            DISCOVER,
            check("discover.fallback", "An older server survives an opening server/discover")
                    .detail("Clients of both eras send server/discover first, and then initialize to the same process.")
                    .see("basic/lifecycle#initialization")
                    .in(Era.HANDSHAKE)
                    .afterOpening(opening -> opening.with(Opening.Habit.DISCOVER_FIRST), LifecycleChecks::fallBack));

    private LifecycleChecks() {}

    private static void requireMembers(
            Probe server, Exchange opening, String pointers, Predicate<JsonNode> fits, String expected) {
        for (String pointer : pointers.split(" ", -1)) {
            server.expect(
                    opening,
                    request -> Optional.of(request.result().at(pointer))
                            .filter(fits.negate())
                            .map(member -> Faults.failure(
                                            "result" + pointer.replace('/', '.') + " is " + Json.describe(member)
                                                    + ". It must be " + expected + ".",
                                            request)
                                    .showing(Symptom.SHAPE, Mismatch.habit("/result" + pointer, member))));
        }
    }

    private static Optional<Finding> judgeEarlyInput(Exchange opening) {
        return opening.isAnswered()
                ? Optional.empty()
                : Optional.of(Faults.failure(
                                "Early input was lost: the server never answered an opening request that was written as it started, and answers the same one later. Every client writes at once, so read stdin from its first byte, and let nothing else read it.",
                                opening)
                        .showing(Symptom.NO_REPLY)
                        .breaking("response.one-per-request"));
    }

    private static void fallBack(Probe server, Session opened) {
        if (opened.acceptedDiscover()) {
            throw Halt.notApplicable("The server speaks the stateless era, so no client falls back.");
        }
        if (!opened.isAccepted() && server.survey().transport() != TransportKind.STDIO) {
            // Skips if the server opens no second session for any client.
            server.session();
        }
        server.expect(
                opened.sent(Journal.Role.DISCOVER).orElseThrow(),
                discover -> discover.http().flatMap(LifecycleChecks::judgeRefusal));
        server.expect(opened.handshake(), LifecycleChecks::judgeFallback);
    }

    private static Optional<Finding> judgeFallback(Exchange initialize) {
        if (initialize.isSuccess()) {
            return Optional.empty();
        }
        Optional<Event.Ended> death = !initialize.isAnswered() && initialize.fate() instanceof Fate.Died died
                ? Optional.of(died.ending())
                : Optional.empty();
        String outcome = death.map(Event.Ended::how)
                .orElse(initialize.isAnswered() ? "refused initialize" : "did not answer initialize");
        return Optional.of(Finding.warn(
                "After server/discover the server " + outcome
                        + ", so clients that try the newer era first, such as Antigravity, cannot connect."
                        + " Answer an unknown first request with -32601, and keep serving.",
                Exhibits.join(
                        Exhibits.of(initialize),
                        Exhibits.stderr(death.map(Event.Ended::stderr).orElse("")))));
    }

    private static Optional<Finding> judgeRefusal(HttpExchange discover) {
        return Optional.of(discover)
                .filter(http -> http.status() >= 500)
                .map(http -> Finding.warn(
                        "server/discover got status " + http.status()
                                + ", which a client of both eras takes for an outage, so it does not fall back to initialize. Refuse it with status 400.",
                        Exhibits.of(http)));
    }
}
