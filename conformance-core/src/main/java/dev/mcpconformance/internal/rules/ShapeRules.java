package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import dev.mcpconformance.internal.diagnosis.Places;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.shape.Inspection;
import dev.mcpconformance.internal.shape.Mismatch;
import dev.mcpconformance.internal.spec.Requirements;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Label;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Each rule here reports the mismatches of the requirements that it names, so no mismatch is told twice. */
final class ShapeRules {
    private static final String NO_TOOL_RESULT = "No tool call had a result.";

    static final List<Rule> ALL = List.of(
            general(
                    rule("lifecycle.opening-shape", "The server's account of itself has the right shape")
                            .fedBy("lifecycle."),
                    "lifecycle.initialize-result",
                    "discover.result",
                    "lifecycle.implementation-shape"),
            general(
                    rule("capability.shape", "Capabilities are objects, with flags that are booleans")
                            .fedBy("lifecycle."),
                    "capability.shape",
                    "extension.id-format"),
            general(rule("response.result-type", "Every result has a resultType"), "response.result-type"),
            general(
                    rule("meta.shape", "_meta is an object with well-formed keys"),
                    "response.result-object",
                    "meta.key-format",
                    "meta.reverse-dns",
                    "meta.trace-format"),
            general(
                    rule("cache.hints", "Results that can be cached have ttlMs and cacheScope"),
                    "cache.hints",
                    "cache.ttl",
                    "cache.scope-value"),
            general(
                    rule("pagination.cursor-string", "nextCursor is a string, or absent")
                            .fedBy("pagination.")
                            .whenUnseen("No list had a second page."),
                    "pagination.cursor-string"),
            general(
                    rule("tools.definition", "Each listed tool has the right shape")
                            .fedBy("tools.list"),
                    "tools.list-result"),
            general(
                    rule("tools.schema-object", "A tool's schemas describe objects")
                            .fedBy("tools.list"),
                    "tools.input-schema-object",
                    "tools.output-schema-object"),
            ofEachSubject(
                    rule("tools.call-result", "A tool's result has the right shape")
                            .fedBy("tools.")
                            .whenNoToolShowsIt(NO_TOOL_RESULT),
                    "tools.call-result",
                    "tools.structured-object"),
            ofEachSubject(
                    rule("content.kinds", "Each content block is of a kind that the revision has, with its members")
                            .whenNoToolShowsIt(NO_TOOL_RESULT),
                    "content.kinds",
                    "content.kinds-2025-03",
                    "content.kinds-2024"),
            ofEachSubject(
                    rule("content.annotations", "Annotations have a known audience and a priority from 0 to 1"),
                    "content.annotations"),
            general(rule("icons.shape", "Each icon has a URI, and a known theme"), "icons.shape"),
            general(
                    rule("resources.definition", "Each listed resource and template has the right shape")
                            .fedBy("resources."),
                    "resources.list-result",
                    "resources.templates-result"),
            ofEachSubject(
                    rule("resources.uri", "A resource's URI follows RFC 3986")
                            .detail(
                                    "A stray character warns in a URI of a standard scheme, and fails in one of a custom scheme."),
                    "resources.custom-scheme"),
            ofEachSubject(
                    rule("resources.contents", "Contents have a URI, and text or a base64 blob"),
                    "resources.read-result",
                    "resources.blob-base64"),
            general(
                    rule("prompts.definition", "Each listed prompt has the right shape")
                            .fedBy("prompts."),
                    "prompts.list-result"),
            ofEachSubject(
                    rule("prompts.messages", "A prompt's messages each have a role and one content block")
                            .fedBy("prompts."),
                    "prompts.get-result",
                    "prompts.image",
                    "prompts.audio",
                    "prompts.embedded-resource"),
            general(
                    rule("completion.result", "A completion has an array of strings")
                            .fedBy("completion."),
                    "completion.result",
                    "completion.max-100"),
            general(
                    rule("tasks.list-result", "A list of tasks has the right shape")
                            .fedBy("tasks."),
                    "tasks.list-result"),
            ofEachSubject(
                    rule("tasks.shape", "Each task has a string id, a status, two timestamps and a ttl")
                            .fedBy("tasks.")
                            .whenNoToolShowsIt(TaskRules.NO_TASK),
                    "tasks.shape",
                    "tasks.id",
                    "tasks.timestamps",
                    "tasks.ttl"),
            ofEachSubject(
                    rule("elicitation.request", "An elicitation has a message, and a flat form or a URL")
                            .fedBy("tools.")
                            .whenNoToolShowsIt(ElicitationRules.NO_ELICITATION),
                    "elicitation.form-shape",
                    "elicitation.schema-flat",
                    "elicitation.schema-flat-2025-06",
                    "elicitation.url-shape",
                    "elicitation.url-id"),
            ofEachSubject(
                    rule("elicitation.required-error-data", "Error -32042 lists the URLs that the user must open")
                            .fedBy("tools.")
                            .whenNoToolShowsIt("The server sent no such error."),
                    "elicitation.required-error-data"),
            ofEachSubject(
                    rule("sampling.request", "A sampling request has maxTokens, and messages that a model can take")
                            .fedBy("tools.")
                            .whenNoToolShowsIt(SamplingRules.NO_SAMPLING),
                    "sampling.request-shape"),
            ofEachSubject(
                    rule("mrtr.result", "A result that asks for input has requests of the three kinds, or a state")
                            .fedBy("tools.")
                            .whenNoToolShowsIt(RoundRules.NO_ROUND),
                    "mrtr.result-shape",
                    "mrtr.request-kinds",
                    "mrtr.not-empty"),
            general(
                    rule("notification.shape", "Each standard notification has the params of its kind")
                            .whenNoToolShowsIt("The server sent no notification."),
                    "notification.shape",
                    "progress.shape",
                    "logging.message-shape",
                    "resources.updated-shape"),
            general(
                    rule("subscription.shape", "A subscription's first and last messages have the right shape")
                            .fedBy("subscription."),
                    "subscription.ack-shape",
                    "subscription.result-shape"),
            general(
                    rule("error.data", "Errors -32021 and -32022 say what the client must change")
                            .fedBy("version."),
                    "version.unsupported-data",
                    "capability.missing-error"));

    private ShapeRules() {}

    private static Rule general(Rule.Builder rule, String... requirements) {
        return rule.enforces(requirements).observes(context -> new Reporter(context, List.of(requirements), false));
    }

    /** A mismatch in a result is about the tool, prompt or resource that was asked for. */
    private static Rule ofEachSubject(Rule.Builder rule, String... requirements) {
        return rule.enforces(requirements)
                .judgesUse()
                .observes(context -> new Reporter(context, List.of(requirements), true));
    }

    private record Reporter(RuleContext context, List<String> requirements, boolean namesSubject) implements Observer {
        @Override
        public void settled(Exchange exchange) {
            Answer answer = context.answers().settled().orElse(null);
            if (answer == null) {
                return;
            }
            for (Mismatch mismatch : judge(answer.inspection(), answer.place())) {
                // Without a member that its method requires, this may be another request's answer.
                boolean isOwn = answer.alone()
                        || mismatch.kind() != Mismatch.Kind.MISSING
                        || mismatch.pointer().lastIndexOf('/') > "/result".length();
                boolean isEcho =
                        (mismatch.kind().isOfSyntax() || mismatch.pointer().startsWith("/result/inputRequests/"))
                                && answer.echoes(answer.reply().json().at(mismatch.pointer()));
                if (isOwn && !isEcho) {
                    report(mismatch, answer.exhibits(), answer.subject().filter(subject -> namesSubject));
                }
            }
        }

        @Override
        public void received(Frame frame) {
            for (Message message : frame.messages()) {
                if (message.isIntact() && message.isNotification()) {
                    judge(
                                    context.answers().inspect(message),
                                    context.negotiated().placeOf(message))
                            .forEach(mismatch ->
                                    report(mismatch, context.negotiated().exhibits(message), Optional.empty()));
                }
            }
        }

        @Override
        public void asked(InputRequest request) {
            if (request.key().isPresent()
                    || context.negotiated().isStateless()
                    || request.call()
                            .filter(call -> call.isSentBy(Label.BAD_ARGUMENTS))
                            .isPresent()) {
                return;
            }
            for (Mismatch mismatch : judge(context.answers().inspect(request.message()), Places.of(request.method()))) {
                if (request.call()
                        .filter(call -> Answer.echoes(call, request.json().at(mismatch.pointer())))
                        .isEmpty()) {
                    report(mismatch, context.exhibits(request), request.call().flatMap(Answer::subjectOf));
                }
            }
        }

        /** Notes which of this rule's requirements the inspection covers, and returns their mismatches. */
        private List<Mismatch> judge(Inspection inspection, String place) {
            List<Mismatch> found = List.of();
            for (int at = 0; at < requirements.size(); at++) {
                String requirement = requirements.get(at);
                if (inspection.covers(requirement)) {
                    context.judging(place);
                    context.tally().judged(requirement);
                    List<Mismatch> more = inspection.mismatches(requirement);
                    found = more.isEmpty()
                            ? found
                            : Stream.concat(found.stream(), more.stream()).toList();
                }
            }
            return found;
        }

        private static Finding withoutAMust(Finding seen, Mismatch mismatch) {
            return Requirements.get(mismatch.requirement()).isMust()
                    ? seen.breaking()
                    : seen.breaking(mismatch.requirement());
        }

        private void report(Mismatch mismatch, List<Evidence> evidence, Optional<String> askedFor) {
            Finding seen = Finding.warn(mismatch.describe(), evidence).showing(Symptom.SHAPE, mismatch.habit());
            Finding finding = switch (mismatch.kind()) {
                case DOUBTFUL_FORMAT -> withoutAMust(seen, mismatch);
                case DISPUTED -> seen.asAdvice().breaking(mismatch.requirement());
                case UNUSUAL_FORMAT -> withoutAMust(seen.asAdvice(), mismatch);
                default -> seen.asFailureOf(mismatch.requirement());
            };
            context.report(Optional.ofNullable(mismatch.subject())
                    .or(() -> askedFor)
                    .map(finding::about)
                    .orElse(finding));
        }
    }
}
