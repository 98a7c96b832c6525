package dev.mcpconformance.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Writes the lines of a recording. {@link Decoder} is its inverse. */
final class Encoder {
    private static final JsonFactory JSON = new JsonFactory();

    private static final Map<Enum<?>, String> WORDS = new ConcurrentHashMap<>();

    private interface Members {
        void write(JsonGenerator json) throws IOException;
    }

    private Encoder() {}

    static byte[] line(Header header) {
        return line(json -> {
            json.writeNumberField("format", Header.FORMAT);
            json.writeStringField("kind", Header.KIND);
            json.writeStringField("kit", Kit.VERSION);
            json.writeStringField("started", header.started().toString());
            json.writeStringField("transport", word(header.transport()));
            json.writeStringField("target", header.target());
            json.writeNumberField("timeoutMillis", header.timeout().toMillis());
            if (header.seed().isPresent()) {
                json.writeNumberField("seed", header.seed().get());
            }
        });
    }

    static byte[] line(Entry entry) {
        return line(json -> {
            json.writeNumberField("nanos", entry.nanos());
            if (entry.connection() != 0) {
                json.writeNumberField("connection", entry.connection());
            }
            if (entry.exchange() != 0) {
                json.writeNumberField("exchange", entry.exchange());
            }
            write(entry.fact(), json);
        });
    }

    private static void write(Fact fact, JsonGenerator json) throws IOException {
        if (fact instanceof Fact.Data data) {
            writeTexts(json, "data", "from", word(data.from()));
            writeBytes(data.bytes(), json);
        } else if (fact instanceof Fact.Framed framed) {
            writeTexts(json, "frame");
            json.writeNumberField("bytes", framed.bytes());
            if (framed.label().isPresent()) {
                json.writeStringField("check", framed.label().get().check());
                json.writeStringField("intent", word(framed.label().get().intent()));
            }
        } else if (fact instanceof Fact.GaveUp gaveUp) {
            writeTexts(json, "gave-up", "id", token(gaveUp.id()));
            json.writeNumberField("waitedNanos", Math.max(0, gaveUp.waited().toNanos()));
        } else if (fact instanceof Fact.Adopted adopted) {
            writeTexts(json, "adopted");
            json.writeArrayFieldStart("ids");
            for (Id id : adopted.ids()) {
                json.writeString(token(id));
            }
            json.writeEndArray();
        } else if (fact instanceof Fact.SetAside) {
            writeTexts(json, "set-aside");
        } else if (fact instanceof Fact.Gap gap) {
            writeTexts(json, "gap", "from", word(gap.from()), "reason", gap.reason());
        } else if (fact instanceof Fact.HungUp hungUp) {
            writeTexts(json, "hung-up", "how", hungUp.how());
        } else if (fact instanceof Fact.Ended ended) {
            writeTexts(json, "ended", "how", ended.how());
        } else if (fact instanceof Fact.Stopped stopped) {
            writeTexts(json, "gap", "reason", stopped.reason());
        } else if (fact instanceof Fact.Request request) {
            writeTexts(json, "request", "method", request.method(), "url", request.url());
            writeHeaders(request.headers(), json);
            if (request.trial()) {
                json.writeBooleanField("trial", true);
            }
            if (request.purpose().isPresent()) {
                json.writeStringField("purpose", word(request.purpose().get()));
            }
            if (request.frame() != 0) {
                json.writeNumberField("frame", request.frame());
            }
        } else if (fact instanceof Fact.Sent) {
            writeTexts(json, "sent");
        } else if (fact instanceof Fact.Response response) {
            writeTexts(json, "response");
            json.writeNumberField("status", response.status());
            writeHeaders(response.headers(), json);
        } else if (fact instanceof Fact.Finished finished) {
            writeTexts(json, "finished", "end", word(finished.end()), "reason", finished.reason());
        } else if (fact instanceof Fact.Undelivered undelivered) {
            writeTexts(json, "undelivered", "reason", undelivered.reason());
        } else {
            writeTexts(json, fact instanceof Fact.End ? "end" : "idle");
        }
    }

    /** An id is written as text, since many a reader of JSON would round a long number. */
    static String token(Id id) {
        return id.equals(Id.ABSENT) ? "" : Json.write(id.json());
    }

    private static void writeHeaders(Headers headers, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("headers");
        for (Headers.Field field : headers.fields()) {
            json.writeString(field.toString());
        }
        json.writeEndArray();
    }

    private static void writeTexts(JsonGenerator json, String event, String... namesAndValues) throws IOException {
        json.writeStringField("event", event);
        for (int at = 0; at < namesAndValues.length; at += 2) {
            json.writeStringField(namesAndValues[at], namesAndValues[at + 1]);
        }
    }

    private static void writeBytes(byte[] bytes, JsonGenerator json) throws IOException {
        try {
            json.writeStringField(
                    "text", UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (CharacterCodingException notUtf8) {
            json.writeBinaryField("base64", bytes);
        }
    }

    static String word(Enum<?> constant) {
        return WORDS.computeIfAbsent(
                constant, first -> first.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }

    private static byte[] line(Members members) {
        ByteArrayOutputStream line = new ByteArrayOutputStream(256);
        try (JsonGenerator json = JSON.createGenerator(line)) {
            json.writeStartObject();
            members.write(json);
            json.writeEndObject();
            json.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return line.toByteArray();
    }
}
