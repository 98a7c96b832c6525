package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.Conformance;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.server.Call;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** It runs alone, since the kit rightly waits for the slow tool if a busy machine delays the quick call beside it. */
@Isolated
class SlowToolAsideTest {
    @Test
    void overHttpOtherChecksRunWhileASlowToolIsTried() {
        List<String> seen = new CopyOnWriteArrayList<>();
        Consumer<HttpServer> witness = http -> http.exchanges().before(exchange -> true, exchange -> {
            Call call = exchange.call();
            seen.add(call.callsTool("long") ? "long" : call.method());
        });
        try (HttpServer http = Reference.listen(witness, "--variant", "long-last-tool")) {
            Conformance.run(
                    ServerUnderTest.url(http.url()),
                    ConformanceOptions.defaults().revisions("2025-11-25").only("notification.request-method"));
        }

        assertThat(seen).containsSubsequence("long", "tools/call", "tools/call", "notifications/cancelled");
    }
}
