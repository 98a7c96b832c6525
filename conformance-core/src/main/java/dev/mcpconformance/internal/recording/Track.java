package dev.mcpconformance.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpRequest;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Records one connection. Bytes must be recorded before they are passed on, so that no reply precedes its request. */
public final class Track {
    private final RecordingWriter recorder;
    private final RecordingWriter.Omissions omissions;
    private final long connection;
    private final long exchange;
    private final Map<Source, Sieve> sieves = new EnumMap<>(Source.class);

    Track(RecordingWriter recorder, RecordingWriter.Omissions omissions, long connection, long exchange) {
        this.recorder = recorder;
        this.omissions = omissions;
        this.connection = connection;
        this.exchange = exchange;
    }

    /** Records the head of an HTTP request, and returns the track for the rest of that exchange. */
    public Track request(String method, String url, Headers headers, boolean trial) {
        List<String> secrets = Stream.concat(Redaction.credentials(headers), omissions.secrets().stream())
                .toList();
        Track track = new Track(
                recorder,
                new RecordingWriter.Omissions(secrets, omissions.messageBytes()),
                connection,
                recorder.nextExchange());
        track.record(
                new Fact.Request(method, Redaction.url(Sieve.mask(url, omissions)), Redaction.headers(headers), trial));
        return track;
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

    public void response(int status, Headers headers) {
        note(new Fact.Response(status, Redaction.headers(headers)));
    }

    public synchronized void data(Source from, byte[] bytes, int length) {
        sieves.computeIfAbsent(from, source -> new Sieve(source, omissions, this::record))
                .accept(bytes, length);
    }

    public synchronized void note(Fact fact) {
        sieves.values().forEach(Sieve::flush);
        record(fact);
    }

    private void record(Fact fact) {
        recorder.record(connection, exchange, fact);
    }
}
