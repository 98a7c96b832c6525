package dev.mcpconformance.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mcpconformance.internal.wire.Flaw;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.JsonReader;
import dev.mcpconformance.internal.wire.LimitExceeded;
import dev.mcpconformance.internal.wire.WireLimits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class LineFramerTest {
    private static final String MESSAGE = "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}";

    @Property(tries = 200, seed = "1")
    void messagesSurviveAnyCutOfTheStream(
            @ForAll @Size(max = 5) List<String> ids, @ForAll @IntRange(min = 1, max = 40) int chunk) {
        String stream = ids.stream()
                .map(id -> "{\"jsonrpc\":\"2.0\",\"id\":" + Json.quote(id) + ",\"result\":{}}\n")
                .collect(Collectors.joining());

        assertThat(frames(stream.getBytes(UTF_8), chunk))
                .extracting(frame -> frame.json().path("id").asText())
                .isEqualTo(ids);
    }

    @Property(tries = 500, seed = "2")
    void framesDoNotDependOnHowBytesArrive(
            @ForAll @Size(max = 30) List<@IntRange(max = 10) Integer> pieces,
            @ForAll @IntRange(min = 1, max = 9) int chunk) {
        List<String> alphabet =
                List.of(MESSAGE, "\n", "\r\n", "{", "}", "\"", "\\", "[", "é", "log ", "Content-Length: 36\r\n\r\n");
        byte[] stream =
                pieces.stream().map(alphabet::get).collect(Collectors.joining()).getBytes(UTF_8);

        assertThat(frames(stream, chunk))
                .extracting(Frame::ascii)
                .isEqualTo(frames(stream, Integer.MAX_VALUE).stream()
                        .map(Frame::ascii)
                        .toList());
    }

    @Test
    void openBraceInALogDoesNotSwallowTheNextMessage() {
        assertThat(frames(("{\n" + MESSAGE + "\n").getBytes(UTF_8), 100))
                .extracting(frame -> frame.messages().size())
                .containsExactly(0, 1);
    }

    @Test
    void messagesOnOneLineAreSeparatedAndMarked() {
        assertThat(frames((MESSAGE + MESSAGE + "\n").getBytes(UTF_8), 100))
                .hasSize(2)
                .allMatch(frame -> frame.has(Flaw.SHARED_LINE));
    }

    @Test
    void endlessLineIsRefusedAtTheLimit() {
        LineFramer framer = new LineFramer(new JsonReader(new WireLimits(100, 10)), frame -> {});

        assertThatThrownBy(() -> framer.accept(new byte[101], 101))
                .isInstanceOf(LimitExceeded.class)
                .hasMessageContaining("--max-message");
    }

    private static List<Frame> frames(byte[] stream, int chunk) {
        List<Frame> frames = new ArrayList<>();
        LineFramer framer = new LineFramer(JsonReader.DEFAULT, frames::add);
        for (int at = 0; at < stream.length; ) {
            int length = Math.min(chunk, stream.length - at);
            framer.accept(Arrays.copyOfRange(stream, at, at + length), length);
            at += length;
        }
        framer.finish();
        return frames;
    }
}
