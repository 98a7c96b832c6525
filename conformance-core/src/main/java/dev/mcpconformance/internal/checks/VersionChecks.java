package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Versions that do not exist. */
final class VersionChecks {
    private static final String FUTURE = "2098-01-01";
    private static final String PAST = "1900-01-01";

    /** Never published as a revision, though early SDKs speak it. */
    private static final String PRE_RELEASE = "2024-10-07";

    static final List<Check> ALL = List.of(
            check("version.counter-offer", "initialize with an unknown version is answered with a real one")
                    .verifies("version.counter-offer", "version.counter-offer-latest")
                    .in(Era.HANDSHAKE)
                    .opening(Visit.LAST, opening -> opening.offering(FUTURE))
                    .run(server -> {
                        Exchange opening = server.opened().handshake();
                        server.expect(opening, Faults::silence);
                        if (opening.reply().filter(Message::isError).isPresent()) {
                            server.report(Finding.warn(
                                            "The server refused a version that it does not know, so a newer client cannot connect. Answer with the newest version that it supports.",
                                            Exhibits.of(opening))
                                    .breaking("version.counter-offer"));
                        }
                        judgeAgreedVersion(opening).ifPresent(server::report);
                        agreed(opening)
                                .filter(offered -> offered.isBefore(server.revision()))
                                .ifPresent(older -> server.report(Finding.warn(
                                                "The server's counter-offer is " + older + ", though it speaks "
                                                        + server.revision() + ". Offer the newest that it supports.",
                                                Exhibits.of(opening))
                                        .breaking("version.counter-offer-latest")));
                    }),
            check("version.echo", "initialize with a version that the server speaks is answered with that version")
                    .enforces("version.echo")
                    .at(Check.Stage.REOPENING)
                    .run(server -> {
                        Exchange opening = server.openAgain(UnaryOperator.identity());
                        Revision answer = agreed(opening)
                                .orElseThrow(() -> Halt.sameFault("The server agreed to no known version."));
                        if (answer != server.revision()) {
                            server.fail(
                                    "The server had named " + server.revision()
                                            + " as its own, and answered an offer of it with " + answer
                                            + ". Repeat a version that is supported.",
                                    opening);
                        }
                    }),
            check("version.stateless-offer", "initialize does not agree to a revision that has no initialize")
                    .detail(
                            "Clients offer their newest version. A server that agrees to 2026-07-28 is held to its form of results.")
                    .verifies("version.counter-offer")
                    .in(Era.HANDSHAKE)
                    .opening(
                            Visit.SECOND,
                            opening -> opening.offering(Era.STATELESS.newest().date()))
                    .run(VersionChecks::statelessOffer),
            check("version.unsupported", "A request in an unknown version gets error -32022")
                    .detail("Sent after valid requests, since each request stands alone.")
                    .verifies("version.unsupported-error", "stateless.no-prior-context")
                    .in(Era.STATELESS)
                    .run(server -> {
                        Question usual = server.survey().on(CodePath.RESULT).question();
                        Exchange request = server.ask(usual.withMeta(MetaKey.PROTOCOL_VERSION, TextNode.valueOf(PAST)));
                        if (request.reply()
                                .filter(reply -> reply.isIntact()
                                        && (!reply.isError()
                                                || reply.error().path("code").isNumber())
                                        && !reply.hasErrorCode(ErrorCode.UNSUPPORTED_VERSION))
                                .isPresent()) {
                            server.fail(
                                    "A request in version " + PAST
                                            + " must get error -32022. Check the version of each request, not only of the first.",
                                    request);
                        }
                    }));

    private VersionChecks() {}

    private static Optional<Revision> agreed(Exchange initialize) {
        return Revision.of(initialize.result().path("protocolVersion").asText());
    }

    private static void statelessOffer(Probe server) {
        Exchange opening = server.opened().handshake();
        server.expect(opening, Faults::silence);
        if (!server.opened().isAccepted()) {
            throw Halt.notApplicable("The server did not accept the offer.");
        }
        if (agreed(opening).filter(revision -> revision.era() == Era.STATELESS).isEmpty()) {
            return;
        }
        Exchange next = server.ask(Question.of(server.survey().declares("tools") ? "tools/list" : "ping"));
        if (next.isSuccess() && !next.result().has("resultType")) {
            server.report(Finding.fail(
                            "The server agreed to 2026-07-28, and its next result has no resultType, so Claude Code shows no tools. Answer initialize with a version that has initialize.",
                            Exhibits.of(opening, next))
                    .telling("version/agreed"));
        } else {
            judgeAgreedVersion(opening).ifPresent(server::report);
        }
    }

    static Optional<Finding> judgeAgreedVersion(Exchange initialize) {
        String version = initialize.result().path("protocolVersion").textValue();
        if (version == null
                || Revision.of(version)
                        .filter(known -> known.era() == Era.HANDSHAKE)
                        .isPresent()) {
            return Optional.empty();
        }
        boolean exists = Revision.of(version).isPresent() || version.equals(PRE_RELEASE);
        String cause = "The server agreed to version " + Json.quote(Excerpts.cut(version, 40))
                + (exists ? ", which clients that send initialize do not speak." : ", which does not exist.")
                + " Repeat the client's version only if it is supported, and otherwise name one that is.";
        Finding unusable = Finding.warn(cause, Exhibits.of(initialize)).telling("version/agreed");
        return Optional.of(exists ? unusable : unusable.asFailureOf("version.counter-offer"));
    }
}
