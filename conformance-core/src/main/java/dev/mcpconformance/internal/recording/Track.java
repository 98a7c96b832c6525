package dev.mcpconformance.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.Id;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records one connection. Bytes must be recorded before they are passed on, so that no reply precedes its request. */
public final class Track {
    /** Each secret slows the traffic, so only the latest of those that it revealed are looked for. */
    private static final int MOST_LEARNED = 32;

    private final RecordingWriter recorder;

    private final long connection;
    private final long exchange;
    private final Map<Source, Sieve> sieves = new EnumMap<>(Source.class);
    private final Set<String> learned = new LinkedHashSet<>();

    /** The track of the connection, if this is that of an HTTP exchange. */
    private final @Nullable Track parent;

    /** The numbers of the frames that an HTTP request may yet carry. */
    private final Map<Frame, Long> frameNumbers = new WeakHashMap<>();

    private long frames;
    private Blanks blanks;

    /** Those of the whole recording, as they were when {@link #blanks} were made. */
    private Blanks given;

    private boolean blanksAreStale;
    private boolean masksCookiesInData;

    Track(RecordingWriter recorder, long connection, long exchange, @Nullable Track parent) {
        this.parent = parent;
        this.recorder = recorder;
        this.given = recorder.blanks();
        this.blanks = given;
        this.connection = connection;
        this.exchange = exchange;
    }

    /** Records the head of an HTTP request, and returns the track for the rest of that exchange. */
    public Track request(String method, String url, Headers headers, boolean trial) {
        return request(new Fact.Request(method, url, headers, trial));
    }

    private Track request(Fact.Request head) {
        Track track = new Track(recorder, connection, recorder.nextExchange(), this);
        track.start(
                new Fact.Request(
                        head.method(),
                        Redaction.url(recorder.blanks().applyTo(head.url())),
                        Redaction.headers(head.headers(), recorder.blanks()),
                        head.trial(),
                        head.purpose(),
                        head.frame()),
                head.headers());
        return track;
    }

    private synchronized void start(Fact.Request request, Headers unmasked) {
        // The stream of HTTP+SSE names its session, which a cookie may repeat, and which an audit must recognise.
        masksCookiesInData = !request.method().equals("GET");
        learn(Stream.concat(Redaction.credentials(unmasked), cookies(unmasked)));
        record(request);
    }

    private Stream<String> cookies(Headers headers) {
        return masksCookiesInData ? Redaction.cookies(headers) : Stream.empty();
    }

    private synchronized void learn(Stream<String> secrets) {
        List<String> found = secrets.toList();
        if (parent != null && recorder.isOfARun()) {
            // The kit's frames are recorded there too, and may repeat what the server gave it.
            parent.learn(found.stream());
        }
        if (learned.addAll(found)) {
            while (learned.size() > MOST_LEARNED) {
                learned.remove(learned.iterator().next());
            }
            blanksAreStale = true;
        }
    }

    /** Made when they are needed, since one read may hold hundreds of calls. */
    private Blanks blanks() {
        if (blanksAreStale || !given.equals(recorder.blanks())) {
            given = recorder.blanks();
            blanks = given.with(learned.stream().flatMap(Spellings::of));
            blanksAreStale = false;
        }
        return blanks;
    }

    /** Records the end of a server, after the end of its stderr. */
    public void ended(Event.Ended ending) {
        byte[] stderr = ending.stderr().getBytes(UTF_8);
        data(Source.STDERR, stderr, stderr.length);
        note(new Fact.Ended(ending.how()));
    }

    /** Records a whole request of the kit's own. */
    public Track request(HttpRequest request) {
        long frame = request.body().map(this::numberOf).orElse(0L);
        Track track = request(new Fact.Request(
                request.method(),
                request.uri().toString(),
                request.headers(),
                request.isOnTrial(),
                Optional.of(request.purpose()),
                frame));
        request.body().ifPresent(body -> {
            if (frame == 0) {
                track.record(new Fact.Framed(body.size(), body.label()));
            }
            track.data(Source.CLIENT, body.bytes(), body.size());
        });
        track.note(new Fact.Sent());
        return track;
    }

    private synchronized long numberOf(Frame frame) {
        return frameNumbers.getOrDefault(frame, 0L);
    }

    /**
     * Records a frame when the kit hands it to the transport, as the ledger has it, whether or not the server ever takes it.
     *
     * @param bytes those of the frame, and any that end it on the wire
     */
    public synchronized void sent(Frame frame, byte[] bytes) {
        frameNumbers.put(frame, ++frames);
        record(new Fact.Framed(frame.size(), frame.label()));
        Sieve sieve = sieves.computeIfAbsent(Source.CLIENT, this::sieve);
        sieve.accept(bytes, bytes.length);
        sieve.endMessage();
    }

    /** Records that the kit has waited this long in vain for the request with this id. */
    public synchronized void gaveUp(Id id, Duration waited) {
        record(new Fact.GaveUp(masked(id), waited));
    }

    /** Records that the kit had the ledger adopt orphans for the requests with these ids. */
    public synchronized void adopted(List<Id> ids) {
        record(new Fact.Adopted(ids.stream().map(this::masked).toList()));
    }

    /** The id as the recording of its frame has it. */
    private Id masked(Id id) {
        return Decoder.id(blanks().applyTo(Encoder.token(id)));
    }

    /** Records that the run does not count this traffic. It may be called at any time, also after the traffic's end. */
    public void setAside() {
        record(new Fact.SetAside());
    }

    public synchronized void response(int status, Headers headers) {
        learn(cookies(headers));
        note(new Fact.Response(status, Redaction.headers(headers, blanks())));
    }

    public synchronized void data(Source from, byte[] bytes, int length) {
        sieves.computeIfAbsent(from, this::sieve).accept(bytes, length);
    }

    private Sieve sieve(Source from) {
        // The kit knows its own secrets from the start, and the other arguments that it sends are made up.
        SecretArguments arguments = new SecretArguments(
                exchange == 0, secret -> learn(recorder.isOfARun() ? Stream.empty() : Stream.of(secret)));
        return new Sieve(from, recorder.messageBytes(), this::blanks, arguments, this::record);
    }

    public synchronized void note(Fact fact) {
        sieves.values().forEach(Sieve::flush);
        record(fact);
    }

    private void record(Fact fact) {
        recorder.record(connection, exchange, fact);
    }
}
