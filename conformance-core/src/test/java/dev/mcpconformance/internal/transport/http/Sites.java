package dev.mcpconformance.internal.transport.http;

import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.internal.transport.TransportLimits;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.JsonReader;
import java.io.IOException;
import java.time.Duration;

/** Makes single requests, with no run around them. */
final class Sites {
    static final Frame INITIALIZE = Frame.of("""
            {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25",\
            "capabilities":{},"clientInfo":{"name":"test","version":"1"}}}""");

    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private Sites() {}

    static HttpSite of(HttpServer server, Duration deadline) {
        return of(HttpTarget.of(server.url().toString()), deadline);
    }

    static HttpSite of(HttpTarget target, Duration deadline) {
        return new HttpSite(target, new TransportLimits(JsonReader.DEFAULT, 0, TIMEOUT, TIMEOUT, deadline));
    }

    static int status(HttpSite site, Requests client, HttpRequest request) throws IOException {
        RoundTrip trip = new RoundTrip(site, client, request);
        int status = trip.open(event -> {}).status();
        trip.read((chunk, length) -> {});
        return status;
    }
}
