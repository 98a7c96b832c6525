package dev.mcpconformance.proof;

import static dev.mcpconformance.proof.HttpProofs.advises;
import static dev.mcpconformance.proof.HttpProofs.fails;
import static dev.mcpconformance.proof.HttpProofs.warns;

import dev.mcpconformance.internal.spec.TransportKind;
import java.util.List;
import java.util.stream.Stream;

/** The faults of a protected server. Every check of the area runs, so that each fault is seen to be reported just once. */
final class AuthProofs {
    static final List<Proof> ALL = Stream.of(anyToken(), discovery(), flawedTokens(), permissions())
            .flatMap(List::stream)
            .map(proof -> proof.with(options -> options.only("auth.*", "tasks.auth-isolation")))
            .toList();

    private AuthProofs() {}

    private static List<Proof> anyToken() {
        return List.of(
                fails("no-token-403", "auth.missing-token-401", "got status 403"),
                fails("any-token-accepted", "auth.invalid-token-401", "made-up token was served"),
                fails("token-only-at-opening", "auth.missing-token-401", "a session's id is no credential"),
                fails("any-token-in-session", "auth.invalid-token-401", "a session's id is no credential"),
                fails(
                        "token-only-on-post",
                        "auth.missing-token-401",
                        "The GET for a session's stream with no token was served"),
                fails(
                        "token-only-on-post",
                        "auth.missing-token-401",
                        "The DELETE of a session with no token was served"),
                warns("token-never-asked-for", "auth.missing-token-401", "Is its authorization turned on?"),
                fails("empty-token-500", "auth.malformed-400", "the word Bearer and no token got status 500"));
    }

    private static List<Proof> discovery() {
        return List.of(
                fails("metadata-no-resource", "auth.resource-metadata", "names no resource"),
                fails("metadata-other-resource", "auth.resource-metadata", "not the URL that the kit was given"),
                warns("metadata-parent-resource", "auth.resource-metadata", "a parent of the server's URL"),
                fails("metadata-missing", "auth.resource-metadata", "got status 404"),
                fails("challenge-no-metadata", "auth.resource-metadata", "does not point to the resource metadata")
                        .in("2025-06-18"),
                fails("metadata-no-issuer", "auth.resource-metadata", "names no authorization server"),
                fails("metadata-issuer-no-url", "auth.resource-metadata", "that is no URL"),
                fails(
                        "no-resource-metadata",
                        "auth.resource-metadata",
                        "uses OAuth and publishes no resource metadata"),
                fails("issuer-unannounced", "auth.resource-metadata", "uses OAuth and publishes no resource metadata"),
                warns("static-token", "auth.resource-metadata", "fine for a static token"),
                warns("static-token", "auth.server-metadata", "fine for a static token")
                        .in("2025-03-26"),
                warns("metadata-final-slash", "auth.canonical-uri", "with a slash at the end"),
                advises("metadata-offline-access", "auth.scopes", "offline_access")
                        .stateless(),
                advises("challenge-no-scope", "auth.scopes", "no scope parameter"),
                fails("issuer-no-metadata", "auth.server-metadata", "GET /issuer/.well-known/openid-configuration"),
                fails("issuer-only-openid", "auth.server-metadata", "only at the address of OpenID Connect")
                        .in("2025-06-18"),
                fails("issuer-differs", "auth.server-metadata", "also in the slash at the end")
                        .stateless(),
                fails("issuer-metadata-misplaced", "auth.server-metadata", "under the endpoint's path")
                        .in("2025-03-26"),
                fails("default-token-endpoint-missing", "auth.server-metadata", "takes /token")
                        .in("2025-03-26"),
                fails("issuer-no-token-endpoint", "auth.endpoints", "no whole URL in token_endpoint"),
                fails("issuer-plain-http", "auth.endpoints", "http://login.invalid/authorize"),
                fails("issuer-no-pkce", "auth.pkce", "does not list S256"),
                warns("issuer-no-pkce", "auth.pkce", "does not list S256").in("2025-06-18"),
                fails("issuer-plain-pkce", "auth.pkce", "[\"plain\"]").in("2025-03-26"),
                warns("issuer-no-registration", "auth.registration", "must be given a client id"));
    }

    private static List<Proof> flawedTokens() {
        return List.of(
                fails("expiry-unchecked", "auth.expired", "expired an hour ago was served. Compare exp"),
                fails("expiry-unchecked", "auth.expired", "GET /sse").over(TransportKind.SSE),
                fails("expiry-only-at-opening", "auth.expired", "a session's id is no credential"),
                fails(
                        "expiry-unchecked-on-delete",
                        "auth.expired",
                        "The DELETE of a session with a token that expired"),
                fails("not-before-unchecked", "auth.not-before", "Compare nbf"),
                fails("audience-unchecked", "auth.audience", "a token for another service was served")
                        .stateless(),
                fails("audience-by-host", "auth.audience", "only begins like the server's resource"),
                fails("audience-optional", "auth.audience", "a token with no audience"),
                fails("audience-unchecked-on-get", "auth.audience", "auth.audience (GET)"),
                fails("issuer-unchecked", "auth.issuer", "Require iss"),
                fails("signature-unchecked", "auth.signature", "an unknown key"),
                fails("signature-optional", "auth.signature", "alg: none"),
                fails("bad-token-500", "auth.expired", "got status 500. Only 401"),
                warns("token-in-query", "auth.query-token", "only from the Authorization header"));
    }

    private static List<Proof> permissions() {
        return List.of(
                warns("scope-by-substring", "auth.insufficient-scope", "as whole words"),
                fails("scope-only-at-opening", "auth.insufficient-scope", "cannot open a connection"),
                fails("scope-401", "auth.insufficient-scope", "Answer 403"),
                warns("scope-no-challenge", "auth.insufficient-scope", "cannot ask for more"),
                warns("scopes-one-by-one", "auth.single-challenge", "Name every scope at once")
                        .stateless(),
                warns("session-of-any-user", "auth.session-user", "in the first user's session"),
                warns("session-of-any-user", "auth.session-user", "POST /messages")
                        .over(TransportKind.SSE),
                fails(
                        "tasks-of-the-session",
                        "tasks.auth-isolation",
                        "got its state, by using the first user's session"),
                fails("tasks-of-any-user", "tasks.auth-isolation", "cancelled it. Keep"));
    }
}
