package dev.mcpconformance.internal.checks.auth;

import static dev.mcpconformance.internal.checks.auth.TokenChecks.asIssuer;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.checks.http.OwnRequests;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.oauth.Mint;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Challenge;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** A valid token may still not be enough: it can lack a scope, or be another user's. */
public final class PermissionChecks {
    private static final String FORBIDDEN = "auth.forbidden-403";
    private static final String CHALLENGE = "auth.insufficient-scope";

    public static final List<Check> ALL = List.of(
            asIssuer(CHALLENGE, "A token with too little scope gets status 403, and a challenge that names the scope")
                    .verifies(FORBIDDEN, CHALLENGE)
                    .run(PermissionChecks::tooLittleScope),
            asIssuer("auth.single-challenge", "One challenge names every scope that a request needs")
                    .enforces("auth.single-challenge")
                    .run(PermissionChecks::followTheChallenge),
            asIssuer("auth.session-user", "One user's token does not reach another's session")
                    .see("basic/authorization/index#security-considerations")
                    .in(Era.HANDSHAKE)
                    .run(PermissionChecks::anotherUser));

    private PermissionChecks() {}

    /** Its scopes hold the needed ones as parts of their names, which a careless search would find. */
    private static Credential withTooLittleScope(Probe server) {
        Mint mint = Gate.mint(server);
        if (mint.scopes().isEmpty()) {
            throw Halt.notApplicable("The server names no scope.");
        }
        return Credential.token(
                "a token that lacks the scope " + quoted(mint.scopes()),
                mint.withScopes(mint.scopes().stream()
                        .map(scope -> "no-" + scope + "-at-all")
                        .toList()));
    }

    private static Optional<Attempt> firstRefusal(Gate gate, Credential credential) {
        return gate.places().stream()
                .filter(Place::isPost)
                .map(place -> gate.attempt(credential, place))
                .filter(attempt -> !attempt.isServed())
                .findFirst();
    }

    private static void tooLittleScope(Probe server) {
        Credential lacking = withTooLittleScope(server);
        Gate gate = Gate.of(server).requireInterestInTokens();
        Attempt refusal = firstRefusal(gate, lacking).orElse(null);
        if (refusal == null) {
            server.report(neverRefused(gate, lacking));
            return;
        }
        judgeRefusal(refusal, server.survey().revision()).ifPresent(server::report);
        if (refusal.place() == Place.OPENING) {
            gate.tryEverywhere(
                    List.of(lacking),
                    attempt -> Optional.of(attempt)
                            .filter(Attempt::isServed)
                            .map(
                                    served -> orUnchecked(
                                            gate,
                                            served,
                                            served.finding(
                                                    served.place().isPost() ? Verdict.FAIL : Verdict.WARN,
                                                    served.story()
                                                            + ", though that token cannot open a connection. Check the scope of every request, and answer 403."))));
        }
    }

    /** What each request needs is the server's choice, so only its own word counts against it. */
    private static Finding neverRefused(Gate gate, Credential lacking) {
        List<String> demanded = Challenge.of(gate.refusal().response()).scopes();
        if (demanded.isEmpty()) {
            throw Halt.notAllowed("Nothing that the kit may ask needs a scope. If a tool does, name it with --tool.");
        }
        Attempt served = gate.attempt(lacking, Place.REQUEST);
        return orUnchecked(
                gate,
                served,
                served.finding(
                                Verdict.WARN,
                                served.story()
                                        + ", though the server's challenge says that it needs " + quoted(demanded)
                                        + ". Check each token's scopes, as whole words, and answer 403. If only some tools need them, name one with --tool.")
                        .breaking());
    }

    /** Where any token is served, that is the fault. */
    private static Finding orUnchecked(Gate gate, Attempt served, Finding finding) {
        return gate.attempt(Credential.MADE_UP, served.place()).isServed()
                ? finding.showing(Symptom.TOKEN_UNCHECKED, served.place().name())
                : finding;
    }

    private static Optional<Finding> judgeRefusal(Attempt refusal, Revision revision) {
        if (refusal.status() == 401 || refusal.status() >= 500) {
            return Optional.of(refusal.finding(
                    Verdict.FAIL,
                    refusal.story()
                            + ". The token is valid, so a client that logs in again gets the same one. Answer 403."));
        }
        if (refusal.status() != 403) {
            return Optional.of(refusal.finding(
                    Verdict.WARN,
                    refusal.story() + " and an error. Only status 403 makes a client ask its user for more access."));
        }
        if (revision.isBefore(Revision.V2025_11_25)) {
            return Optional.empty();
        }
        Challenge challenge = Challenge.of(refusal.response());
        String fix =
                " Send WWW-Authenticate: Bearer error=\"insufficient_scope\", scope=\"…\", resource_metadata=\"…\".";
        if (!challenge.saysInsufficientScope() || challenge.scopes().isEmpty()) {
            return Optional.of(refusal.finding(
                    Verdict.WARN,
                    refusal.story()
                            + ", with no challenge that names the error and the scope, so a client cannot ask for more."
                            + fix));
        }
        return Optional.of(refusal.finding(
                                Verdict.WARN,
                                refusal.story() + ", and its challenge does not name the resource metadata." + fix)
                        .asAdvice())
                .filter(any -> challenge.resourceMetadata().isEmpty());
    }

    private static void followTheChallenge(Probe server) {
        Credential lacking = withTooLittleScope(server);
        Gate gate = Gate.of(server).requireInterestInTokens();
        Attempt first = firstRefusal(gate, lacking)
                .filter(refusal -> refusal.status() == 403
                        && !Challenge.of(refusal.response()).scopes().isEmpty())
                .orElseThrow(() -> Halt.notApplicable("No status 403 named a scope."));
        List<String> named = Challenge.of(first.response()).scopes();
        Attempt next = gate.attempt(
                Credential.token(
                        "a token that has " + quoted(named), Gate.mint(server).withScopes(named)),
                first.place());
        if (next.status() == 403) {
            server.report(Finding.warn(
                    next.story()
                            + ", though that is all that the challenge had asked for. Name every scope at once, so that the user is asked only once.",
                    Exhibits.of(first.http(), next.http())));
        }
    }

    private static void anotherUser(Probe server) {
        Credential other = Credential.token(
                "the valid token of another user", Gate.mint(server).ofAnotherUser());
        Gate gate = Gate.of(server).requireInterestInTokens();
        if (server.survey().transport() == TransportKind.HTTP && (!gate.hasSession() || servesAnySession(server))) {
            throw Halt.notApplicable("The server keeps no sessions.");
        }
        gate.tryEverywhere(
                List.of(other),
                attempt -> Optional.of(attempt)
                        .filter(any -> attempt.isServed() && attempt.place() != Place.OPENING)
                        .map(
                                served -> orUnchecked(
                                        gate,
                                        served,
                                        served.finding(
                                                Verdict.WARN,
                                                served.story()
                                                        + " in the first user's session. Any user who learns a session's id can so act in it. Keep the token's sub with each session, and answer 404 to any other."))));
    }

    private static boolean servesAnySession(Probe server) {
        return OwnRequests.isServed(
                server,
                OwnRequests.attempt(
                        server,
                        OwnRequests.usual(
                                        server,
                                        headers -> headers.with(
                                                Headers.SESSION_ID,
                                                new UUID(server.random().nextLong(), 0).toString()))
                                .invalid("an unknown session id")));
    }

    private static String quoted(List<String> scopes) {
        return Json.quote(Excerpts.cut(String.join(" ", scopes), 100));
    }
}
