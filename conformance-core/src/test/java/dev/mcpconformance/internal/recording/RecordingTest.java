package dev.mcpconformance.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpEvent;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Label;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordingTest {
    private static final Header HEADER = new Header(
            Instant.parse("2026-01-02T03:04:05.678Z"),
            TransportKind.HTTP,
            "server",
            Duration.ofSeconds(3),
            Optional.of(42L));
    private static final String SECRET = "s3cr3t-välue";

    @TempDir
    Path folder;

    private final List<String> complaints = new ArrayList<>();

    private Path record(int messageBytes, Consumer<Track> traffic) {
        try (RecordingWriter writer = RecordingWriter.start(
                folder.resolve("calls.jsonl"),
                HEADER,
                new RecordingWriter.Omissions(List.of(SECRET), messageBytes),
                complaints::add,
                entry -> {})) {
            traffic.accept(writer.newConnection());
            return writer.path();
        }
    }

    private static void send(Track track, String text) {
        track.data(Source.SERVER, text.getBytes(UTF_8), text.getBytes(UTF_8).length);
    }

    private static List<Fact> read(Path file) {
        try (RecordingReader reader = RecordingReader.open(file)) {
            assertThat(reader.header()).isEqualTo(HEADER);
            return Stream.generate(reader::next)
                    .takeWhile(Optional::isPresent)
                    .map(entry -> entry.get().fact())
                    .toList();
        }
    }

    private static String text(Path file) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        read(file)
                .forEach(fact -> all.writeBytes(
                        fact instanceof Fact.Data data
                                ? data.bytes()
                                : (fact instanceof Fact.Gap ? "<gap>" : "").getBytes(UTF_8)));
        return all.toString(UTF_8);
    }

    @Test
    void theMarksOfARunAreReadBack() {
        Label label = new Label("id.large", Intent.MAY_BE_REFUSED);
        Id large = Id.of(Long.MAX_VALUE);
        Frame frame = Frame.of("{}").labelled(label);

        List<Fact> facts = read(record(1000, track -> {
            track.sent(frame, frame.bytes());
            track.request(new HttpRequest(
                    HttpRequest.Purpose.MESSAGE, URI.create("/mcp"), Headers.parse(Stream.empty()), frame));
            track.gaveUp(large, Duration.ofSeconds(2));
            track.adopted(List.of(Id.of("7"), Id.of(7)));
            track.ended(new Event.Ended("exited", "", 0));
            track.setAside();
        }));

        assertThat(facts)
                .containsSubsequence(
                        new Fact.Framed(2, Optional.of(label)),
                        new Fact.GaveUp(large, Duration.ofSeconds(2)),
                        new Fact.Adopted(List.of(Id.of("7"), Id.of(7))),
                        new Fact.Ended("exited"),
                        new Fact.SetAside());
        assertThat(facts).anyMatch(fact -> fact instanceof Fact.Request request && request.frame() == 1);
    }

    @Test
    void aMarkDoesNotCutASecretInTwo() {
        Path file = record(1000, track -> {
            send(track, SECRET.substring(0, 5));
            track.gaveUp(Id.of(1), Duration.ZERO);
            send(track, SECRET.substring(5) + "\n");
        });

        assertThat(text(file)).matches("\\*+\n");
    }

    @Test
    void everyEventIsReadAsItWasWritten() {
        Headers headers = Headers.NONE.with("Accept", "a: b");
        List<Fact> facts = List.of(
                new Fact.Gap(Source.CLIENT, "why"),
                new Fact.HungUp("how"),
                new Fact.Ended("how"),
                new Fact.Idle(),
                new Fact.Stopped("why"),
                new Fact.Request("POST", "/mcp", headers, true),
                new Fact.Sent(),
                new Fact.Response(200, headers),
                new Fact.Finished(HttpEvent.End.CLOSED_BY_CLIENT, ""),
                new Fact.Undelivered("why"));
        assertThat(read(record(100, track -> facts.forEach(track::note))))
                .startsWith(facts.toArray(Fact[]::new))
                .endsWith(new Fact.End());
    }

    @Test
    void anEarlierRecordingStays() {
        Path first = record(100, track -> send(track, "one"));
        Path second = record(100, track -> send(track, "two"));
        assertThat(second).hasFileName("calls.2.jsonl");
        assertThat(List.of(text(first), text(second))).containsExactly("one", "two");
    }

    @Test
    void aSecretIsMaskedWhereverAReadEnds() {
        byte[] bytes = ("s3c " + SECRET + " s3cr").getBytes(UTF_8);
        for (int at = 0; at < bytes.length; at++) {
            int cut = at;
            Path file = record(100, track -> {
                track.data(Source.SERVER, bytes, cut);
                track.data(Source.SERVER, Arrays.copyOfRange(bytes, cut, bytes.length), bytes.length - cut);
                track.note(new Fact.Ended("exited"));
            });
            assertThat(text(file)).isEqualTo("s3c ************* s3cr");
        }
    }

    @Test
    void credentialsInHeadsAreMaskedAndSessionsStayApart() throws IOException {
        Headers headers = Headers.NONE
                .with("Authorization", "Bearer abcdefgh1")
                .with("X-Tenant", "acme-corp")
                .with("Mcp-Session-Id", "session-one")
                .with("Origin", "http://here");
        Path file = record(100, track -> {
            Track exchange = track.request("POST", "/mcp?key=hunter2", headers, false);
            exchange.response(401, Headers.NONE.with("Set-Cookie", "crumbs").with("Mcp-Session-Id", "session-two"));
            send(exchange, "bad token abcdefgh1");
        });
        assertThat(Files.readString(file))
                .doesNotContain("abcdefgh1", "acme-corp", "session-one", "hunter2", "crumbs")
                .contains("Origin: http://here");
        List<Fact> facts = read(file);
        assertThat(((Fact.Request) facts.get(0)).headers().get(Headers.SESSION_ID))
                .isNotEqualTo(((Fact.Response) facts.get(1)).headers().get(Headers.SESSION_ID));
    }

    @Test
    void aMessagePastTheLimitLeavesAGapAndOneComplaint() {
        Path file = record(
                4, track -> List.of("1234\n12", "345", "678\nab\n123456\ncd").forEach(piece -> send(track, piece)));
        assertThat(text(file)).isEqualTo("1234\n1234<gap>ab\n1234<gap>cd");
        assertThat(complaints).singleElement().asString().contains("--max-message");
    }

    @Test
    void opensWhereverItWasCutOff() throws IOException {
        Path file = record(100, track -> List.of("é\n", "two\n").forEach(piece -> send(track, piece)));
        byte[] whole = Files.readAllBytes(file);
        for (int length = Files.readString(file).indexOf('\n'); length <= whole.length; length++) {
            assertThat(text(Files.write(file, Arrays.copyOf(whole, length)))).isIn("", "é\n", "é\ntwo\n");
        }
    }

    @Test
    void readsItAsAnEditorSavesIt() throws IOException {
        Path file = record(100, track -> send(track, "one\n"));
        Files.writeString(
                file,
                "\uFEFF" + Files.readString(file).replace("\n", "\r\n\r\n")
                        + "{\"nanos\":1,\"event\":\"of-a-later-version\"}\n");
        assertThat(text(file)).isEqualTo("one\n");
    }

    @Test
    void namesWhatItCannotRead() throws IOException {
        Path file = record(100, track -> send(track, "one\n"));
        String whole = Files.readString(file);
        Map.of(
                        whole.replace("\"format\":1", "\"format\":2"),
                        "it has format 2",
                        whole.replace("\"server\",\"text", "\"sever\",\"text"),
                        "line 2 of " + file + ": 'from' is the string \"sever\"",
                        whole.replace("\"text\"", "text"),
                        "line 2 of " + file + ": it is not JSON",
                        "{\"format\":1,\"results\":[]}",
                        "is not a recording",
                        "",
                        "is not a recording")
                .forEach((content, message) -> assertThatThrownBy(() -> read(Files.writeString(file, content)))
                        .hasMessageContaining(message));
    }
}
