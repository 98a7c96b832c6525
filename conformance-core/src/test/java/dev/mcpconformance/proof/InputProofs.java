package dev.mcpconformance.proof;

import static dev.mcpconformance.proof.Proof.advises;
import static dev.mcpconformance.proof.Proof.fails;
import static dev.mcpconformance.proof.Proof.warns;

import java.util.List;

/** Openings, unknown names and invalid input. */
final class InputProofs {
    static final List<Proof> ALL = List.of(
            fails("initialize-no-server-info", "lifecycle.initialize", "serverInfo is missing"),
            fails("initialize-refused", "lifecycle.initialize", "refused a valid initialize")
                    .with(options -> options.revisions()),
            fails("discover-no-capabilities", "discover.result", "capabilities is missing")
                    .stateless(),
            warns("discover-crash", "discover.fallback", "After server/discover the server closed its output"),
            fails("version-echoed", "version.counter-offer", "\"2098-01-01\", which does not exist"),
            warns("version-refused", "version.counter-offer", "refused a version"),
            fails("unsupported-version-served", "version.unsupported", "must get error -32022")
                    .stateless(),
            fails("tools-list-no-array", "tools.list", "tools is missing"),
            fails("tool-result-no-content", "tools.call", "content of tools/call \"echo\" is missing"),
            advises("unknown-tool-is-error", "tools.unknown", "a result with isError"),
            fails("unknown-method-result", "error.unknown-method", "got a result"),
            fails("unknown-method-ignored", "error.unknown-method", "No reply to conformance/"),
            fails("unknown-method-crash", "error.unknown-method", "closed its output"),
            warns("unknown-method-code", "error.unknown-method", "got code -32603"),
            fails("parse-error-invented-id", "error.not-json", "\"server-error\""),
            fails("parse-error-invented-id", "error.not-json", "\"server-error\"")
                    .in("2025-06-18")
                    .alone(),
            advises("parse-error-code", "error.not-json", "JSON-RPC has error -32700")
                    .alone(),
            advises("invalid-request-code", "error.wrong-jsonrpc", "JSON-RPC has error -32600")
                    .alone(),
            warns("parse-error-crash", "error.not-json", "After a line that is not JSON, the server closed its output"),
            warns("blank-line-crash", "error.blank-line", "After a blank line"),
            warns("null-crash", "error.not-a-message", "After the JSON value null"),
            advises("wrong-jsonrpc-served", "error.wrong-jsonrpc", "served a request with jsonrpc \"1.0\""),
            fails("fractional-id-truncated", "error.fractional-id", "the number 77"),
            advises("object-id-served", "error.object-id", "served a request whose id is an object"),
            advises("batch-served", "error.batch", "served a batch"),
            advises("no-method-ignored", "error.no-method", "ignored a request with no method"),
            warns("bad-params-crash", "error.params-not-object", "After a request whose params are a string"));

    private InputProofs() {}
}
