package dev.mcpconformance.proof;

import static dev.mcpconformance.proof.Proof.advises;
import static dev.mcpconformance.proof.Proof.fails;
import static dev.mcpconformance.proof.Proof.warns;

import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.internal.checks.Checks;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.List;
import java.util.stream.Stream;

/** Faults of servers that ask their client for input, or that run tasks. */
final class InteractionProofs {
    /** The checks that have to do with neither, and would take most of the time. */
    static final String[] UNRELATED = Checks.ALL.stream()
            .map(check -> check.info().id())
            .filter(
                    id -> !id.matches(
                            "(elicitation|sampling|mrtr|tasks|capability)\\..*|tools.(list|call|example)|concurrency.(answers|unanswered)|notification.list-changed"))
            .toArray(String[]::new);

    static final List<Proof> ALL = Stream.of(requests(), answers(), rounds(), tasks())
            .flatMap(List::stream)
            .map(proof -> proof.with(options -> proof.options().apply(options).skip(UNRELATED)))
            .toList();

    private InteractionProofs() {}

    private static List<Proof> requests() {
        return List.of(
                fails("form-no-message", "elicitation.request", "/params/message is missing"),
                fails(
                        "form-nested",
                        "elicitation.request",
                        "/params/requestedSchema/properties/size/type is the string \"object\""),
                fails("form-nested", "elicitation.request", "a nested object").in("2025-06-18"),
                fails("form-nested", "elicitation.request", "/result/inputRequests/step0/params/requestedSchema")
                        .stateless(),
                warns("form-with-link", "elicitation.links", "follow a link"),
                fails("url-relative", "elicitation.request", "is not a whole URL"),
                warns("url-plain-http", "elicitation.links", "not https").stateless(),
                fails("url-id-constant", "elicitation.url-id", "came before with another URL"),
                fails("completion-of-another", "elicitation.url-id", "never given that elicitationId"),
                fails(
                        "url-error-no-id",
                        "elicitation.required-error-data",
                        "/error/data/elicitations/0/elicitationId is missing"),
                fails("url-error-wrong-code", "elicitation.required-error-code", "only under the code -32042"),
                fails("sampling-no-max-tokens", "sampling.request", "/params/maxTokens is missing"),
                advises("sampling-all-servers", "sampling.capabilities", "is deprecated"),
                fails("sampling-tools-undeclared", "sampling.capabilities", "did not declare sampling.tools"),
                fails("tool-result-with-text", "sampling.tool-results", "Message 2 mixes tool results"),
                fails("tool-result-unmatched", "sampling.tool-results", "Match each id")
                        .stateless(),
                advises("tool-result-misfit", "sampling.tool-results", "does not fit the outputSchema"),
                advises("tool-loop-unbounded", "sampling.loop-limit", "Limit the turns"),
                fails("input-undeclared", "capability.negotiated-only", "did not declare elicitation"),
                fails("input-undeclared", "capability.declared-only", "asks for elicitation")
                        .stateless(),
                fails("url-for-any-mode", "elicitation.supported-mode", "in the mode url"),
                fails("bare-client-crash", "capability.lacking-client", "a call from a client that declares {}"),
                fails("missing-capability-internal", "capability.lacking-client", "Answer with error -32021")
                        .stateless());
    }

    private static List<Proof> answers() {
        return List.of(
                fails("decline-crash", "elicitation.refusal", "a call whose elicitation is declined"),
                fails("decline-crash", "elicitation.refusal", "a call whose elicitation is declined")
                        .stateless(),
                warns("decline-throws", "elicitation.refusal", "Cannot read properties"),
                advises("answer-unchecked", "elicitation.validate-answer", "Check the answer against requestedSchema"),
                warns("decline-asked-again", "elicitation.endless", "no way out"),
                warns("error-answer-dropped", "sampling.refusal", "gave no reply for a whole timeout")
                        .in("2025-06-18"),
                fails("answers-never-delivered", "tools.call", "got its answer, and gave no reply")
                        .with(options -> options.noAutoTools().tool("confirm")),
                fails("answer-to-oldest", "concurrency.answers", "ended the second, whose own question had none"),
                fails("argument-shared", "concurrency.answers", "ended with the argument of the second"),
                warns("deaf-while-asking", "concurrency.unanswered", "did not answer ping"),
                fails("request-taken-for-answer", "concurrency.unanswered", "the id of one of its own"),
                fails("cancelled-wait-crash", "concurrency.unanswered", "cancelled while it waited for an answer"),
                fails("late-answer-crash", "concurrency.unanswered", "ignore an answer that nothing waits for"),
                warns("change-unannounced", "notification.list-changed", "no notifications/tools/list_changed came")
                        .with(InteractionProofs::publishing),
                warns("change-unannounced", "notification.list-changed", "gained or lost \"edition1\"")
                        .with(InteractionProofs::publishing)
                        .stateless());
    }

    private static ConformanceOptions publishing(ConformanceOptions options) {
        return options.calls(Workshop.callsFile(Stream.concat(
                        Stream.of("{'tool':'publish'}"),
                        Stream.of("echo", "add", "count", "sleep", "erase").map("{'tool':'%s','skip':'No'}"::formatted))
                .toArray(String[]::new)));
    }

    private static List<Proof> rounds() {
        return Stream.of(
                        fails("round-empty", "mrtr.result", "nothing to retry with"),
                        fails("round-requests-array", "mrtr.result", "/result/inputRequests is an array"),
                        fails(
                                "round-asks-for-ping",
                                "mrtr.result",
                                "/result/inputRequests/step0/method is the string \"ping\""),
                        fails("round-key-twice", "mrtr.unique-keys", "\"step0\" comes twice"),
                        warns("answers-never-read", "mrtr.endless", "Read the answer from inputResponses"),
                        warns("own-state-refused", "mrtr.state-accepted", "just as the server gave it"),
                        advises("answer-required", "mrtr.missing-responses", "Ask for that input again"),
                        advises("extra-answer-refused", "mrtr.extra-responses", "Ignore the keys"),
                        advises("any-answer-taken", "mrtr.invalid-responses", "answers are numbers was served"),
                        advises("state-unverified", "mrtr.state-integrity", "Sign the state"),
                        advises("state-unbound", "mrtr.state-binding", "a call with other arguments"),
                        fails("retry-awaited", "mrtr.no-retry-assumed", "A client need never retry"))
                .map(Proof::stateless)
                .toList();
    }

    private static List<Proof> tasks() {
        return List.of(
                fails("task-status-unknown", "tasks.shape", "/result/status is the string \"pending\""),
                fails("task-no-ttl", "tasks.shape", "/result/ttl is missing"),
                fails("task-time-local", "tasks.shape", "is not a timestamp of RFC 3339"),
                fails("task-result-unrelated", "tasks.related-meta", "The result of a task does not name it"),
                fails("task-question-unrelated", "tasks.related-meta", "The request of a task does not name it"),
                advises("task-poll-related", "tasks.related-meta", "The result has its own taskId"),
                advises("task-news-related", "tasks.related-meta", "The notification has its own taskId"),
                advises("task-completes-with-error", "tasks.result", "Set such a task to failed"),
                advises("task-fails-mutely", "tasks.status", "no statusMessage"),
                fails("task-never-started", "tasks.create-result", "its result has no task"),
                warns("task-refused", "tasks.call", "refused to run as a task"),
                fails("task-id-constant", "tasks.create-result", "Two tasks have this id"),
                fails("task-born-waiting", "tasks.create-result", "Each begins as working"),
                warns("task-reported-late", "tasks.create-result", "only when its work was done")
                        .with(options -> options.tool("report").only("tasks.create-result")),
                fails("task-revived", "tasks.status", "The task was completed, and then"),
                fails("task-result-early", "tasks.result", "Hold the reply"),
                fails("task-result-consumed", "tasks.result", "another answer the second time"),
                fails("task-progress-late", "tasks.status", "progress came after the task was completed"),
                fails("task-cancel-undone", "tasks.status", "The task was cancelled, and then"),
                fails("task-cancel-ended", "tasks.status", "Refuse to cancel it, with error -32602"),
                fails("task-cancel-refused", "tasks.cancel", "refused to cancel a task that went on running"),
                fails("task-meta-wins", "tasks.param-wins", "Ignore the _meta"),
                fails("task-list-cut", "tasks.list-complete", "tasks/list ends without it"),
                advises("task-not-required", "tasks.required-tool", "Answer with error -32601"),
                advises("task-not-forbidden", "tasks.forbidden-tool", "Answer with error -32601"),
                warns("task-waits-unseen", "tasks.status", "Set it to input_required"),
                advises("task-polled-by-stream", "tasks.get-no-sse", "application/json")
                        .over(TransportKind.HTTP),
                warns("tasks-listed-to-all", "tasks.list-needs-identity", "was shown the task of the first")
                        .over(TransportKind.HTTP),
                warns("elicitation-on-get", "http.stream-related", "came on the GET stream")
                        .over(TransportKind.HTTP),
                warns("client-task-undeclared", "tasks.requestor", "which the client did not declare"),
                fails("client-task-awaited", "tasks.requestor-no-push", "so poll it"),
                advises("client-task-hammered", "tasks.requestor", "Wait that long"),
                fails("client-task-cancelled-as-request", "tasks.requestor", "Use tasks/cancel"));
    }
}
