package dev.mcpconformance.internal.checks.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.transport.http.Origin;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.JsonReader;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;

/** Judges the document in which a protected server says what it is, and who issues its tokens (RFC 9728). */
record ResourceMetadata(HttpExchange http, URI serverUrl) {
    private static final String REQUIREMENT = "auth.resource-metadata";

    JsonNode json() {
        return JsonReader.DEFAULT.tryRead(http.body()).orElse(MissingNode.getInstance());
    }

    /** False for whatever else a server may answer at a well-known address, such as its home page. */
    boolean isMeantAsSuch() {
        return http.isSuccess() && (json().has("resource") || json().has("authorization_servers"));
    }

    Optional<Finding> fault() {
        if (!http.isSuccess() || !json().path("authorization_servers").path(0).isTextual()) {
            String problem = (http.isSuccess() ? "names no authorization server" : "got status " + http.status())
                    + ", so a client cannot log in. Serve JSON with resource and authorization_servers there, to anyone.";
            return http.isSuccess()
                    ? failure(problem)
                    : failure(problem).map(finding -> finding.breaking(REQUIREMENT, "auth.metadata-discovery"));
        }
        JsonNode resource = json().path("resource");
        String fix = " Set resource to the URL that clients connect to.";
        if (!resource.isTextual()) {
            return failure("names no resource, so a client must not use it." + fix);
        }
        String names = "names the resource " + Excerpts.of(resource);
        return switch (kinship(resource.asText())) {
            case SAME -> Optional.empty();
            case PARENT ->
                warning(names
                        + ", a parent of the server's URL. Some clients accept that, and others want the very URL."
                        + fix);
            case OTHER_LOOPBACK_NAME ->
                warning(
                        names
                                + ", which calls this machine by another name. A client that uses the kit's URL must not use it, so give clients and the kit that one.");
            case OTHER ->
                failure(names + ", which is not the URL that the kit was given, so a client must not use it." + fix);
        };
    }

    private enum Kinship {
        SAME,
        PARENT,
        OTHER_LOOPBACK_NAME,
        OTHER
    }

    private Kinship kinship(String resource) {
        URI named;
        try {
            named = new URI(resource);
        } catch (URISyntaxException notAUrl) {
            return Kinship.OTHER;
        }
        Origin own = Origin.of(serverUrl).orElseThrow();
        Origin origin = Origin.of(named).orElse(null);
        if (origin == null || !folder(serverUrl).startsWith(folder(named))) {
            return Kinship.OTHER;
        }
        if (origin.equals(own)) {
            return folder(named).equals(folder(serverUrl)) ? Kinship.SAME : Kinship.PARENT;
        }
        return own.isLoopback() && origin.isLoopback() && origin.port() == own.port() && origin.secure() == own.secure()
                ? Kinship.OTHER_LOOPBACK_NAME
                : Kinship.OTHER;
    }

    /** Clients differ over a slash at the end, and the specification lets them. */
    private static String folder(URI uri) {
        return uri.getRawPath().replaceFirst("/?$", "/");
    }

    private Optional<Finding> warning(String problem) {
        return Optional.of(Finding.warn("The resource metadata " + problem, Exhibits.of(http))
                .breaking());
    }

    private Optional<Finding> failure(String problem) {
        return warning(problem).map(finding -> finding.asFailureOf(REQUIREMENT));
    }
}
