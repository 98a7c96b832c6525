package dev.mcpconformance.proof;

import static dev.mcpconformance.proof.Proof.advises;
import static dev.mcpconformance.proof.Proof.fails;
import static dev.mcpconformance.proof.Proof.warns;

import java.util.List;

/** Lists, resources, prompts, completion, logging and tasks. */
final class FeatureProofs {
    static final List<Proof> ALL = List.of(
            fails("tools-undeclared", "tools.capability", "offers tools and does not declare them"),
            fails("resources-undeclared", "resources.capability", "offers resources and does not declare them"),
            fails("prompts-undeclared", "prompts.capability", "offers prompts and does not declare them")
                    .stateless(),
            fails("completions-undeclared", "completion.capability", "offers completions and does not declare them"),
            fails("tasks-undeclared", "tasks.capability", "offers tasks and does not declare them"),
            warns("cursor-loop", "pagination.ends", "lists for ever"),
            warns("one-cursor", "pagination.stable-cursors", "led somewhere else"),
            warns("cursor-single-use", "pagination.stable-cursors", "led somewhere else"),
            advises("cursor-unchecked", "pagination.invalid-cursor", "a result for a cursor that it never gave"),
            fails("cache-scope-varies", "cache.scope-pages", "differ in cacheScope")
                    .stateless(),
            warns("tools-vary", "tools.list-connection-independent", "\"unlocked\" is in one listing")
                    .stateless(),
            warns("prompts-vary", "prompts.list-connection-independent", "\"unlocked\" is in one listing")
                    .stateless(),
            warns(
                            "resources-vary",
                            "resources.list-connection-independent",
                            "\"reference://unlocked\" is in one listing")
                    .stateless(),
            warns("resources-list-missing", "resources.list", "refused resources/list"),
            fails("resources-list-missing", "resources.list", "refused resources/list")
                    .stateless(),
            fails("prompts-list-missing", "prompts.list", "refused prompts/list")
                    .stateless(),
            fails("templates-list-crash", "resources.templates", "never answered resources/templates/list"),
            warns("read-missing", "resources.read", "has no resources/read"),
            fails("not-found-empty", "resources.not-found", "a result for a resource that does not exist")
                    .stateless(),
            fails("not-found-old-code", "resources.not-found", "with code -32002. Answer with error -32602")
                    .stateless(),
            advises("not-found-internal", "resources.not-found", "Answer with error -32602"),
            advises("uri-unchecked", "resources.validate-uri", "a uri that is no URI"),
            warns("subscribe-missing", "resources.subscribe", "has no resources/subscribe"),
            warns("prompts-get-missing", "prompts.get", "has no prompts/get"),
            advises("unknown-prompt-internal", "prompts.unknown-name", "with code -32603"),
            advises("prompt-argument-unchecked", "prompts.missing-argument", "without its required argument"),
            warns("complete-missing", "completion.complete", "has no completion/complete"),
            advises("complete-undeclared-internal", "completion.capability", "Answer with error -32601"),
            advises("complete-any-prompt", "completion.unknown-prompt", "a prompt that does not exist"),
            warns(
                    "complete-no-argument-crash",
                    "completion.missing-argument",
                    "closed its output on a completion with no argument"),
            warns("set-level-missing", "logging.set-level", "refused logging/setLevel"),
            advises("set-level-unchecked", "logging.set-level-invalid", "a log level that does not exist"),
            fails("request-level-refused", "logging.request-level", "with a log level in _meta")
                    .stateless(),
            advises("request-level-unchecked", "logging.meta-level-invalid", "a log level that does not exist")
                    .stateless(),
            warns("tasks-list-missing", "tasks.list", "has no tasks/list"),
            fails("tasks-cursor-unchecked", "tasks.invalid-cursor", "a cursor of tasks"),
            fails("unknown-task-internal", "tasks.unknown-id", "with code -32603"),
            advises("error-with-stack-trace", "error.message-short", "on 2 lines"),
            fails("code-reserved", "error.reserved-codes", "reserved for the specification")
                    .stateless(),
            advises("code-legacy", "error.reserved-codes", "left to older servers")
                    .stateless());

    private FeatureProofs() {}
}
