package dev.mcpconformance.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the body of one HTTP response into events and frames. It reads a body as what it is, whatever its content type
 * says, so that a wrong label is one fault and the run goes on.
 */
public final class BodyReader {
    private static final int KEPT_BYTES = 16 << 10;
    private static final int SMALL_EVENT = 64 << 10;

    private static final int SNIFFED_BYTES = 16;
    private static final Pattern STARTS_AS_JSON = Pattern.compile("\\s*[{\\[]");
    private static final Pattern STARTS_AS_EVENTS = Pattern.compile("\\s*(event|data|id|retry|):");
    private static final Pattern ADDRESS = Pattern.compile("(/|https?://)\\S*");
    /** The blank line of an event that was cut off by the client may have been on its way. */
    private static final Duration BLANK_LINE_GRACE = Duration.ofMillis(200);

    private final HttpResponse response;
    private final JsonReader json;
    private final Consumer<Event> sink;
    private final Consumer<String> endpoints;
    private final LongSupplier clock;
    private final ByteArrayOutputStream start = new ByteArrayOutputStream();
    private ByteArrayOutputStream whole = new ByteArrayOutputStream();
    private @Nullable SseParser events;
    private boolean sniffed;
    private boolean hasTakenLines;
    private boolean isNoStreamOfLines;
    private boolean sawEndpoint;
    private @Nullable Frame takenEarly;

    /** On the stream of HTTP+SSE, {@code endpoints} is told the address to POST to. */
    public BodyReader(HttpResponse response, JsonReader json, Consumer<Event> sink, Consumer<String> endpoints) {
        this(response, json, sink, endpoints, System::nanoTime);
    }

    /** With the clock of a recording. */
    public BodyReader(
            HttpResponse response,
            JsonReader json,
            Consumer<Event> sink,
            Consumer<String> endpoints,
            LongSupplier clock) {
        this.clock = clock;
        this.response = response;
        this.json = json;
        this.sink = sink;
        this.endpoints = endpoints;
    }

    /**
     * Takes the next bytes of the body, after any transfer or content encoding has been undone.
     *
     * @throws LimitExceeded if a message is too large or too deep
     */
    public void accept(byte[] chunk, int length) {
        start.write(chunk, 0, Math.min(length, KEPT_BYTES - start.size()));
        if (events != null) {
            parse(events, chunk, length);
            return;
        }
        if (whole.size() + (long) length > json.limits().messageBytes()) {
            throw json.limits().tooLarge();
        }
        whole.write(chunk, 0, length);
        if (!sniffed
                && (whole.size() >= SNIFFED_BYTES || start.toString(ISO_8859_1).contains(":"))) {
            sniffed = true;
            if (isEvents(start.toString(ISO_8859_1))) {
                events = new SseParser(json.limits(), this::dispatch);
                parse(events, whole.toByteArray(), whole.size());
                whole.reset();
            }
        }
        if (events == null && response.isSuccess() && response.request().body().isPresent()) {
            takeLines(chunk, length);
        }
    }

    /** A body that starts with a whole request or notification on one line is a stream of such lines, which may stay open. */
    private void takeLines(byte[] chunk, int length) {
        // A large reply often ends in a newline, and is not worth parsing twice.
        isNoStreamOfLines |= !hasTakenLines && whole.size() > SMALL_EVENT;
        if (isNoStreamOfLines || IntStream.range(0, length).noneMatch(at -> chunk[at] == '\n')) {
            return;
        }
        String text = whole.toString(ISO_8859_1);
        int end = text.lastIndexOf('\n') + 1;
        List<Frame> lines = jsonLines(text.substring(0, end));
        if (!hasTakenLines && (lines.isEmpty() || !lines.get(0).json().has("method"))) {
            isNoStreamOfLines = true;
            return;
        }
        hasTakenLines = true;
        lines.forEach(line -> sink.accept(new Event.Received(line)));
        whole.reset();
        whole.writeBytes(text.substring(end).getBytes(ISO_8859_1));
    }

    /** Passes on what is left, and then {@link HttpEvent.Finished}. */
    public void finish(HttpEvent.End end) {
        if (events != null && end == HttpEvent.End.COMPLETE) {
            takeEarly(events);
        } else if (events == null
                && whole.size() > 0
                && response.request().body().isPresent()) {
            byte[] bytes = whole.toByteArray();
            whole = new ByteArrayOutputStream();
            Frame frame = read(bytes, response.isEventStream());
            List<Frame> lines = hasTakenLines || (!frame.isJson() && response.isSuccess())
                    ? jsonLines(new String(bytes, ISO_8859_1))
                    : List.of();
            if (!lines.isEmpty()) {
                lines.forEach(line -> sink.accept(new Event.Received(line)));
            } else if (isAddressedToTheClient(frame) && (frame.isJson() || end == HttpEvent.End.COMPLETE)) {
                sink.accept(new Event.Received(frame));
            }
        }
        long now = clock.getAsLong();
        boolean unterminated = takenEarly != null
                && (end == HttpEvent.End.COMPLETE || now - takenEarly.nanos() > BLANK_LINE_GRACE.toNanos());
        sink.accept(new HttpEvent.Finished(response.request(), end, start.toString(UTF_8), unterminated, now));
    }

    /** Empty unless each line is a message. */
    private List<Frame> jsonLines(String text) {
        List<String> lines = text.lines().filter(line -> !line.isBlank()).toList();
        List<Frame> messages = lines.stream()
                .map(line -> read(line.getBytes(ISO_8859_1), false).with(Flaw.JSON_LINES))
                .takeWhile(line -> line.json().has("jsonrpc"))
                .toList();
        return messages.size() == lines.size() ? messages : List.of();
    }

    private boolean isEvents(String head) {
        return response.isEventStream()
                ? !STARTS_AS_JSON.matcher(head).lookingAt()
                : response.isSuccess() && STARTS_AS_EVENTS.matcher(head).lookingAt();
    }

    /** An error page, or the "Accepted" of a 202, is not meant as a message, even if it is JSON. */
    private boolean isAddressedToTheClient(Frame frame) {
        JsonNode sent = response.request().json();
        boolean replyIsDue = response.status() == 200
                && response.request().purpose() == HttpRequest.Purpose.MESSAGE
                && sent.hasNonNull("id")
                && sent.has("method");
        return replyIsDue
                || frame.brokenReply()
                        .filter(broken -> frame.ascii().contains("\"jsonrpc\""))
                        .isPresent()
                || frame.messages().stream()
                        .map(Message::json)
                        .anyMatch(message -> message.has("jsonrpc")
                                || (message.has("id")
                                        && (message.has("result")
                                                || message.path("error").has("code"))));
    }

    private void parse(SseParser parser, byte[] chunk, int length) {
        parser.accept(chunk, length);
        if (length > 0 && (parser.pendingBytes() < SMALL_EVENT || chunk[length - 1] == '\n')) {
            takeEarly(parser);
        }
    }

    /** A whole message is passed on before its blank line, so that a server which never sends one costs no timeout. */
    private void takeEarly(SseParser parser) {
        if (takenEarly == null && parser.pendingBytes() > 0) {
            parser.pending()
                    .filter(event -> event.fields().isMessage() && event.data()[event.data().length - 1] == '}')
                    .map(event -> read(event.data(), !response.isEventStream()))
                    .filter(Frame::isJson)
                    .ifPresent(frame -> {
                        takenEarly = frame;
                        sink.accept(new Event.Received(frame));
                    });
        }
    }

    private void dispatch(SseEvent event) {
        sink.accept(new HttpEvent.Dispatched(response.request(), event.fields(), clock.getAsLong()));
        Frame early = takenEarly;
        takenEarly = null;
        if (!event.fields().hasData() || isEndpoint(event)) {
            return;
        }
        Frame frame = read(event.data(), !response.isEventStream());
        if (early != null && frame.json().equals(early.json())) {
            return;
        }
        if (event.fields().isMessage()) {
            sink.accept(new Event.Received(frame));
        } else if (frame.messages().stream()
                .anyMatch(message -> message.isReply() && message.json().has("jsonrpc"))) {
            sink.accept(new Event.Received(frame.with(Flaw.OTHER_EVENT_NAME)));
        }
    }

    private boolean isEndpoint(SseEvent event) {
        if (sawEndpoint || response.request().purpose() != HttpRequest.Purpose.LEGACY_STREAM) {
            return false;
        }
        String data = new String(event.data(), UTF_8).strip();
        sawEndpoint = event.fields().name().equals("endpoint")
                || ADDRESS.matcher(data).matches();
        if (sawEndpoint) {
            endpoints.accept(data);
        }
        return sawEndpoint;
    }

    private Frame read(byte[] bytes, boolean mislabelled) {
        Frame frame = Frame.read(bytes, json).at(clock.getAsLong()).carriedBy(response);
        return mislabelled ? frame.with(Flaw.MISLABELLED) : frame;
    }
}
