package dev.mcpconformance.internal.checks.lifecycle;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Expectation;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Versions that do not exist. */
public final class VersionChecks {
    private static final String FUTURE = "2098-01-01";
    private static final String PAST = "1900-01-01";

    /** Never published as a revision, though early SDKs speak it. */
    private static final String PRE_RELEASE = "2024-10-07";

    public static final List<Check> ALL = List.of(
            check("version.counter-offer", "initialize with an unknown version is answered with a real one")
                    .verifies("version.counter-offer", "version.counter-offer-latest")
                    .in(Era.HANDSHAKE)
                    .afterOpening(opening -> opening.offering(FUTURE), (server, opened) -> {
                        server.expect(
                                opened.handshake(),
                                Expectation.noError(opening -> Faults.warning(
                                                "The server refused a version that it does not know, so a newer client cannot connect. Answer with the newest version that it supports.",
                                                opening)
                                        .breaking("version.counter-offer")));
                        server.expect(opened.handshake(), VersionChecks::judgeAgreedVersion);
                        Revision newest = server.survey().revision();
                        server.expect(
                                opened.handshake(),
                                opening -> agreed(opening)
                                        .filter(offered -> offered.isBefore(newest))
                                        .map(older -> Faults.warning(
                                                        "The server's counter-offer is " + older + ", though it speaks "
                                                                + newest + ". Offer the newest that it supports.",
                                                        opening)
                                                .breaking("version.counter-offer-latest")));
                    }),
            check("version.echo", "initialize with a version that the server speaks is answered with that version")
                    .enforces("version.echo")
                    .needs(Need.REOPENING)
                    .run(VersionChecks::echo),
            check("version.stateless-offer", "initialize does not agree to a revision that has no initialize")
                    .detail(
                            "Clients offer their newest version. A server that agrees to 2026-07-28 is held to its form of results.")
                    .verifies("version.counter-offer")
                    .in(Era.HANDSHAKE)
                    .afterOpening(
                            opening -> opening.offering(Era.STATELESS.newest().date()), VersionChecks::statelessOffer),
            check("version.unsupported", "A request in an unknown version gets error -32022")
                    .detail("Sent after valid requests, since each request stands alone.")
                    .verifies("version.unsupported-error", "stateless.no-prior-context")
                    .in(Era.STATELESS)
                    .run(server -> {
                        Question usual = server.survey().usual().question();
                        Exchange request = server.ask(usual.withMeta(MetaKey.PROTOCOL_VERSION, TextNode.valueOf(PAST)));
                        server.expect(
                                request,
                                sent -> sent.reply()
                                        .filter(reply -> reply.isIntact()
                                                && (!reply.isError()
                                                        || reply.error()
                                                                .path("code")
                                                                .isNumber())
                                                && !reply.hasErrorCode(ErrorCode.UNSUPPORTED_VERSION))
                                        .map(reply -> Faults.failure(
                                                "A request in version " + PAST
                                                        + " must get error -32022. Check the version of each request, not only of the first.",
                                                sent)));
                    }));

    private VersionChecks() {}

    private static Optional<Revision> agreed(Exchange initialize) {
        return Revision.of(initialize.result().path("protocolVersion").asText());
    }

    private static void echo(Probe server) {
        Revision named = server.survey().revision();
        if (server.survey()
                        .handshake()
                        .params()
                        .path("protocolVersion")
                        .asText()
                        .equals(named.date())
                && agreed(server.survey().handshake()).isPresent()) {
            return;
        }
        Exchange opening = server.repeatOpening(UnaryOperator.identity())
                .orElseGet(() -> server.open(UnaryOperator.identity()).handshake());
        if (agreed(opening).isEmpty()) {
            throw Halt.sameFault("The server agreed to no known version.");
        }
        server.expect(
                opening,
                request -> agreed(request)
                        .filter(answer -> answer != named)
                        .map(answer -> Faults.failure(
                                "The server had named " + named + " as its own, and answered an offer of it with "
                                        + answer + ". Repeat a version that is supported.",
                                request)));
    }

    private static void statelessOffer(Probe server, Session opened) {
        Exchange opening = opened.handshake();
        if (!opened.isAccepted()) {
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
                    .showing(Symptom.UNUSABLE_VERSION));
        } else {
            server.expect(opening, VersionChecks::judgeAgreedVersion);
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
        Finding unusable = Finding.warn(cause, Exhibits.of(initialize)).showing(Symptom.UNUSABLE_VERSION);
        return Optional.of(exists ? unusable : unusable.asFailureOf("version.counter-offer"));
    }
}
