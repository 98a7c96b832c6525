package dev.mcpconformance.internal.transport.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.oauth.Access;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.HttpRequest.Purpose;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Message;
import dev.mcpconformance.internal.wire.Origin;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the HTTP requests of one client, with the headers that its session or its era calls for. */
public final class Requests {
    static final Headers OF_ANY_REQUEST = Headers.NONE.with("User-Agent", Kit.NAME + "/" + Kit.VERSION);
    static final Headers OF_A_POST = Headers.NONE
            .with("Accept", HttpResponse.JSON + ", " + HttpResponse.EVENT_STREAM)
            .with(Headers.CONTENT_TYPE, HttpResponse.JSON)
            .withAll(OF_ANY_REQUEST);

    private final HttpSite site;
    private final Cookies cookies;

    /** Each with the token that a check opened it with, since only its own user may end a session. */
    private final Map<String, Headers> issuedSessions = new LinkedHashMap<>();

    private Headers ofSession = Headers.NONE;
    private boolean agreed;
    private @Nullable URI legacyEndpoint;
    private boolean stateless;
    private volatile boolean opensWithoutWaiting;
    private volatile boolean leavesGetStreamClosed;
    private volatile Headers ofAnotherUser = Headers.NONE;

    Requests(HttpSite site) {
        this.site = site;
        this.cookies = new Cookies(site.origin());
    }

    public synchronized HttpRequest post(Frame frame) {
        Headers headers = OF_A_POST.withAll(common());
        if (legacyEndpoint != null) {
            return new HttpRequest(Purpose.LEGACY_MESSAGE, legacyEndpoint, headers, frame);
        }
        JsonNode message = frame.json();
        if (isInitialize(message)) {
            stateless = false;
            return new HttpRequest(Purpose.MESSAGE, site.url(), headers, frame);
        }
        JsonNode version = message.path("params").path("_meta").path(MetaKey.PROTOCOL_VERSION);
        stateless |= !agreed && version.isTextual();
        Headers ofEra = stateless
                ? site.toolHeaders()
                        .mirror(message)
                        .with(
                                Headers.PROTOCOL_VERSION,
                                version.isTextual()
                                        ? version.asText()
                                        : Era.STATELESS.newest().date())
                : ofSession;
        return new HttpRequest(Purpose.MESSAGE, site.url(), headers.withAll(ofEra), frame);
    }

    /** The GET that opens a stream. */
    public synchronized HttpRequest listen() {
        return site.transport() == TransportKind.SSE ? legacyStream() : get(Purpose.LISTEN, ofSession);
    }

    public synchronized HttpRequest resume(String lastEventId) {
        return get(Purpose.RESUME, ofSession.with(Headers.LAST_EVENT_ID, asHeader(lastEventId)));
    }

    public synchronized HttpRequest endSession() {
        return new HttpRequest(Purpose.END_SESSION, site.url(), common().withAll(ofSession), null);
    }

    /** A browser sends it without any of the page's own headers. */
    public HttpRequest preflight() {
        return new HttpRequest(
                Purpose.PREFLIGHT,
                site.url(),
                site.credentials()
                        .headers()
                        .get(Headers.HOST)
                        .map(host -> OF_ANY_REQUEST.with(Headers.HOST, host))
                        .orElse(OF_ANY_REQUEST),
                null);
    }

    /** Whether the user gave a header or a query, by which the server may know who is calling. */
    public boolean mayHaveCredentials() {
        return !site.credentials().headers().fields().isEmpty() || site.url().getRawQuery() != null;
    }

    public synchronized Optional<String> sessionId() {
        return ofSession.get(Headers.SESSION_ID);
    }

    public URI url() {
        return site.url();
    }

    public Origin origin() {
        return site.origin();
    }

    /** Whether it has an Authorization header, from the user or from a login. */
    public boolean hasToken() {
        return site.credentials().headers().has(Headers.AUTHORIZATION);
    }

    public Access access() {
        return site.access();
    }

    /** This client sends that token in place of the run's. */
    public void useToken(String token) {
        ofAnotherUser = Headers.NONE.with(Headers.AUTHORIZATION, "Bearer " + token);
    }

    /** A server may allow only one for each session, and a check wants to open it. */
    public void leaveGetStreamClosed() {
        leavesGetStreamClosed = true;
    }

    boolean opensGetStream() {
        return !isStateless() && !leavesGetStreamClosed;
    }

    public ToolHeaders toolHeaders() {
        return site.toolHeaders();
    }

    /** Takes status 429 for the answer to this client's {@code initialize}, and not for a reason to wait. */
    public void openWithoutWaiting() {
        opensWithoutWaiting = true;
    }

    boolean waitsOutRateLimit(HttpRequest request) {
        return !(opensWithoutWaiting && isInitialize(request.json()));
    }

    Cookies cookies() {
        return cookies;
    }

    HttpRequest legacyStream() {
        return get(Purpose.LEGACY_STREAM, Headers.NONE);
    }

    synchronized void useLegacyEndpoint(URI endpoint) {
        legacyEndpoint = endpoint;
    }

    synchronized boolean hasLegacyEndpoint() {
        return legacyEndpoint != null;
    }

    synchronized boolean isStateless() {
        return stateless;
    }

    /** Notes a session that the server has opened or ended. */
    synchronized void learn(HttpResponse response) {
        HttpRequest request = response.request();
        if (request.purpose() == Purpose.END_SESSION && (response.isSuccess() || !request.isOnTrial())) {
            request.headers().get(Headers.SESSION_ID).ifPresent(issuedSessions::remove);
        } else if (isInitialize(request.json()) && response.isSuccess()) {
            response.headers().get(Headers.SESSION_ID).ifPresent(id -> {
                issuedSessions.put(
                        id,
                        new Headers(request.headers().fields().stream()
                                .filter(field -> field.name().equals(Headers.AUTHORIZATION) && request.hasChosen(field))
                                .toList()));
                ofSession = request.isOnTrial() ? ofSession : ofSession.with(Headers.SESSION_ID, id);
            });
        }
    }

    /** Notes the version that was agreed, and the headers that tools ask for. */
    synchronized void learn(HttpRequest request, Message reply) {
        if (isInitialize(request.json())
                && !request.isOnTrial()
                && reply.result().path("protocolVersion").isTextual()) {
            agreeOn(reply.result().path("protocolVersion").asText());
        } else if (stateless && request.json().path("method").asText().equals("tools/list")) {
            site.toolHeaders().learn(reply.result());
        }
    }

    /** A DELETE for each session that is still open, those that trials have opened included. */
    synchronized List<HttpRequest> farewells() {
        return issuedSessions.entrySet().stream()
                .map(session -> new HttpRequest(
                        Purpose.END_SESSION,
                        site.url(),
                        common().withAll(ofSession)
                                .withAll(session.getValue())
                                .with(Headers.SESSION_ID, session.getKey()),
                        null))
                .toList();
    }

    private HttpRequest get(Purpose purpose, Headers more) {
        return new HttpRequest(
                purpose,
                site.url(),
                common().with("Accept", HttpResponse.EVENT_STREAM).withAll(more),
                null);
    }

    private Headers common() {
        return OF_ANY_REQUEST.withAll(site.credentials().headers()).withAll(ofAnotherUser);
    }

    private void agreeOn(String version) {
        agreed = true;
        // The header came with 2025-06-18, and a version that does not exist is a fault that another check reports.
        ofSession = Revision.of(version)
                .filter(revision -> !revision.isBefore(Revision.V2025_06_18))
                .map(revision -> ofSession.with(Headers.PROTOCOL_VERSION, revision.date()))
                .orElse(ofSession.without(Headers.PROTOCOL_VERSION));
    }

    private static String asHeader(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    static boolean isInitialize(JsonNode message) {
        return message.path("method").asText().equals("initialize") && message.has("id");
    }
}
