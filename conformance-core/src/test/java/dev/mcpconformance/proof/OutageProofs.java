package dev.mcpconformance.proof;

import static dev.mcpconformance.internal.spec.TransportKind.HTTP;
import static dev.mcpconformance.proof.Proof.cutsShort;
import static dev.mcpconformance.proof.Proof.fails;
import static dev.mcpconformance.proof.Proof.warns;

import java.util.List;

/** Runs that are cut short, requests that are lost on the way, and handlers that never work. */
final class OutageProofs {
    static final List<Proof> ALL = List.of(
            cutsShort("rate-limit-lasts", "answers 429").over(HTTP),
            cutsShort("gateway-down", "keep getting status 502")
                    .with(options -> options.skip("http.get-stream"))
                    .also("warn response.missing")
                    .over(HTTP),
            cutsShort("sessions-vanish", "Sessions keep vanishing")
                    .also("warn response.missing")
                    .over(HTTP),
            cutsShort("tools-list-errs", "only with error -32603 \"The backend is down\"")
                    .with(options -> options.only("id.zero")),
            cutsShort("prompts-list-errs", "its prompts went untested").with(options -> options.only("prompts.*")),
            cutsShort("quota-spent", "Quota exceeded").with(options -> options.only("id.random")),
            fails("tools-list-errs", "tools.list", "refused tools/list")
                    .stateless()
                    .with(options -> options.only("tools.*")),
            fails("call-dropped", "tools.call", "ended with no HTTP response")
                    .over(HTTP)
                    .with(options -> options.only("tools.call")),
            fails("second-client-500", "concurrency.clients", "for a second client")
                    .over(HTTP)
                    .alone(),
            warns("second-client-429", "concurrency.clients", "for a second client")
                    .over(HTTP)
                    .alone(),
            warns("second-client-400", "concurrency.clients", "for a second client")
                    .over(HTTP)
                    .with(options -> options.skip(ReplyProofs.allChecksBut("concurrency.clients"))),
            warns("tool-always-throws", "tools.call", "error -32603 \"No connection pool\"")
                    .alone(),
            warns("tool-always-reports-a-bug", "tools.call", "Cannot read properties of undefined")
                    .alone(),
            warns("tools-always-hang", "tools.call", "for a whole timeout").alone(),
            warns("read-never-answered", "resources.read", "no reply for a whole timeout")
                    .alone(),
            fails("prompt-never-answered", "prompts.get", "No reply to prompts/get")
                    .alone(),
            fails("unknown-prompt-never-answered", "prompts.unknown-name", "No reply to prompts/get")
                    .with(options -> options.only("notification.request-method", "prompts.unknown-name")
                            .tool("echo", "{\"text\":\"" + "x".repeat(40_000) + "\"}")),
            fails("tool-call-crash", "tools.call", "never answered tools/call")
                    .with(options -> options.only("tools.call")),
            fails("tools-always-hang", "tools.call", "No reply to tools/call")
                    .with(options -> options.only("tools.call").noAutoTools().tool("echo")));

    private OutageProofs() {}
}
