package dev.mcpconformance.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class SseParserTest {
    private static final WireLimits SMALL = new WireLimits(100, 10);

    @Test
    void joinsDataLinesAndStripsOneSpace() {
        assertThat(parse("data:a\ndata:  b\ndata\n\n")).containsExactly("||a\n b\n");
    }

    @Test
    void takesEachKindOfLineEnd() {
        assertThat(parse("data: a\r\n\r\ndata: b\r\rdata: c\n\n")).containsExactly("||a", "||b", "||c");
    }

    @Test
    void ignoresCommentsUnknownFieldsAndOneByteOrderMark() {
        assertThat(parse("\uFEFFevent: x\n: note\nData: no\nlong-unknown-field: no\ndata: a\n\n\uFEFFdata: no\n\n"))
                .containsExactly("x||a");
    }

    @Test
    void passesOnAnEventThatHasOnlyAnId() {
        assertThat(parse("id: 7\ndata:\n\nid: 8\n\nid: a\0b\n\nevent: none\n\n"))
                .containsExactly("|7|", "|8|");
    }

    @Test
    void readsARetryTimeOnlyFromDigits() {
        List<Duration> times = new ArrayList<>();
        byte[] stream = "retry: 250\nretry: soon\n\nretry: -1\n\n".getBytes(UTF_8);
        new SseParser(SMALL, event -> times.add(event.fields().retry())).accept(stream, stream.length);
        assertThat(times).containsExactly(Duration.ofMillis(250));
    }

    @Test
    void holdsAnEventUntilItsBlankLine() {
        List<SseEvent> events = new ArrayList<>();
        SseParser parser = new SseParser(SMALL, events::add);
        byte[] stream = "data: a\ndata: b".getBytes(UTF_8);
        parser.accept(stream, stream.length);
        assertThat(events).isEmpty();
        assertThat(parser.pending().orElseThrow().data()).asString(UTF_8).isEqualTo("a\nb");
    }

    @Test
    void refusesAnEndlessLineAndAnEndlessEvent() {
        assertThatThrownBy(() -> parse(":" + "x".repeat(200))).isInstanceOf(LimitExceeded.class);
        assertThatThrownBy(() -> parse("data: x\n".repeat(100))).isInstanceOf(LimitExceeded.class);
    }

    @Property(seed = "1", tries = 2000)
    void agreesWithTheStandardWhereverTheChunksEnd(
            @ForAll("streams") String stream, @ForAll("sizes") List<Integer> sizes) {
        byte[] bytes = stream.getBytes(UTF_8);
        List<String> events = new ArrayList<>();
        SseParser parser = new SseParser(WireLimits.DEFAULT, event -> events.add(show(event)));
        for (int at = 0, turn = 0; at < bytes.length; turn++) {
            int end = Math.min(bytes.length, at + sizes.get(turn % sizes.size()));
            parser.accept(Arrays.copyOfRange(bytes, at, end), end - at);
            at = end;
        }
        assertThat(events).isEqualTo(asAWhole(stream));
    }

    @Provide
    Arbitrary<String> streams() {
        return Arbitraries.of(
                        "data", "data:", "data: ", "event:", "id:", ":", " ", "\n", "\n\n", "\r", "\r\n", "\uFEFF", "é",
                        "😀", "\0", "{}")
                .list()
                .ofMaxSize(40)
                .map(parts -> String.join("", parts));
    }

    @Provide
    Arbitrary<List<Integer>> sizes() {
        return Arbitraries.integers().between(1, 12).list().ofMinSize(1).ofMaxSize(8);
    }

    /** The standard's steps on decoded text, as an independent model. */
    private static List<String> asAWhole(String stream) {
        List<String> events = new ArrayList<>();
        Map<String, String> fields = new HashMap<>();
        String[] lines = stream.replaceFirst("^\uFEFF", "").split("\r\n|\r|\n", -1);
        for (String line : Arrays.copyOf(lines, lines.length - 1)) {
            String[] parts = line.split(":", 2);
            String value = parts.length == 1 ? "" : parts[1].replaceFirst("^ ", "");
            if (line.isEmpty()) {
                if (fields.containsKey("data") || fields.containsKey("id")) {
                    events.add(Stream.of("event", "id", "data")
                            .map(name -> fields.getOrDefault(name, ""))
                            .collect(Collectors.joining("|")));
                }
                fields.clear();
            } else if (parts[0].equals("data")) {
                fields.merge("data", value, (first, next) -> first + "\n" + next);
            } else if (!parts[0].equals("id") || !value.contains("\0")) {
                fields.put(parts[0], value);
            }
        }
        return events;
    }

    private static List<String> parse(String stream) {
        List<String> events = new ArrayList<>();
        byte[] bytes = stream.getBytes(UTF_8);
        new SseParser(SMALL, event -> events.add(show(event))).accept(bytes, bytes.length);
        return events;
    }

    private static String show(SseEvent event) {
        return event.fields().name() + "|" + Objects.toString(event.fields().id(), "") + "|"
                + new String(event.data(), UTF_8);
    }
}
