package dev.mcpconformance.proof;

import static dev.mcpconformance.proof.Proof.advises;
import static dev.mcpconformance.proof.Proof.fails;
import static dev.mcpconformance.proof.Proof.warns;

import java.nio.file.Path;
import java.util.List;

/** Tools, their progress and their cancellation. */
final class ToolProofs {
    static final List<Proof> ALL = List.of(
            fails("schema-invalid", "jsonschema.valid", "/inputSchema/properties/a/type is the string \"str\""),
            warns("schema-dangling-ref", "jsonschema.valid", "which is not in the schema"),
            advises("schema-draft-07", "jsonschema.prefer-2020-12", "draft-07"),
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
            fails(
                            "structured-misfit",
                            "tools.structured-conforms",
                            "/result/structuredContent/sum is the number 2, and the schema asks for the type \"string\"")
                    .in("2025-06-18"),
            warns("structured-no-text", "tools.structured-text-copy", "No text block holds"),
            advises("embedded-without-resources", "tools.embedded-capability", "no resources capability"),
            advises("tool-name-any-case", "tools.name-case", "in another letter case"),
            advises("arguments-unchecked", "tools.validate-input", "where text is missing"),
            fails("tool-crashes-on-zero", "tools.explore", "on a call of \"add\" where b is the number 0, though"),
            fails("tool-crashes-on-wrong-type", "tools.validate-input", "where a is the string \"seven\"")
                    .alone(),
            warns("tool-hangs-on-empty-text", "tools.explore", "where text is the string \"\"")
                    .alone(),
            warns("tool-cuts-a-character", "content.lone-surrogate", "/result/content/0/text has a lone surrogate"),
            warns("tool-wide-integer", "tools.wide-integer", "/result/structuredContent/at is an integer beyond")
                    .alone(),
            fails("tool-prints", "stdio.stdout-clean", "While tools/call \"add\" ran, \"[##--] adding\" was written"),
            warns("tool-errs-in-company", "concurrency.tool-errors", "failed with \"database is locked\"")
                    .alone(),
            warns("tool-blocks-ping", "ping.during-call", "While tools/call \"block\" ran")
                    .alone(),
            fails("tool-wrong-sum", "tools.example", "5 was expected at /structuredContent/sum, and there is 0.")
                    .with(options ->
                            options.only("tools.example").calls(Path.of("src/test/resources/calls/reference.jsonc"))),
            warns("list-announces-change", "notification.list-changed-loop", "Each tools/list draws list_changed")
                    .alone(),
            fails("template-read-without-uri", "resources.contents", "/result/contents/0/uri")
                    .alone(),
            warns("arguments-demanded", "tools.no-arguments", "Take missing arguments for {}"),
            advises("task-param-refused", "tasks.undeclared-ignored", "Ignore params.task"),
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
