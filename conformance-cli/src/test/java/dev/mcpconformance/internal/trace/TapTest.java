package dev.mcpconformance.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.recording.Header;
import dev.mcpconformance.internal.recording.RecordingReader;
import dev.mcpconformance.internal.recording.RecordingWriter;
import dev.mcpconformance.internal.recording.Source;
import dev.mcpconformance.internal.spec.TransportKind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class TapTest {
    private static final Path CAT = Path.of("/bin/cat");

    @Property(tries = 60, seed = "5")
    void arbitraryBytesPassUnchangedAndAreRecorded(
            @ForAll @Size(max = 12) List<@Size(min = 1, max = 3000) byte[]> writes,
            @ForAll @IntRange(min = 1, max = 30) int repeats)
            throws Exception {
        Assume.that(Files.isExecutable(CAT));
        List<byte[]> all = Collections.nCopies(repeats, writes).stream()
                .flatMap(List::stream)
                .toList();
        Path file = Files.createTempDirectory("tap").resolve("calls.jsonl");
        assertThat(throughTap(all, file, Integer.MAX_VALUE)).isEqualTo(joined(all));
        assertThat(recorded(file, Source.CLIENT)).isEqualTo(joined(all));
        assertThat(recorded(file, Source.SERVER)).isEqualTo(joined(all));
        Files.delete(file);
        assertThat(throughTap(all, file, 50)).as("past the limit on a message").isEqualTo(joined(all));
        Files.delete(file);
        Files.delete(file.getParent());
    }

    private static byte[] throughTap(List<byte[]> writes, Path file, int messageBytes) throws Exception {
        Header header = new Header(Instant.now(), TransportKind.STDIO, "cat", Duration.ofSeconds(10), Optional.empty());
        InputStream in = new SequenceInputStream(Collections.enumeration(
                writes.stream().map(ByteArrayInputStream::new).toList()));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (RecordingWriter recording = RecordingWriter.start(
                file, header, new RecordingWriter.Omissions(List.of(), messageBytes), complaint -> {}, entry -> {})) {
            Tap tap = new Tap(new ProcessBuilder(CAT.toString()).start(), recording.newConnection());
            assertThat(tap.run(new Tap.ClientStreams(in, out, OutputStream.nullOutputStream())))
                    .isZero();
        }
        return out.toByteArray();
    }

    private static byte[] recorded(Path file, Source from) {
        try (RecordingReader reader = RecordingReader.open(file)) {
            reader.header();
            return joined(Stream.generate(reader::next)
                    .takeWhile(Optional::isPresent)
                    .flatMap(entry -> entry.get().fact() instanceof Fact.Data data && data.from() == from
                            ? Stream.of(data.bytes())
                            : Stream.<byte[]>empty())
                    .toList());
        }
    }

    private static byte[] joined(List<byte[]> parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        parts.forEach(all::writeBytes);
        return all.toByteArray();
    }
}
