package dev.mcpconformance.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Headers;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Messages are typed with ' for ", and pass a byte at a time. */
class RecordedSecretsTest {
    @TempDir
    Path folder;

    private String record(List<String> secrets, Consumer<Track> traffic) {
        Header header = new Header(Instant.EPOCH, TransportKind.STDIO, "", Duration.ofSeconds(1), Optional.empty());
        List<Fact> facts = new ArrayList<>();
        try (RecordingWriter writer = RecordingWriter.start(
                folder.resolve("calls.jsonl"),
                header,
                new RecordingWriter.Omissions(secrets, 1000),
                complaint -> {},
                entry -> facts.add(entry.fact()))) {
            traffic.accept(writer.newConnection());
        }
        return facts.stream()
                .map(fact -> fact instanceof Fact.Data data ? new String(data.bytes(), UTF_8) : "<" + fact + ">")
                .collect(Collectors.joining())
                .replace('"', '\'');
    }

    private static void send(Track track, Source from, String line) {
        for (byte next : (line.replace('\'', '"') + "\n").getBytes(UTF_8)) {
            track.data(from, new byte[] {next}, 1);
        }
    }

    @Test
    void fillerIsValidWhereTheSecretWas() {
        String uuid = "8f3a9c21-1b2c-4d5e-8f70-a1b2c3d4e5f6";
        String blob = Base64.getEncoder().encodeToString("k=Zq81xKp0Zq;".getBytes(UTF_8));

        assertThat(record(
                        List.of("90817263", uuid, "Zq81xKp0Zq"),
                        track -> send(track, Source.SERVER, "[90817263,'" + uuid + "','" + blob + "']")))
                .startsWith("[11111111,'00000000-0000-0000-0000-000000000000','az1AAAAAAAAAAAAAOw==']");
    }

    @Test
    void secretThatStartsWithAnotherLeavesNothingOver() {
        assertThat(record(List.of("Zq81xKp0", "Zq81xKp0-tail"), track -> send(track, Source.SERVER, "Zq81xKp0-tail.")))
                .startsWith("*************.");
    }

    @Test
    void shortSecretIsMaskedOnStderrOnly() {
        assertThat(record(List.of("Zq81"), track -> {
                    send(track, Source.SERVER, "{'id':'Zq81'}");
                    send(track, Source.STDERR, "pin Zq81");
                }))
                .startsWith("{'id':'Zq81'}\npin ****\n");
    }

    @Test
    void secretArgumentsOfARealClientAreMaskedAndSoIsTheirEcho() {
        assertThat(record(List.of(), track -> {
                    send(track, Source.CLIENT, "{'params':{'arguments':{'token':{'broken':'off");
                    send(
                            track,
                            Source.CLIENT,
                            "{'id':'a1b2c3d4','params':{'arguments':{'q':'x','api_key':'Zq81xKp0','idempotencyKey':'a1b2c3d4',"
                                    + "'auth':{'pw':['a\\'b']},'n':'y'},'_meta':{'progressToken':'p'}}}");
                    send(track, Source.SERVER, "{'id':'a1b2c3d4','error':'bad Zq81xKp0'}");
                }))
                .contains(
                        "{'id':'a1b2c3d4','params':{'arguments':{'q':'x','api_key':'********','idempotencyKey':'********',"
                                + "'auth':{'pw':['****']},'n':'y'},'_meta':{'progressToken':'p'}}}",
                        "{'id':'a1b2c3d4','error':'bad ********'}");
    }

    @Test
    void cookiesAndMirroredArgumentsAreMaskedInHeadsAndBodies() {
        Headers request =
                Headers.NONE.with("Cookie", "theme=dark; sid=Zq81xKp0").with("Mcp-Param-Key", "Rt55mNb2");

        assertThat(record(List.of("Rt55mNb2"), track -> {
                    Track exchange = track.request("POST", "/mcp", request, false);
                    exchange.response(200, Headers.NONE.with("set-cookie", "sid=Yw72vLs9; Path=/"));
                    send(exchange, Source.SERVER, "dark Zq81xKp0 is now Yw72vLs9");
                }))
                .contains("Cookie: ***", "set-cookie: ***", "dark ******** is now ********")
                .doesNotContain("Zq81", "Yw72", "Rt55");
    }
}
