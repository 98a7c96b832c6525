package dev.mcpconformance.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.run.ToolCalls;
import dev.mcpconformance.internal.run.Transcripts;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Frame;
import java.util.Optional;
import java.util.function.Supplier;

/** Tells {@link Progress} what passes on one connection, counts the calls of tools, and keeps each check's traffic for a report that shows it. */
record Onlooker(
        Progress progress,
        Secrets secrets,
        ToolCalls calls,
        Optional<Transcripts> transcripts,
        Supplier<Revision> revision)
        implements Observer {
    private static final int LONGEST_SHOWN = 8 << 10;

    @Override
    public void sent(Exchange exchange) {
        show("sent", exchange.sent());
    }

    @Override
    public void received(Frame frame) {
        frame.carrier().ifPresent(response -> secrets.addCookies(response.headers()));
        show("received", frame);
    }

    @Override
    public void settled(Exchange exchange) {
        calls.settled(exchange);
        transcripts.ifPresent(kept -> exchange.sent()
                .label()
                .filter(label -> !label.check().isEmpty())
                .ifPresent(label -> kept.settled(exchange, revision.get(), label.check())));
    }

    @Override
    public void finished(HttpExchange http) {
        http.response().ifPresent(response -> secrets.addCookies(response.headers()));
        if (progress.wantsFrames()) {
            String response = http.response().map(Excerpts::of).orElse("no response");
            progress.frame(Evidence.of("http", secrets.mask(Excerpts.of(http.request()) + " -> " + response)));
        }
    }

    private void show(String label, Frame frame) {
        if (progress.wantsFrames()) {
            boolean whole = frame.size() <= LONGEST_SHOWN;
            String text = whole ? new String(frame.bytes(), UTF_8) : frame.excerpt();
            progress.frame(new Evidence(label, secrets.mask(text), whole ? "" : frame.size() + " bytes"));
        }
    }
}
