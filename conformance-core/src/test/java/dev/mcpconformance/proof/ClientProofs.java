package dev.mcpconformance.proof;

import static dev.mcpconformance.proof.Proof.advises;
import static dev.mcpconformance.proof.Proof.fails;
import static dev.mcpconformance.proof.Proof.warns;

import java.util.List;

/** What clients send, and what the server sends of its own accord. */
final class ClientProofs {
    static final List<Proof> ALL = List.of(
            fails("unknown-capability-refused", "lifecycle.rich-client", "as VS Code and Copilot Studio send"),
            fails("client-info-strict", "lifecycle.rich-client", "more capabilities and members than it knows"),
            warns("empty-capabilities-refused", "lifecycle.bare-client", "within its rights"),
            warns("early-request-fatal", "lifecycle.early-request", "as VS Code sends"),
            advises("byte-order-mark-fatal", "stdio.byte-order-mark", "Codex on Windows"),
            warns("version-always-newest", "version.older-client", "JetBrains Junie"),
            fails("version-one-behind", "version.echo", "had named 2025-06-18 as its own")
                    .inAnyRevision(),
            warns("counter-offer-oldest", "version.counter-offer", "though it speaks 2025-11-25"),
            fails("initialize-claims-stateless", "version.stateless-offer", "has no resultType"),
            advises("initialize-error-bare", "version.initialize-diagnostic", "does not name the versions")
                    .inAnyRevision(),
            fails("ping-not-found", "ping.reply", "Gemini CLI"),
            fails("list-meta-refused", "meta.accepted", "Codex sends _meta"),
            fails("empty-params-crash", "message.empty-params", "closed its output on a request with \"params\":{}"),
            fails("empty-params-refused", "message.empty-params", "with \"params\":{}"),
            fails("escaped-slash-unread", "message.any-spelling", "Read requests with a JSON parser"),
            fails("capabilities-defaulted", "meta.required-fields", "no clientCapabilities")
                    .stateless(),
            warns("client-info-demanded", "meta.client-info-optional", "with no clientInfo")
                    .stateless(),
            fails("first-client-only", "stateless.interleaving", "another client's name")
                    .stateless(),
            advises("eof-drops-calls", "stdio.drain-on-eof", "exited without answering"),
            fails("batch-refused", "batch.receive", "did not serve a batch").in("2025-03-26"),
            fails("batch-first-only", "batch.receive", "Only one of the two").in("2025-03-26"),
            fails("batch-empty-reply", "batch.notifications", "got an empty array")
                    .in("2025-03-26"),
            advises("empty-batch-array", "batch.empty", "An empty batch got an array")
                    .in("2025-03-26"),
            fails("stateless-ping", "message.no-server-requests", "no requests from the server")
                    .stateless(),
            fails("rpc-method", "message.rpc-prefix", "JSON-RPC reserves"),
            fails("own-id-reused", "id.server-request", "used this id before"),
            fails("own-id-fractional", "id.server-request", "the number 0.5"),
            fails("own-token-null", "progress.own-tokens", "progressToken is null"),
            warns("roots-asked-early", "lifecycle.no-early-requests", "roots/list before notifications/initialized"),
            fails("roots-undeclared", "capability.negotiated-only", "did not declare roots"),
            warns("sampling-undeclared", "capability.negotiated-only", "did not declare sampling")
                    .in("2025-03-26"),
            fails("list-changed-undeclared", "capability.negotiated-only", "capabilities.tools.listChanged"),
            fails("notification-too-new", "version.respect", "came with 2025-11-25")
                    .in("2025-06-18"),
            fails("cancels-client-request", "cancel.by-server", "not the id of a request of its own"),
            fails("cancels-client-request", "cancel.by-server", "not the id of a subscriptions/listen request")
                    .stateless(),
            fails("subscription-closed-as-another", "subscription.stream", "of the closing result")
                    .stateless()
                    .alone(),
            fails("every-notification-answered", "batch.notifications", "replied to a batch of notifications")
                    .in("2025-03-26")
                    .alone(),
            fails("listen-unacknowledged", "subscription.listen", "No notifications/subscriptions/acknowledged came")
                    .stateless(),
            warns("listen-refused", "subscription.listen", "refused subscriptions/listen")
                    .stateless(),
            fails("subscription-id-stringified", "subscription.stream", "with its type")
                    .stateless(),
            fails("quiet-subscription-id-stringified", "subscription.stream", "with its type")
                    .stateless(),
            fails("notification-before-ack", "subscription.stream", "before the subscription's acknowledgment")
                    .stateless(),
            fails("filter-ignored", "subscription.stream", "did not ask for notifications/prompts/list_changed")
                    .stateless(),
            warns("subscription-dropped", "subscription.stream", "without answering it")
                    .stateless(),
            fails("change-unsubscribed", "subscription.stream", "No client has subscribed")
                    .stateless(),
            fails("log-on-subscription", "logging.opt-in", "never to a subscription")
                    .stateless(),
            warns("listen-not-found", "subscription.listen", "Acknowledge it with an empty filter")
                    .stateless(),
            fails("log-unasked", "logging.opt-in", "No running request has").stateless());

    private ClientProofs() {}
}
