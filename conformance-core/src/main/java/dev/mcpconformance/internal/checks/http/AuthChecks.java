package dev.mcpconformance.internal.checks.http;

import static dev.mcpconformance.internal.checks.Check.check;
import static dev.mcpconformance.internal.checks.http.OwnRequests.attempt;
import static dev.mcpconformance.internal.checks.http.OwnRequests.opening;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Json;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a server that was given a token does without it. The kit does not log in. */
public final class AuthChecks {
    private static final String WELL_KNOWN = "/.well-known/oauth-protected-resource";
    private static final String UNAUTHORIZED = "a request without a good token";
    private static final String MADE_UP = "Bearer mcp-conformance-made-up-token";

    /**
     * How the server takes requests with no token.
     *
     * @param opening the request that opens a connection
     * @param later one on a connection that was opened with the token
     * @param named the address of the resource metadata in the challenge
     * @param metadata that document, if it was found on the server's origin
     */
    private record Protection(
            HttpExchange opening, HttpExchange later, Optional<String> named, Optional<ResourceMetadata> metadata) {
        HttpExchange refusal() {
            return opening.isSuccess() ? later : opening;
        }

        /** Authorization is optional, so only a server that follows the specification's scheme is held to it. */
        Finding finding(String cause, HttpExchange http) {
            return Finding.of(
                    named.isPresent() || metadata.isPresent() ? Verdict.FAIL : Verdict.WARN, cause, Exhibits.of(http));
        }

        Finding onlyAtOpening(String token, HttpExchange served) {
            return finding(
                            "A request with " + token
                                    + " was served on a connection that had been opened with a good one. Verify the token of every request: a session's id is no credential.",
                            served)
                    .showing(Symptom.TOKEN_CHECKED_ONCE);
        }
    }

    public static final List<Check> ALL = List.of(
            auth("auth.missing-token-401", "A request without a token gets status 401")
                    .verifies("auth.missing-token-401")
                    .run(AuthChecks::missingToken),
            auth("auth.invalid-token-401", "A request with a made-up token gets status 401")
                    .verifies("auth.invalid-token-401")
                    .run(AuthChecks::madeUpToken),
            auth("auth.resource-metadata", "A client can find out where to get a token")
                    .verifies(
                            "auth.resource-metadata",
                            "auth.metadata-discovery",
                            "auth.www-authenticate",
                            "auth.follow-spec")
                    .in(revision -> !revision.isBefore(Revision.V2025_06_18))
                    .run(server -> judgeMetadata(server, protection(server))),
            auth("auth.scopes", "The challenge names its scopes, and offline_access is not among them")
                    .verifies("auth.challenge-scope", "auth.no-offline-access")
                    .in(revision -> !revision.isBefore(Revision.V2025_11_25))
                    .run(server -> judgeScopes(server, protection(server))));

    private AuthChecks() {}

    private static Check.Builder auth(String id, String title) {
        return check(id, title)
                .detail(
                        "Runs when an Authorization header is given. A server that publishes no OAuth metadata warns at most.")
                .over(TransportKind.HTTP, TransportKind.SSE)
                .in(revision -> revision != Revision.V2024_11_05);
    }

    private static void missingToken(Probe server) {
        Protection protection = protection(server);
        for (HttpExchange http : List.of(protection.refusal(), protection.later())) {
            if (http.isSuccess()) {
                server.report(protection.onlyAtOpening("no token", http));
            } else if (http.status() != 401) {
                server.report(protection.finding(
                        "A request without a token got status " + http.status() + ". Only 401 makes a client log in.",
                        http));
            }
        }
    }

    private static void madeUpToken(Probe server) {
        Protection protection = protection(server);
        UnaryOperator<Headers> madeUp = headers -> headers.with(Headers.AUTHORIZATION, MADE_UP);
        // A server that lets anyone open a connection need not look at the token there.
        boolean guardsOpening = !protection.opening().isSuccess();
        HttpExchange http = guardsOpening ? open(server, madeUp) : askLater(server, madeUp);
        if (guardsOpening && http.status() == 401) {
            http = askLater(server, madeUp);
            if (http.isSuccess()) {
                server.report(protection.onlyAtOpening("a made-up token", http));
                return;
            }
        }
        if (http.status() != 401) {
            server.report(protection.finding(
                    http.isSuccess()
                            ? "A request with a made-up token was served. Verify each token, and answer 401 if it is not valid."
                            : "A request with a made-up token got status " + http.status()
                                    + ". Only 401 makes a client fetch a new one.",
                    http));
        }
    }

    private static HttpExchange open(Probe server, UnaryOperator<Headers> change) {
        return attempt(
                server, opening(server, server.survey().revision(), change).invalid(UNAUTHORIZED));
    }

    /** Asks for the most that a token could guard, since a server may leave ping, and even its lists, open to all. */
    private static HttpExchange askLater(Probe server, UnaryOperator<Headers> change) {
        Question question = Stream.concat(
                        server.survey().tools().succeededSoFar().stream().filter(Sample::isCheap),
                        server.survey().samples().stream()
                                .filter(sample -> sample.isSuccess()
                                        && sample.question().method().endsWith("/list")))
                .findFirst()
                .orElseGet(() -> server.survey().usual())
                .question();
        return attempt(server, Input.of(question).withHeaders(change).invalid(UNAUTHORIZED));
    }

    private static Protection protection(Probe server) {
        if (!server.session().http().isGiven(Headers.AUTHORIZATION)) {
            throw Halt.notApplicable(
                    "No Authorization header was given. If the server takes a token, pass it with --header.");
        }

        UnaryOperator<Headers> noToken = headers -> headers.without(Headers.AUTHORIZATION);
        HttpExchange opening = open(server, noToken);
        HttpExchange later = askLater(server, noToken);
        if (opening.isSuccess() && later.isSuccess()) {
            throw Halt.notApplicable("The server serves requests without a token.");
        }
        Optional<String> named = parameter(opening.isSuccess() ? later : opening, "resource_metadata");
        return new Protection(opening, later, named, findMetadata(server, named));
    }

    private static Optional<ResourceMetadata> findMetadata(Probe server, Optional<String> named) {
        URI url = server.session().http().url();
        return named.map(Stream::of)
                .orElseGet(() -> Stream.of(WELL_KNOWN + url.getRawPath().replaceFirst("/$", ""), WELL_KNOWN)
                        .distinct())
                .flatMap(address -> server.session().http().document(address).stream())
                .map(request -> new ResourceMetadata(
                        attempt(server, Input.http(any -> request).fromStranger()), url))
                .filter(metadata -> named.isPresent() || metadata.isMeantAsSuch())
                .findFirst();
    }

    private static void judgeMetadata(Probe server, Protection protection) {
        HttpExchange refusal = protection.refusal();
        if (protection.metadata().isEmpty() && protection.named().isPresent()) {
            throw Halt.notAllowed("The resource metadata is on another origin, and the kit talks only to the server.");
        }
        if (protection.metadata().isEmpty()) {
            server.report(Finding.warn(
                            "The server asks for a token and publishes no resource metadata, so clients cannot log in and each user must be given a header. That is fine for a static token.",
                            Exhibits.of(refusal))
                    .breaking("auth.follow-spec"));
            return;
        }
        protection.metadata().get().fault().ifPresent(server::report);
        if (protection.named().isEmpty()
                && server.survey().revision() == Revision.V2025_06_18
                && refusal.status() == 401) {
            server.report(Finding.fail(
                            "The 401 does not point to the resource metadata. Send WWW-Authenticate: Bearer resource_metadata=\"…\".",
                            Exhibits.of(refusal))
                    .breaking("auth.www-authenticate"));
        }
    }

    private static void judgeScopes(Probe server, Protection protection) {
        List<String> published = protection.metadata().stream()
                .flatMap(metadata -> Json.elements(metadata.json().path("scopes_supported")))
                .map(JsonNode::asText)
                .toList();
        Optional<String> demanded = parameter(protection.refusal(), "scope");
        if (published.isEmpty() && demanded.isEmpty()) {
            throw Halt.notApplicable("The server names no scope.");
        }
        if (server.survey().revision().era() == Era.STATELESS
                && (published.contains("offline_access")
                        || List.of(demanded.orElse("").split(" ", -1)).contains("offline_access"))) {
            server.report(Finding.warn(
                            "The server asks for the scope offline_access, which is for refresh tokens and is no need of a resource. Leave it out.",
                            Exhibits.of(protection
                                    .metadata()
                                    .map(ResourceMetadata::http)
                                    .orElse(protection.refusal())))
                    .breaking("auth.no-offline-access"));
        } else if (demanded.isEmpty()) {
            server.report(Finding.warn(
                            "The challenge has no scope parameter, so a client asks for every scope that the metadata lists. Name those that are needed.",
                            Exhibits.of(protection.refusal()))
                    .breaking("auth.challenge-scope"));
        }
    }

    private static Optional<String> parameter(HttpExchange refusal, String name) {
        Matcher value = Pattern.compile("(?i)(?<![\\w-])" + name + "\\s*=\\s*(?:\"([^\"]*)\"|([^\\s,]+))")
                .matcher(refusal.header(Headers.CHALLENGE).orElse(""));
        return value.find()
                ? Optional.of(
                        value.group(1) == null ? value.group(2) : value.group(1).replace("\\/", "/"))
                : Optional.empty();
    }
}
