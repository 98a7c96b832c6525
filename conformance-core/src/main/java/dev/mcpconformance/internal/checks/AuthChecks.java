package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.HttpProbe;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.JsonReader;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a server that was given a token does without it. The kit does not log in. */
final class AuthChecks {
    private static final String WELL_KNOWN = "/.well-known/oauth-protected-resource";
    private static final String MADE_UP = "Bearer mcp-conformance-made-up-token";

    /**
     * How the server takes a request with no token.
     *
     * @param named the address of the resource metadata in the challenge
     * @param metadata the response that holds it, if it was found on the server's origin
     */
    private record Protection(HttpExchange refusal, Optional<String> named, Optional<HttpExchange> metadata) {
        /** Authorization is optional, so only a server that follows the specification's scheme is held to it. */
        Verdict verdict() {
            return named.isPresent() || metadata.isPresent() ? Verdict.FAIL : Verdict.WARN;
        }
    }

    static final List<Check> ALL = List.of(
            auth("auth.missing-token-401", "A request without a token gets status 401")
                    .verifies("auth.missing-token-401")
                    .run(server -> {
                        Protection protection = protection(server);
                        if (protection.refusal().status() != 401) {
                            server.report(Finding.of(
                                    protection.verdict(),
                                    "A request without a token got status "
                                            + protection.refusal().status() + ". Only 401 makes a client log in.",
                                    Exhibits.of(protection.refusal())));
                        }
                    }),
            auth("auth.invalid-token-401", "A request with a made-up token gets status 401")
                    .verifies("auth.invalid-token-401")
                    .run(server -> {
                        HttpExchange http = knock(server, headers -> headers.with(Headers.AUTHORIZATION, MADE_UP));
                        if (http.status() != 401) {
                            server.report(Finding.of(
                                    protection(server).verdict(),
                                    http.isSuccess()
                                            ? "A request with a made-up token was served. Verify each token, and answer 401 if it is not valid."
                                            : "A request with a made-up token got status " + http.status()
                                                    + ". Only 401 makes a client fetch a new one.",
                                    Exhibits.of(http)));
                        }
                    }),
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

    private static HttpExchange knock(Probe server, UnaryOperator<Headers> change) {
        if (!server.http().requests().isGiven(Headers.AUTHORIZATION)) {
            throw Halt.skip("No Authorization header was given. If the server takes a token, pass it with --header.");
        }
        HttpProbe stranger = server.stranger();
        return stranger.attempt(stranger.opening(server.revision()), change);
    }

    private static Protection protection(Probe server) {
        return server.once(Protection.class, () -> {
            HttpExchange refusal = knock(server, headers -> headers.without(Headers.AUTHORIZATION));
            if (refusal.isSuccess()) {
                throw Halt.skip("The server opens a connection without a token.");
            }
            HttpProbe stranger = server.stranger();
            Optional<String> named = parameter(refusal, "resource_metadata");
            String path = stranger.requests().url().getRawPath().replaceFirst("/$", "");
            return new Protection(
                    refusal,
                    named,
                    named.map(Stream::of)
                            .orElseGet(() ->
                                    Stream.of(WELL_KNOWN + path, WELL_KNOWN).distinct())
                            .flatMap(address -> stranger.requests().document(address).stream())
                            .map(stranger::attempt)
                            .filter(http -> named.isPresent()
                                    || (http.isSuccess() && json(http).has("resource")))
                            .findFirst());
        });
    }

    private static void judgeMetadata(Probe server, Protection protection) {
        HttpExchange refusal = protection.refusal();
        if (protection.metadata().isEmpty() && protection.named().isPresent()) {
            throw Halt.skip("The resource metadata is on another origin, and the kit talks only to the server.");
        }
        if (protection.metadata().isEmpty()) {
            server.report(Finding.warn(
                            "The server asks for a token and publishes no resource metadata, so clients cannot log in and each user must be given a header. That is fine for a static token.",
                            Exhibits.of(refusal))
                    .breaking("auth.follow-spec"));
            return;
        }
        HttpExchange metadata = protection.metadata().get();
        if (!metadata.isSuccess()
                || !json(metadata).path("authorization_servers").path(0).isTextual()) {
            server.report(Finding.fail(
                            "The resource metadata "
                                    + (metadata.isSuccess()
                                            ? "names no authorization server"
                                            : "got status " + metadata.status())
                                    + ", so a client cannot log in. Serve JSON with resource and authorization_servers there, to anyone.",
                            Exhibits.of(metadata))
                    .breaking("auth.resource-metadata"));
        } else if (protection.named().isEmpty()
                && server.revision() == Revision.V2025_06_18
                && refusal.status() == 401) {
            server.report(Finding.fail(
                            "The 401 does not point to the resource metadata. Send WWW-Authenticate: Bearer resource_metadata=\"…\".",
                            Exhibits.of(refusal))
                    .breaking("auth.www-authenticate"));
        }
    }

    private static void judgeScopes(Probe server, Protection protection) {
        List<String> published = protection.metadata().stream()
                .flatMap(http -> Json.elements(json(http).path("scopes_supported")))
                .map(JsonNode::asText)
                .toList();
        Optional<String> demanded = parameter(protection.refusal(), "scope");
        if (published.isEmpty() && demanded.isEmpty()) {
            throw Halt.skip("The server names no scope.");
        }
        if (server.revision().era() == Era.STATELESS
                && (published.contains("offline_access")
                        || List.of(demanded.orElse("").split(" ", -1)).contains("offline_access"))) {
            server.report(Finding.warn(
                            "The server asks for the scope offline_access, which is for refresh tokens and is no need of a resource. Leave it out.",
                            Exhibits.of(protection.metadata().orElse(protection.refusal())))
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

    private static JsonNode json(HttpExchange http) {
        return JsonReader.DEFAULT.tryRead(http.body()).orElse(MissingNode.getInstance());
    }
}
