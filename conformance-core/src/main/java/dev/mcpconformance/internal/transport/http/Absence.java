package dev.mcpconformance.internal.transport.http;

import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Origin;
import dev.mcpconformance.internal.wire.Unreachable;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Says why there is no MCP server to talk to, and what to try. */
public final class Absence {
    private static final String GIVE_A_TOKEN = "as in --header 'Authorization: Bearer ${TOKEN}'";
    private static final String LOG_IN =
            "Log in with --login, or with --client-id and --client-secret, or pass a token, " + GIVE_A_TOKEN + ".";

    /** The ways in which a server says that it refuses the Host header, where its status does not. */
    private static final Pattern BLAMES_THE_HOST = Pattern.compile(
            "(?i)\\bhost\\W{1,2}header|\\b(invalid|disallowed|blocked|untrusted) ?(http_)?host|\\bhost\\b[^\\n]{0,100}\\bnot allowed");

    /** A server may answer so to the opening of an era that it lacks, and then the other era deserves a try. */
    private static final Set<Integer> MAY_MEAN_THE_ERA = Set.of(400, 422, 500);

    private Absence() {}

    /** No response came. */
    static Unreachable of(IOException failure, String hop) {
        if (failure instanceof UnknownHostException) {
            return new Unreachable("The host of " + hop
                    + " is unknown. Check its spelling, and set HTTPS_PROXY if this network needs a proxy.");
        }
        if (failure instanceof ConnectException) {
            return new Unreachable(
                    "The connection to " + hop
                            + " was refused. Check that the server is running and that the port is right, or let the kit start it: --url 'http://127.0.0.1:{port}/mcp' -- COMMAND {port}");
        }
        if (failure instanceof SocketTimeoutException) {
            return new Unreachable("The connection to " + hop
                    + " timed out. Check the scheme, the host and the port, and any firewall or proxy on the way.");
        }
        if (failure instanceof SSLException) {
            return ofTls(failure, hop);
        }
        return new Unreachable("No HTTP response came from " + hop + ": " + failure.getMessage()
                + ". Check the port, and whether the URL needs https://.");
    }

    private static Unreachable ofTls(IOException failure, String hop) {
        List<Throwable> chain = Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .toList();
        String reason = String.valueOf(chain.get(chain.size() - 1).getMessage()).replaceFirst("\\.$", "");
        return new Unreachable(
                chain.stream().anyMatch(CertificateException.class::isInstance)
                        ? "The certificate of " + hop + " is not trusted: " + reason
                                + ". Use the name that it was issued for, and add its issuer to the trust store that -Djavax.net.ssl.trustStore names."
                        : "The TLS handshake with " + hop + " failed: " + reason
                                + ". If the server speaks plain HTTP, use http://.");
    }

    /** The first response, if it shows that no message will get through. */
    static Optional<Unreachable> of(HttpResponse response, String body, boolean hasMessage) {
        return cause(response, body, hasMessage).map(cause -> new Unreachable(cause, Excerpts.of(response, body), ""));
    }

    private static Optional<String> cause(HttpResponse response, String body, boolean hasMessage) {
        int status = response.status();
        String answered = "The server answered " + status;
        if (blamesTheHost(response, body)) {
            return Optional.of(
                    answered
                            + ": it does not accept the request's Host header. Add that host, with its port, to those that the server allows, or use a name that it allows, in the URL or with --header 'Host: NAME'.");
        }
        if (status == 407) {
            return Optional.ofNullable(proxyRefused(status).getMessage());
        }
        if (status / 100 == 3) {
            return Optional.of(
                    answered
                            + ", a redirect that the kit does not follow: it follows only 307 and 308, within the origin. If the address in Location is the server, give that URL.");
        }
        if (response.isRateLimit()) {
            return Optional.of(
                    answered
                            + " (too many requests) for longer than the kit waits. Try again later, or lift its rate limit for this client.");
        }
        if (hasMessage) {
            return Optional.empty();
        }
        if (status == 404 || status == 405) {
            return Optional.of(
                    answered
                            + ", and a GET opened no HTTP+SSE stream either, so the path is probably wrong. An MCP endpoint often ends in /mcp or /sse.");
        }
        if (response.isSuccess() && response.mediaType().contains("html")) {
            return Optional.of(
                    "The URL serves a web page, not MCP. Check the path: an MCP endpoint often ends in /mcp or /sse.");
        }
        if (status >= 502 && status <= 504) {
            return Optional.of(answered
                    + ", as a gateway does that cannot reach the server behind it. Check that the server is running.");
        }
        return response.isSuccess() || MAY_MEAN_THE_ERA.contains(status)
                ? Optional.empty()
                : Optional.of(noMessage(response));
    }

    /** What to say of a response to the opening that is over, and held no message. Waiting longer would not help. */
    public static String noMessage(HttpResponse response) {
        return "The server answered " + response.status()
                + " with no JSON-RPC message. Check that the URL is its MCP endpoint"
                + (response.isSuccess() ? "." : ", and look for the reason in the response and in the server's log.");
    }

    private static boolean blamesTheHost(HttpResponse response, String body) {
        return response.status() == 421
                || ((response.status() == 400 || response.status() == 403)
                        && BLAMES_THE_HOST.matcher(body).find());
    }

    static boolean refusesTheCaller(HttpResponse response, String body) {
        return (response.status() == 401 || response.status() == 403) && !blamesTheHost(response, body);
    }

    /** The first response refused the caller. {@code ownToken} names a token that the kit got itself, and what to check. */
    static Unreachable ofCredentials(HttpResponse response, String body, Optional<String> ownToken) {
        String answered = "The server answered " + response.status();
        String cause = response.request().headers().has(Headers.AUTHORIZATION)
                ? answered + " to "
                        + ownToken.orElse(
                                "the credentials that were given. Check that the token is current, is meant for this server, and follows \"Bearer \".")
                : answered + ", and the kit was given no credentials. " + LOG_IN;
        return new Unreachable(cause, Excerpts.of(response, body), "");
    }

    /** The same in mid-run. */
    static Unreachable lostAccess(HttpResponse response, Optional<String> ownToken) {
        String advice = response.request().headers().has(Headers.AUTHORIZATION)
                ? ownToken.map(token -> "It no longer takes " + token)
                        .orElse("The token has probably expired. Pass a fresh one, " + GIVE_A_TOKEN
                                + ", or let the kit log in and renew it.")
                : "This one needs a token. " + LOG_IN;
        return new Unreachable("The server answered 401 after it had served other requests. " + advice);
    }

    /** No response came from the origin that the user named. */
    static Unreachable ofAuthorizationServer(IOException failure, Origin origin, String hop) {
        String reason = failure instanceof ConnectException
                ? "The connection to " + hop + " was refused. Check that it is running, and that the port is right."
                : of(failure, hop).getMessage();
        return Unreachable.ofLogin("The authorization server " + origin + " cannot be reached. " + reason);
    }

    static Unreachable proxyRefused(int status) {
        return new Unreachable(
                "The proxy answered " + status
                        + ". Give it credentials as in HTTPS_PROXY=http://user:password@host:port, or name the server's host in NO_PROXY.");
    }

    /** The response to the GET of HTTP+SSE, if it says more than the refusal of the POST before it. */
    static Optional<Unreachable> ofStream(HttpResponse response, String body) {
        if (response.isEventStream()) {
            return Optional.of(new Unreachable(
                    "The URL refuses a POST, and the event stream that a GET opens names no endpoint. A server of HTTP+SSE must send an event named endpoint first, and flush it.",
                    Excerpts.of(response, body),
                    ""));
        }
        return response.status() == 404 || response.status() == 405 ? Optional.empty() : of(response, body, false);
    }

    static Unreachable foreignEndpoint(String endpoint) {
        return new Unreachable(
                "The endpoint event names no address on the server's own origin, and the kit talks to no other. Send a path, or give the kit a URL with that host and port.",
                Excerpts.cut(endpoint, 200),
                "");
    }
}
