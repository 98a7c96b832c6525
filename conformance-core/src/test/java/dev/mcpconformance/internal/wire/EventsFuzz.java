package dev.mcpconformance.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;

/** An event stream gives the same events whole as byte by byte. */
public final class EventsFuzz {
    private EventsFuzz() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        List<SseEvent> whole = new ArrayList<>();
        new SseParser(WireLimits.DEFAULT, whole::add).accept(bytes, bytes.length);
        List<SseEvent> dripped = new ArrayList<>();
        SseParser parser = new SseParser(WireLimits.DEFAULT, dripped::add);
        for (byte unit : bytes) {
            parser.accept(new byte[] {unit}, 1);
        }
        assertThat(dripped).usingRecursiveComparison().isEqualTo(whole);
    }
}
