package dev.mcpconformance.internal.checks.auth;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.oauth.Mint;
import dev.mcpconformance.internal.oauth.TokenFlaw;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A server must refuse each request that has no good token, with the status that makes a client get one. */
public final class TokenChecks {
    private static final String INVALID = "auth.invalid-token-401";

    public static final List<Check> ALL = List.of(
            withAnyToken("auth.missing-token-401", "A request without a token gets status 401")
                    .verifies("auth.missing-token-401")
                    .run(TokenChecks::missingToken),
            withAnyToken(INVALID, "A request with a made-up token gets status 401")
                    .verifies(INVALID)
                    .run(server -> requireRefused(
                            Gate.of(server).requireShut(),
                            List.of(Credential.MADE_UP),
                            INVALID,
                            "Verify each token, and answer 401 if it is not valid.")),
            withAnyToken("auth.malformed-400", "A malformed Authorization header gets status 400 or 401")
                    .verifies("auth.malformed-400")
                    .run(TokenChecks::malformed),
            asIssuer("auth.expired", "An expired token gets status 401")
                    .verifies(INVALID)
                    .run(flawed(INVALID, "Compare exp with the time, and answer 401.", TokenFlaw.EXPIRED)),
            asIssuer("auth.not-before", "A token that is not valid yet gets status 401")
                    .verifies(INVALID)
                    .run(flawed(INVALID, "Compare nbf with the time, and answer 401.", TokenFlaw.NOT_YET_VALID)),
            asIssuer("auth.audience", "A token for another resource gets status 401")
                    .enforces("auth.audience")
                    .run(flawed(
                            "auth.audience",
                            "So any service that a user has logged in to can act as that user here. Require aud to hold exactly the server's resource, and answer 401.",
                            TokenFlaw.OTHER_AUDIENCE,
                            TokenFlaw.NEIGHBOURING_AUDIENCE,
                            TokenFlaw.NO_AUDIENCE)),
            asIssuer("auth.issuer", "A token from another issuer gets status 401")
                    .verifies(INVALID)
                    .run(flawed(
                            INVALID,
                            "Require iss to be exactly the issuer that the server trusts, and answer 401.",
                            TokenFlaw.OTHER_ISSUER)),
            asIssuer("auth.signature", "A token that the issuer has not signed gets status 401")
                    .verifies(INVALID)
                    .run(flawed(
                            INVALID,
                            "So anyone can write a token. Verify the signature with the issuer's keys, allow only its algorithms, and answer 401.",
                            TokenFlaw.UNKNOWN_KEY,
                            TokenFlaw.WRONG_SIGNATURE,
                            TokenFlaw.UNSIGNED)),
            asIssuer("auth.query-token", "A token in the query string is ignored")
                    .see("basic/authorization/index#token-requirements")
                    .run(TokenChecks::inTheQuery));

    private TokenChecks() {}

    static Check.Builder withAnyToken(String id, String title) {
        return check(id, title)
                .detail("Runs when the kit has a token. A server that publishes no OAuth metadata warns at most.")
                .over(TransportKind.HTTP, TransportKind.SSE)
                .in(revision -> revision != Revision.V2024_11_05);
    }

    /** Its tokens are made for the run, so no script can repeat them. */
    static Check.Builder asIssuer(String id, String title) {
        return withAnyToken(id, title)
                .detail("Runs when the server trusts the kit's issuer.")
                .steersCalls();
    }

    private static void missingToken(Probe server) {
        Gate gate = Gate.of(server);
        if (gate.isOpen() && server.session().http().access().tokens().isPresent()) {
            server.report(
                    gate.refusal()
                            .finding(
                                    Verdict.WARN,
                                    "The kit has got a token for this server, which serves all that the kit may ask without one. Is its authorization turned on? If only some tools need a token, name one with --tool."));
        } else {
            requireRefused(gate.requireShut(), List.of(Credential.NONE), "auth.missing-token-401", "");
        }
    }

    private static Consumer<Probe> flawed(String requirement, String fix, TokenFlaw... flaws) {
        return server -> {
            Mint mint = Gate.mint(server);
            requireRefused(
                    Gate.of(server).requireInterestInTokens(),
                    Stream.of(flaws)
                            .map(flaw -> Credential.token(flaw.description(), mint.with(flaw)))
                            .toList(),
                    requirement,
                    fix);
        };
    }

    /** Only a POST is held to the status, since a server need not have a GET or a DELETE at all. */
    private static void requireRefused(Gate gate, List<Credential> credentials, String requirement, String fix) {
        gate.tryEverywhere(credentials, attempt -> {
            if (attempt.isServed()) {
                return Optional.of(served(gate, attempt, fix).breaking(requirement));
            }
            return Optional.of(attempt)
                    .filter(refused -> refused.place().isPost() && refused.status() != 401)
                    .map(refused -> wrongStatus(gate, refused));
        });
    }

    private static Finding served(Gate gate, Attempt attempt, String fix) {
        boolean isGuardedOnlyAtTheOpening =
                attempt.place() != Place.OPENING && gate.places().contains(Place.OPENING);
        Finding finding = attempt.finding(
                gate.verdict(),
                attempt.story()
                        + (isGuardedOnlyAtTheOpening
                                ? " on a connection that had been opened with a good one. Verify the token of every request in full: a session's id is no credential."
                                : ". " + fix));
        boolean takesAnyToken = List.of(Credential.NONE, Credential.MADE_UP).contains(attempt.credential())
                || gate.attempt(Credential.MADE_UP, attempt.place()).isServed();
        return takesAnyToken
                ? finding.showing(Symptom.TOKEN_UNCHECKED, attempt.place().name())
                : finding;
    }

    private static Finding wrongStatus(Gate gate, Attempt attempt) {
        if (attempt.credential().equals(Credential.NONE)) {
            return attempt.finding(gate.verdict(), attempt.story() + ". Only 401 makes a client log in.");
        }
        return attempt.finding(
                        gate.verdict(),
                        attempt.story() + ". Only 401 makes a client fetch a new one."
                                + (attempt.status() >= 500 ? " Catch what the verifier throws." : ""))
                .breaking(INVALID)
                .showing(Symptom.TOKEN_STATUS, Integer.toString(attempt.status()));
    }

    /** The specification does not say which requests are malformed, so a server may take these for a bad token. */
    private static void malformed(Probe server) {
        Gate gate = Gate.of(server).requireShut();
        Place place = gate.refusal().place();
        Stream.of(
                        Credential.header("the word Bearer and no token", "Bearer"),
                        Credential.token("a token that has a space in it", "made up"))
                .map(credential -> gate.attempt(credential, place))
                .filter(attempt -> attempt.isServed() || attempt.status() >= 500)
                .findFirst()
                .map(attempt -> attempt.isServed()
                        ? served(gate, attempt, "Refuse it with 400 or 401.")
                        : attempt.finding(
                                        gate.verdict(),
                                        attempt.story()
                                                + ". Catch what the reading of the header throws, and answer 400 or 401.")
                                .showing(Symptom.TOKEN_STATUS, Integer.toString(attempt.status())))
                .ifPresent(server::report);
    }

    /** A real token is never sent in this way, since a URL ends up in logs. */
    private static void inTheQuery(Probe server) {
        String token = Gate.mint(server).good();
        Credential inQuery = new Credential(
                "a good token in its query string, and none in a header,",
                input -> Credential.NONE.change().apply(input).withQuery("access_token=" + token));
        Gate gate = Gate.of(server).requireShut();
        gate.tryEverywhere(
                List.of(inQuery),
                attempt -> Optional.of(attempt)
                        .filter(any -> attempt.isServed()
                                && !gate.attempt(Credential.NONE, attempt.place())
                                        .isServed())
                        .map(
                                any -> attempt.finding(
                                        Verdict.WARN,
                                        attempt.story()
                                                + ". A URL ends up in logs and in a browser's history. Read the token only from the Authorization header.")));
    }
}
