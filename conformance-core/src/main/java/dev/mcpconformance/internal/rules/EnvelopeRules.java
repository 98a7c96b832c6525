package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.diagnosis.Effects;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The JSON-RPC envelope of every message. */
final class EnvelopeRules {
    private static final String NO_NOTIFICATION = "The server sent no notification.";

    private static final Map<String, String> ONE_RIGHT_VALUE =
            Map.of("id", "id.echo", "jsonrpc", "message.jsonrpc-version");

    static final List<Rule> ALL = List.of(
            rule("message.jsonrpc-version", "Every message has \"jsonrpc\":\"2.0\"")
                    .verifies("message.jsonrpc-version")
                    .onMessages(message -> true, (message, context) -> {
                        JsonNode version = message.json().path("jsonrpc");
                        if (!"2.0".equals(version.textValue())) {
                            context.report(Finding.fail(
                                    "jsonrpc is " + Json.describe(version)
                                            + ". It must be exactly the string \"2.0\", on every message.",
                                    Exhibits.join(
                                            context.negotiated().exhibits(message), Effects.ofWrongVersion(message))));
                        }
                    }),
            rule("message.unique-members", "No member of the envelope appears twice")
                    .detail(
                            "Parsers differ in which of two equal names they keep, so clients would read different messages. Two different values of id or jsonrpc fail, and any other repeat warns.")
                    .see("basic/index#messages")
                    .onMessages(message -> true, EnvelopeRules::judgeRepeat),
            rule(
                            "message.method-and-params",
                            "The server's own messages have a string method, and params that are an object")
                    .verifies("message.params-object", "message.shape")
                    .whenNoToolShowsIt(NO_NOTIFICATION)
                    .onMessages(message -> !message.isReply(), EnvelopeRules::judgeCall),
            rule("response.result-xor-error", "A reply has exactly one of result and error")
                    .verifies("response.result-xor-error")
                    .onMessages(Message::isReply, (reply, context) -> {
                        boolean hasResult = reply.json().has("result");
                        if (hasResult == reply.json().has("error")) {
                            context.fail(
                                    reply,
                                    hasResult
                                            ? "The reply has both result and error. Leave the unused one out; null is not enough."
                                            : "The reply has neither result nor error. Put the answer under result, as {} if it is empty.");
                        }
                    }),
            rule("response.result-object", "A result is a JSON object")
                    .verifies("response.result-object")
                    .onMessages(reply -> reply.json().has("result") && !reply.isError(), (reply, context) -> {
                        if (!reply.result().isObject()) {
                            context.fail(
                                    reply,
                                    "result is " + Json.describe(reply.result())
                                            + ". It must be an object, {} if it is empty.");
                        }
                    }),
            rule("error.shape", "An error has an integer code and a string message")
                    .verifies("error.shape", "error.code-integer")
                    .whenUnseen("The server sent no error.")
                    .onMessages(
                            reply -> reply.json().has("error")
                                    && (reply.isError() || !reply.json().has("result")),
                            EnvelopeRules::judgeError),
            rule("notification.no-id", "The server's notifications have no id")
                    .verifies("notification.no-id")
                    .whenNoToolShowsIt(NO_NOTIFICATION)
                    .onMessages(Message::isNotification, (notification, context) -> {
                        if (notification.json().has("id")) {
                            context.fail(
                                    notification,
                                    "This notification has an id ("
                                            + notification.id().describe()
                                            + "), so a client takes it for a request. Leave the member out.");
                        }
                    }),
            rule("batch.not-sent", "The server sends no array of messages")
                    .detail("Only 2025-03-26 has batches. An array in answer to a batch is judged with that batch.")
                    .verifies("batch.not-sent", "batch.not-sent-early")
                    .in(revision -> revision != Revision.V2025_03_26)
                    .onMessages(message -> true, (message, context) -> {
                        if (message.frame().json().isArray()
                                && !context.negotiated().clientSentBatch()) {
                            context.fail(
                                    message,
                                    "The message is wrapped in an array, and this revision has no batches. Write each message on its own.");
                        }
                    }));

    private EnvelopeRules() {}

    private static void judgeRepeat(Message message, RuleContext context) {
        message.frame().repeatedMember().ifPresent(repeat -> {
            Finding twice = Finding.warn(
                            "The member " + Json.quote(repeat.name()) + " appears twice"
                                    + (repeat.differs()
                                            ? ", and clients differ in which value they keep."
                                            : ", which strict parsers refuse.")
                                    + " Write it once.",
                            context.negotiated().exhibits(message))
                    // An excerpt of a long frame has only the last of the two.
                    .with(Evidence.of(
                            "members",
                            Stream.of(repeat.first(), repeat.last())
                                    .map(value ->
                                            Json.quote(Excerpts.cut(repeat.name(), 80)) + ":" + Excerpts.of(value))
                                    .collect(Collectors.joining(" and "))));
            // One of the two values is wrong, and some clients read that one.
            String broken = repeat.differs() ? ONE_RIGHT_VALUE.get(repeat.name()) : null;
            context.report(broken == null ? twice : twice.asFailureOf(broken));
        });
    }

    private static void judgeCall(Message message, RuleContext context) {
        JsonNode method = message.json().path("method");
        if (!method.isTextual()) {
            context.fail(message, "method is " + Json.describe(method) + ". It must be a string.");
        } else if (message.json().has("params") && !message.params().isObject()) {
            context.fail(
                    message,
                    "params is " + Json.describe(message.params()) + ". Send an object, or leave the member out.");
        }
    }

    private static void judgeError(Message reply, RuleContext context) {
        JsonNode error = reply.error();
        if (!error.isObject()) {
            context.fail(
                    reply, "error is " + Json.describe(error) + ". It must be an object with a code and a message.");
        } else if (!Json.isWhole(error.path("code"))) {
            context.fail(reply, "error.code is " + Json.describe(error.path("code")) + ". It must be an integer.");
        } else if (!error.path("message").isTextual()) {
            context.fail(reply, "error.message is " + Json.describe(error.path("message")) + ". It must be a string.");
        }
    }
}
