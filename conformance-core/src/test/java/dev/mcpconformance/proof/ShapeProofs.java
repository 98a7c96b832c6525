package dev.mcpconformance.proof;

import static dev.mcpconformance.proof.Proof.advises;
import static dev.mcpconformance.proof.Proof.fails;

import java.util.List;

/** Members of the wrong shape. */
final class ShapeProofs {
    static final List<Proof> ALL = List.of(
            fails(
                            "nulls-for-absent",
                            "lifecycle.opening-shape",
                            "/result/instructions is null. It must be a string. Leave out")
                    .also("warn tools.validate-input"),
            fails("capability-as-array", "capability.shape", "/result/capabilities/logging is an array"),
            fails("extension-unprefixed", "capability.shape", "/extensions/search is not the name of an extension")
                    .stateless(),
            fails("no-result-type", "response.result-type", "/result/resultType is missing")
                    .stateless(),
            fails("result-type-unknown", "response.result-type-known", "declares no extension that could define it")
                    .stateless(),
            fails("extension-forced", "response.result-type-known", "the client declared no extension")
                    .stateless(),
            fails("list-asks-for-input", "response.result-type-known", "may ask for input")
                    .stateless(),
            advises("no-server-info-meta", "response.server-info", "does not name the server")
                    .stateless(),
            fails("meta-key-malformed", "meta.shape", "/result/tools/0/_meta/_tags has a malformed key"),
            advises("meta-key-with-slashes", "meta.shape", "Keep it if a host asks for this very key"),
            advises("meta-key-forward", "meta.shape", "Reverse it"),
            fails("traceparent-malformed", "meta.shape", "not in its W3C format")
                    .stateless(),
            fails("no-cache-hints", "cache.hints", "/result/ttlMs is missing").stateless(),
            fails("ttl-negative", "cache.hints", "an integer of 0 or more").stateless(),
            fails("cache-scope-unknown", "cache.hints", "/result/cacheScope is the string \"shared\"")
                    .stateless(),
            fails("output-schema-array", "tools.schema-object", "/outputSchema/type")
                    .alone(),
            fails("contents-as-text", "resources.contents", "/result/contents is the string"),
            fails("prompt-audio-type", "prompts.messages", "is not a MIME type").alone(),
            advises("prompt-resource-untyped", "prompts.messages", "has no mimeType")
                    .alone(),
            fails("change-meta-as-number", "notification.shape", "/params/_meta is the number 1"),
            fails("update-without-uri", "notification.shape", "/params/uri is missing"),
            fails("missing-capability-bare", "error.data", "/error/data is missing")
                    .stateless(),
            fails("code-retired", "error.reserved-codes", "is retired in this revision")
                    .stateless(),
            fails("content-kind-unknown", "content.kinds", "is the string \"json\"")
                    .in("2024-11-05"),
            fails("null-cursor", "pagination.cursor-string", "/result/nextCursor is null"),
            fails("tool-hint-as-string", "tools.definition", "destructiveHint is the string \"true\""),
            fails("input-schema-no-type", "tools.schema-object", "/inputSchema/type is missing"),
            fails("properties-as-array", "tools.schema-object", "Write an empty object as {}"),
            fails("structured-as-array", "tools.call-result", "/result/structuredContent is an array"),
            fails("content-kind-unknown", "content.kinds", "/result/content/0/type is the string \"json\""),
            fails("content-too-new", "content.kinds", "\"resource_link\". It must be one of")
                    .in("2025-03-26"),
            fails("priority-out-of-range", "content.annotations", "a number from 0 to 1"),
            fails("icon-relative", "icons.shape", "is not a URI"),
            fails("resource-unnamed", "resources.definition", "/result/resources/0/name is missing"),
            fails("template-unclosed", "resources.definition", "a brace is unpaired"),
            fails("uri-with-space", "resources.uri", "Percent-encode it"),
            fails("blob-as-data-url", "resources.contents", "is not base64"),
            fails("prompt-arguments-as-object", "prompts.definition", "arguments is an object"),
            fails("prompt-role-system", "prompts.messages", "role is the string \"system\""),
            fails("prompt-image-type", "prompts.messages", "is not a MIME type"),
            fails("completion-objects", "completion.result", "/result/completion/values/0 is an object"),
            fails("completion-too-many", "completion.result", "at most 100 values")
                    .stateless(),
            fails("tasks-list-no-array", "tasks.list-result", "/result/tasks is missing"),
            fails("log-level-unknown", "notification.shape", "/params/level is the string \"warn\""),
            fails("progress-as-text", "notification.shape", "/params/progress is the string \"1\""),
            fails("ack-without-filter", "subscription.shape", "/params/notifications is missing")
                    .stateless(),
            fails("unsupported-version-no-data", "error.data", "/error/data is missing")
                    .stateless());

    private ShapeProofs() {}
}
