package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.OtherClients;
import dev.mcpconformance.internal.probe.Prelude;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.result.Finding;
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
                Exchange opening = server.session().handshake();
                requireMembers(server, opening, "/protocolVersion", JsonNode::isTextual, "a string");
                requireMembers(server, opening, "/capabilities /serverInfo", JsonNode::isObject, "an object");
                requireMembers(
                        server, opening, "/serverInfo/name /serverInfo/version", JsonNode::isTextual, "a string");
                VersionChecks.judgeAgreedVersion(opening).ifPresent(server::report);
            });

    public static final Check DISCOVER = check(
                    "discover.result", "server/discover is answered with versions and capabilities")
            .verifies("discover.implemented", "discover.result")
            .in(Era.STATELESS)
            .run(server -> {
                Exchange opening = server.session().handshake();
                requireMembers(server, opening, "/supportedVersions", JsonNode::isArray, "an array");
                requireMembers(server, opening, "/capabilities", JsonNode::isObject, "an object");
            });

    static final List<Check> ALL = List.of(
            INITIALIZE,
            DISCOVER,
            check("discover.fallback", "An older server survives an opening server/discover")
                    .detail("Clients of both eras send server/discover first, and then initialize to the same process.")
                    .see("basic/lifecycle#initialization")
                    .in(Era.HANDSHAKE)
                    .at(Check.Stage.CLOSING)
                    .savesAStartBy(Prelude.DISCOVER)
                    .run(LifecycleChecks::fallBack));

    private LifecycleChecks() {}

    private static void requireMembers(
            Probe server, Exchange opening, String pointers, Predicate<JsonNode> fits, String expected) {
        for (String pointer : pointers.split(" ", -1)) {
            JsonNode member = opening.result().at(pointer);
            if (!fits.test(member)) {
                server.report(Finding.fail(
                                "result" + pointer.replace('/', '.') + " is " + Json.describe(member) + ". It must be "
                                        + expected + ".",
                                Exhibits.of(opening))
                        .telling(Mismatch.story("/result" + pointer, member)));
            }
        }
    }

    private static void fallBack(Probe server) {
        OtherClients.EraProbe probe = server.fallBackFromDiscover()
                .orElseThrow(() -> Halt.notApplicable("The server speaks the stateless era, so no client falls back."));
        Exchange initialize = probe.fallback().orElseThrow();
        if (initialize.isSuccess()) {
            probe.session()
                    .handshake()
                    .http()
                    .flatMap(LifecycleChecks::judgeRefusal)
                    .ifPresent(server::report);
        } else {
            if (server.transport() != TransportKind.STDIO) {
                // Skips if the server opens no second session for any client.
                server.session();
            }
            Optional<Event.Ended> death =
                    initialize.fate() instanceof Fate.Died died ? Optional.of(died.ending()) : Optional.empty();
            String outcome = death.map(Event.Ended::how)
                    .orElse(initialize.isAnswered() ? "refused initialize" : "did not answer initialize");
            server.report(Finding.warn(
                    "After server/discover the server " + outcome
                            + ", so clients that try the newer era first, such as Antigravity, cannot connect."
                            + " Answer an unknown first request with -32601, and keep serving.",
                    Exhibits.join(
                            Exhibits.of(probe.session().handshake(), initialize),
                            Exhibits.stderr(death.map(Event.Ended::stderr).orElse("")))));
        }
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
