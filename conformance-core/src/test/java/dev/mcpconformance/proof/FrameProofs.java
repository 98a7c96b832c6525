package dev.mcpconformance.proof;

import static dev.mcpconformance.proof.Proof.fails;
import static dev.mcpconformance.proof.Proof.warns;

import java.util.List;

/** Envelopes and framing. */
final class FrameProofs {
    static final List<Proof> ALL = List.of(
            fails("jsonrpc-1.0", "message.jsonrpc-version", "jsonrpc is the string \"1.0\""),
            fails("jsonrpc-missing-on-errors", "message.jsonrpc-version", "jsonrpc is missing"),
            fails("jsonrpc-number-on-notifications", "message.jsonrpc-version", "jsonrpc is the number 2.0")
                    .stateless(),
            warns("duplicate-id-member", "message.unique-members", "\"id\" appears twice")
                    .withoutLoad(),
            fails("two-different-ids", "message.unique-members", "clients differ in which value they keep")
                    .withoutLoad(),
            fails("params-array", "message.method-and-params", "params is an array"),
            fails("result-and-error", "response.result-xor-error", "both result and error"),
            fails("neither-result-nor-error", "response.result-xor-error", "neither result nor error"),
            fails("result-null", "response.result-object", "result is null"),
            fails("error-code-string", "error.shape", "It must be an integer"),
            fails("error-as-string", "error.shape", "error is the string").stateless(),
            fails("notification-with-id", "notification.no-id", "This notification has an id (null)"),
            fails("reply-in-array", "batch.not-sent", "wrapped in an array"),
            fails("reply-in-array", "batch.not-sent", "wrapped in an array")
                    .in("2024-11-05")
                    .withoutLoad(),
            fails("bare-payload", "lifecycle.initialize", "is not a reply with a result")
                    .also("fail message.jsonrpc-version", "fail response.result-xor-error"),
            fails("logging-undeclared", "logging.capability", "its capabilities have no \"logging\""),
            fails("banner", "stdio.stdout-clean", "A banner"),
            fails("log-line", "stdio.stdout-clean", "A log line"),
            fails("json-log-line", "stdio.stdout-clean", "A log line"),
            fails("goodbye", "stdio.stdout-clean", "Goodbye!"),
            fails("log-prefix", "stdio.stdout-clean", "[server] sending"),
            fails("blank-lines", "stdio.stdout-clean", "A blank line"),
            fails("byte-order-mark", "stdio.stdout-clean", "byte-order mark"),
            fails("pretty-printed", "stdio.one-line", "pretty-printed"),
            fails("content-length", "stdio.one-line", "Content-Length header"),
            fails("content-length-only", "lifecycle.initialize", "It waits for a Content-Length header")
                    .also("fail stdio.one-line"),
            fails("no-newline", "stdio.one-line", "No newline follows").also("fail lifecycle.initialize"),
            fails("invalid-utf8", "message.utf8", "not UTF-8"),
            warns("no-exit", "stdio.exit-on-eof", "still running"),
            fails("split-request-lost", "stdio.split-request", "A read is not a message")
                    .withoutLoad(),
            fails("split-character-garbled", "stdio.split-character", "inside characters"),
            fails("request-8k-limit", "stdio.large-request", "32 KiB"),
            warns("request-64k-crash", "stdio.huge-request", "1 MiB"));

    private FrameProofs() {}
}
