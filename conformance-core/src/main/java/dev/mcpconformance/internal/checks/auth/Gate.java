package dev.mcpconformance.internal.checks.auth;

import static dev.mcpconformance.internal.checks.http.OwnRequests.attemptAlone;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.checks.http.OwnRequests;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.oauth.AuthDiscovery;
import dev.mcpconformance.internal.oauth.Mint;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.http.Requests;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a protected server takes a credential, at each place where it has to look at one. */
public final class Gate {
    private final Probe server;
    private final Attempt bareOpening;
    private final Attempt bareRequest;
    private @Nullable AuthDiscovery discovery;

    /** A client whose GET stream is closed, and whose session may be lost. */
    private @Nullable Probe spare;

    private Gate(Probe server) {
        this.server = server;
        this.bareOpening = open(Credential.NONE);
        this.bareRequest = ask(Credential.NONE);
    }

    /** Tries the server with no token. The check ends if the run has none either. */
    static Gate of(Probe server) {
        requireToken(server);
        return new Gate(server);
    }

    private static void requireToken(Probe server) {
        if (!server.session().http().hasToken()) {
            throw Halt.notApplicable("The kit has no token. If the server takes one, log in or pass it with --header.");
        }
    }

    /** The check ends unless the kit is the issuer. */
    public static Mint mint(Probe server) {
        requireToken(server);
        return server.session()
                .http()
                .access()
                .mint()
                .orElseThrow(
                        () -> Halt.notAllowed(
                                "It takes tokens that the kit has signed. Let the server trust the kit's issuer, with {issuer} in its command or a TokenIssuer in a test."));
    }

    /** Whether it has served both requests that had no token. */
    boolean isOpen() {
        return bareOpening.isServed() && bareRequest.isServed();
    }

    Gate requireShut() {
        if (isOpen()) {
            throw Halt.notApplicable("The server serves requests without a token.");
        }
        return this;
    }

    /** The same, but a server may be open to all and still verify a token that it is given. */
    Gate requireInterestInTokens() {
        return isOpen() && !ask(Credential.MADE_UP).isServed() ? this : requireShut();
    }

    /** The first request with no token that was not served, if there is one. */
    Attempt refusal() {
        return bareOpening.isServed() ? bareRequest : bareOpening;
    }

    AuthDiscovery discovery() {
        if (discovery == null) {
            Requests http = server.session().http();
            discovery = http.access().discover(http.url(), refusal().response());
        }
        return discovery;
    }

    /** Authorization is optional, so only a server that follows the specification's scheme is held to it. */
    Verdict verdict() {
        return discovery().usesOauth() ? Verdict.FAIL : Verdict.WARN;
    }

    /** A server that lets anyone open a connection need not guard that connection, only what is asked on it. */
    List<Place> places() {
        if (bareOpening.isServed()) {
            return List.of(Place.REQUEST);
        }
        boolean hasGet = server.survey().transport() == TransportKind.HTTP
                && server.survey().revision().era() == Era.HANDSHAKE;
        return Stream.of(Place.values())
                .filter(place -> place.isPost() || (hasGet && (place == Place.GET || hasSession())))
                .toList();
    }

    boolean hasSession() {
        return server.session().http().sessionId().isPresent();
    }

    /**
     * Tries each place in turn, and reports what the judge finds. A fault on a POST ends that, since the GET and the DELETE
     * would only show it again.
     */
    void tryEverywhere(List<Credential> credentials, Function<Attempt, Optional<Finding>> judge) {
        for (Place place : places()) {
            Optional<Finding> fault = credentials.stream()
                    .flatMap(credential -> judge.apply(attempt(credential, place)).stream())
                    .findFirst();
            fault.ifPresent(server::report);
            if (fault.isPresent() && place.isPost()) {
                return;
            }
        }
    }

    Attempt attempt(Credential credential, Place place) {
        boolean isBare = credential.equals(Credential.NONE);
        return switch (place) {
            case OPENING -> isBare ? bareOpening : open(credential);
            case REQUEST -> isBare ? bareRequest : ask(credential);
            case GET -> listen(credential);
            case DELETE -> end(credential);
        };
    }

    private Attempt open(Credential credential) {
        HttpExchange http = OwnRequests.attempt(
                server,
                credential.on(OwnRequests.opening(server, server.survey().revision(), UnaryOperator.identity())));
        return new Attempt(credential, Place.OPENING, http, hasSucceeded(http));
    }

    /** Asks for the most that a token could guard, since a server may leave ping, and even its lists, open to all. */
    private Attempt ask(Credential credential) {
        Sample usual = Stream.concat(
                        server.survey().tools().succeededSoFar().stream().filter(Sample::isCheap),
                        server.survey().samples().stream()
                                .filter(sample -> sample.isSuccess()
                                        && sample.question().method().endsWith("/list")))
                .findFirst()
                .orElseGet(() -> server.survey().usual());
        HttpExchange http = OwnRequests.attempt(server, credential.on(Input.of(usual.question())));
        return new Attempt(credential, Place.REQUEST, http, usual.isSuccess() ? hasSucceeded(http) : http.isSuccess());
    }

    /** Over HTTP+SSE the reply comes on the stream, and not in the response. */
    private static boolean hasSucceeded(HttpExchange http) {
        return http.isSuccess()
                && http.asker()
                        .flatMap(Exchange::reply)
                        .filter(reply -> !reply.isSuccess())
                        .isEmpty();
    }

    private Attempt listen(Credential credential) {
        Probe client = hasSession() ? spare() : server;
        HttpExchange http = attemptAlone(client, credential.on(Input.http(Requests::listen)));
        if (http.isEventStream()) {
            client.session().drop(http);
        }
        return new Attempt(credential, Place.GET, http, http.isEventStream());
    }

    /** What counts is whether the session ends, whatever the status says. */
    private Attempt end(Credential credential) {
        HttpExchange http = attemptAlone(spare(), credential.on(Input.http(Requests::endSession)));
        int after = attemptAlone(spare(), OwnRequests.usual(server, UnaryOperator.identity()))
                .status();
        boolean hasEnded = after == 404 || after == 400;
        if (hasEnded) {
            spare = null;
        }
        return new Attempt(credential, Place.DELETE, http, hasEnded);
    }

    private Probe spare() {
        if (spare == null) {
            spare = server.anotherClient(Requests::leaveGetStreamClosed);
            // A request that is answered shows that the handshake has arrived.
            spare.ask(server.survey().usual().question());
        }
        return spare;
    }
}
