package dev.mcpconformance.proof;

import static dev.mcpconformance.proof.Proof.fails;
import static dev.mcpconformance.proof.Proof.warns;

import java.util.List;

/** Tools, their progress and their cancellation. */
final class ToolProofs {
    static final List<Proof> ALL = List.of(
            fails("schema-invalid", "jsonschema.valid", "/inputSchema/properties/a/type is the string \"str\""),
            warns("schema-dangling-ref", "jsonschema.valid", "which is not in the schema"),
            warns("schema-draft-07", "jsonschema.prefer-2020-12", "draft-07"),
            warns("tool-name-with-space", "tools.name", "Keep to ASCII letters"),
            warns("tool-name-twice", "tools.name-unique", "Two tools have this name"),
            fails("header-on-number", "tools.header-annotation", "not a string, an integer or a boolean")
                    .stateless(),
            fails("header-in-items", "tools.header-annotation", "not reached through properties alone")
                    .stateless(),
            fails("header-not-a-token", "tools.header-annotation", "not the name of a header")
                    .stateless(),
            fails("header-twice", "tools.header-annotation", "repeats the name of another")
                    .stateless(),
            warns("tools-shuffled", "tools.list-order", "in another order").stateless(),
            fails("structured-missing", "tools.structured-conforms", "has no structuredContent"),
            fails("structured-misfit", "tools.structured-conforms", "/result/structuredContent/sum does not fit")
                    .in("2025-06-18"),
            warns("structured-no-text", "tools.structured-text-copy", "No text block holds"),
            warns("embedded-without-resources", "tools.embedded-capability", "no resources capability"),
            warns("tool-name-any-case", "tools.name-case", "in another letter case"),
            warns("arguments-unchecked", "tools.validate-input", "without its required arguments"),
            warns("arguments-demanded", "tools.no-arguments", "Take missing arguments for {}"),
            warns("task-param-refused", "tasks.undeclared-ignored", "Ignore params.task"),
            fails("input-undeclared", "capability.declared-only", "asks for elicitation")
                    .stateless(),
            fails("progress-token-stringified", "progress.known-token", "which no request gave"),
            fails("progress-token-parsed", "progress.known-token", "the number 900042, which no request gave"),
            warns("progress-token-zero", "progress.tokens", "none for the number 0"),
            fails("progress-token-integers-only", "progress.tokens", "Any string or integer is a valid token")
                    .also("fail meta.accepted"),
            fails("progress-stuck", "progress.increasing", "went from 1 to 1"),
            fails("progress-after-reply", "progress.stop", "came after the reply"),
            warns("cancel-ignored", "cancel.slow-call", "after the server had read its cancellation"),
            warns("cancel-zero-ignored", "cancel.slow-call", "The call with id 0 was answered"),
            warns("cancel-answered", "cancel.slow-call", "not even an error"),
            fails("cancel-crash", "cancel.slow-call", "After the cancellation of a request"),
            warns("cancel-malformed-crash", "cancel.ignore-invalid", "After a cancellation that is malformed"));

    private ToolProofs() {}
}
