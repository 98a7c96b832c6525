package dev.mcpconformance.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpRequest;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Records one connection. Bytes must be recorded before they are passed on, so that no reply precedes its request. */
public final class Track {
    /** Each secret slows the traffic, so only the latest of those that it revealed are looked for. */
    private static final int MOST_LEARNED = 32;

    private final RecordingWriter recorder;
    private final Blanks given;
    private final long connection;
    private final long exchange;
    private final Map<Source, Sieve> sieves = new EnumMap<>(Source.class);
    private final Set<String> learned = new LinkedHashSet<>();
    private Blanks blanks;
    private boolean blanksAreStale;
    private boolean masksCookiesInData;

    Track(RecordingWriter recorder, Blanks given, long connection, long exchange) {
        this.recorder = recorder;
        this.given = given;
        this.blanks = given;
        this.connection = connection;
        this.exchange = exchange;
    }

    /** Records the head of an HTTP request, and returns the track for the rest of that exchange. */
    public Track request(String method, String url, Headers headers, boolean trial) {
        Track track = new Track(recorder, given, connection, recorder.nextExchange());
        track.start(
                new Fact.Request(method, Redaction.url(given.applyTo(url)), Redaction.headers(headers, given), trial),
                headers);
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

    private void learn(Stream<String> secrets) {
        if (learned.addAll(secrets.toList())) {
            while (learned.size() > MOST_LEARNED) {
                learned.remove(learned.iterator().next());
            }
            blanksAreStale = true;
        }
    }

    /** Made when they are needed, since one read may hold hundreds of calls. */
    private Blanks blanks() {
        if (blanksAreStale) {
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
        Track track = request(request.method(), request.uri().toString(), request.headers(), request.isOnTrial());
        request.body().ifPresent(body -> track.data(Source.CLIENT, body.bytes(), body.size()));
        track.note(new Fact.Sent());
        return track;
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
