package dev.mcpconformance.proof;

import static dev.mcpconformance.internal.spec.TransportKind.HTTP;
import static dev.mcpconformance.proof.Proof.advises;
import static dev.mcpconformance.proof.Proof.cutsShort;
import static dev.mcpconformance.proof.Proof.fails;

import java.util.List;

/** Faults whose cause is easy to mistake. */
final class CauseProofs {
    static final List<Proof> ALL = List.of(
            fails("every-100th-reply-dropped", "response.missing", "Look for a counter")
                    .with(options -> options.maxShrinks(2).skip("concurrency.*")),
            fails("every-20th-call-id-nulled", "id.echo", "Look for a counter")
                    .over(HTTP)
                    .with(options -> options.only("concurrency.tool-calls", "id.echo")
                            .noAutoTools()
                            .tool("echo")),
            fails("every-20th-call-dropped", "response.missing", "Look for a counter")
                    .over(HTTP)
                    .with(options ->
                            options.only("concurrency.tool-calls").noAutoTools().tool("echo")),
            fails(
                            "origin-crash",
                            "response.missing",
                            "The last input that stood out was a request from a foreign Origin")
                    .over(HTTP)
                    .with(options -> options.only("http.*")),
            fails("batch-with-notification-hangs", "batch.receive", "a batch that holds a notification")
                    .in("2025-03-26")
                    .alone(),
            fails("deaf-at-start", "lifecycle.initialize", "Early input was lost")
                    .with(options -> options.only("lifecycle.initialize", "id.zero")),
            fails("deaf-after-opening", "notification.initialized", "is served after a pause")
                    .with(options -> options.only("notification.initialized", "lifecycle.*")),
            fails("child-takes-stdin", "tools.call", "After tools/call \"count\", the server's input was lost")
                    .with(options -> options.noAutoTools().tool("count"))
                    .withoutLoad(),
            fails(
                            "input-lost-after-call",
                            "tools.call",
                            "After tools/call \"count\", the server did not answer the next request")
                    .with(options -> options.noAutoTools().tool("count").only("tools.*")),
            cutsShort("half-of-sessions-lost", "Sessions keep vanishing")
                    .over(HTTP)
                    .also("warn response.missing"),
            fails("crash-after-a-delay", "prompts.get", "After prompts/get, the server closed its output")
                    .with(options -> options.only("prompts.get", "notification.unknown")),
            fails("jsonrpc-missing-on-prompts-get", "message.jsonrpc-version", "message.jsonrpc-version (prompts/get)")
                    .withoutLoad(),
            fails("null-id-on-prompts-get", "id.string", "id.string (prompts/get)"),
            fails("traceparent-crash", "meta.accepted", "trigger   /params/_meta/traceparent")
                    .alone(),
            advises("id-wraps-at-2-63", "id.beyond-2-53", "rounded"),
            fails("ids-as-text", "id.integer", "The number 17 came back as the string"));

    private CauseProofs() {}
}
