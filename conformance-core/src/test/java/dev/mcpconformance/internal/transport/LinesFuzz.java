package dev.mcpconformance.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.internal.ledger.Ledger;
import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.rules.Judge;
import dev.mcpconformance.internal.rules.Rules;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.JsonReader;
import dev.mcpconformance.internal.wire.LimitExceeded;
import java.util.List;

/** Any bytes on stdout go through the framer, the ledger and every rule without an exception. */
public final class LinesFuzz {
    private static final List<String> REQUESTS = List.of(
            "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"initialize\",\"params\":{\"protocolVersion\":\"2025-11-25\",\"capabilities\":{}}}",
            "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}",
            "{\"jsonrpc\":\"2.0\",\"id\":\"2\",\"method\":\"tools/list\"}",
            "{\"jsonrpc\":\"2.0\",\"id\":3,\"method\":\"tools/call\",\"params\":{\"name\":\"a\",\"_meta\":{\"progressToken\":4}}}",
            "not JSON");

    private LinesFuzz() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        Ledger ledger = new Ledger(new Judge(Rules.ALL), 1 << 16);
        REQUESTS.forEach(request -> ledger.sent(Frame.of(request)));
        LineFramer framer = new LineFramer(JsonReader.DEFAULT, frame -> {
            assertThat(SafeText.of(frame.excerpt())).doesNotContain("\n");
            ledger.accept(new Event.Received(frame));
        });
        try {
            framer.accept(bytes, bytes.length);
            framer.finish();
        } catch (LimitExceeded refused) {
            // That is an answer too.
        }
        ledger.close(System.nanoTime());
    }
}
