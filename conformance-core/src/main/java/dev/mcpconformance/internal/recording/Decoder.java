package dev.mcpconformance.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpEvent;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.JsonReader;
import dev.mcpconformance.internal.wire.Label;
import dev.mcpconformance.internal.wire.LimitExceeded;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one line of a recording. Its methods throw {@link IllegalArgumentException}, naming the member at fault. */
record Decoder(Line line) {
    boolean isHeader() {
        return line.path("kind").asText().equals(Header.KIND);
    }

    Header header() {
        if (number("format") != Header.FORMAT) {
            throw new IllegalArgumentException("it has format " + number("format")
                    + ", and this version of the kit reads format " + Header.FORMAT);
        }
        try {
            return new Header(
                    Instant.parse(text("started")),
                    constant("transport", TransportKind.values()),
                    text("target"),
                    Duration.ofMillis(number("timeoutMillis")),
                    Optional.of(line.path("seed"))
                            .filter(JsonNode::isIntegralNumber)
                            .map(JsonNode::asLong));
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("'started' is not a time", e);
        }
    }

    /** Empty for an event that a later version of the kit added. */
    Optional<Entry> entry() {
        return Optional.ofNullable(fact())
                .map(fact -> new Entry(number("nanos"), numberOrZero("connection"), numberOrZero("exchange"), fact));
    }

    private @Nullable Fact fact() {
        return switch (text("event")) {
            case "data" -> new Fact.Data(constant("from", Source.values()), bytes());
            case "frame" ->
                new Fact.Framed(
                        number("bytes"),
                        known("intent", Intent.values()).map(intent -> new Label(text("check"), intent)));
            case "gave-up" -> new Fact.GaveUp(id(text("id")), Duration.ofNanos(number("waitedNanos")));
            case "adopted" ->
                new Fact.Adopted(Json.elements(line.path("ids"))
                        .map(token -> id(token.asText()))
                        .toList());
            case "set-aside" -> new Fact.SetAside();
            case "gap" ->
                line.has("from")
                        ? new Fact.Gap(constant("from", Source.values()), text("reason"))
                        : new Fact.Stopped(text("reason"));
            case "hung-up" -> new Fact.HungUp(text("how"));
            case "ended" -> new Fact.Ended(text("how"));
            case "request" ->
                new Fact.Request(
                        text("method"),
                        text("url"),
                        headers(),
                        line.path("trial").asBoolean(),
                        known("purpose", HttpRequest.Purpose.values()),
                        numberOrZero("frame"));
            case "sent" -> new Fact.Sent();
            case "response" -> new Fact.Response((int) number("status"), headers());
            case "finished" -> new Fact.Finished(constant("end", HttpEvent.End.values()), text("reason"));
            case "undelivered" -> new Fact.Undelivered(text("reason"));
            case "idle" -> new Fact.Idle();
            case "end" -> new Fact.End();
            default -> null;
        };
    }

    static Id id(String token) {
        try {
            return JsonReader.DEFAULT.tryRead(token).map(Id::from).orElse(Id.ABSENT);
        } catch (LimitExceeded nothingTheKitWrote) {
            return Id.ABSENT;
        }
    }

    /** Empty if the member is missing, or has a value that a later version of the kit added. */
    private <E extends Enum<E>> Optional<E> known(String name, E[] constants) {
        return Stream.of(constants)
                .filter(constant ->
                        Encoder.word(constant).equals(line.path(name).textValue()))
                .findFirst();
    }

    private Headers headers() {
        return Headers.parse(Json.elements(line.path("headers")).map(JsonNode::asText));
    }

    private byte[] bytes() {
        return line.has("base64")
                ? Base64.getDecoder().decode(text("base64"))
                : text("text").getBytes(UTF_8);
    }

    private <E extends Enum<E>> E constant(String name, E[] constants) {
        String given = text(name);
        for (E constant : constants) {
            if (Encoder.word(constant).equals(given)) {
                return constant;
            }
        }
        throw wrong(name, "one of " + Stream.of(constants).map(Encoder::word).collect(Collectors.joining(", ")));
    }

    private String text(String name) {
        JsonNode value = line.path(name);
        if (!value.isTextual()) {
            throw wrong(name, "a string");
        }
        return value.asText();
    }

    private long numberOrZero(String name) {
        return line.has(name) ? number(name) : 0;
    }

    private long number(String name) {
        JsonNode value = line.path(name);
        if (!value.canConvertToLong() || value.asLong() < 0) {
            throw wrong(name, "a number from 0");
        }
        return value.asLong();
    }

    private IllegalArgumentException wrong(String name, String expected) {
        return new IllegalArgumentException(
                "'" + name + "' is " + Json.describe(line.path(name)) + ", not " + expected);
    }
}
