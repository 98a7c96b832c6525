package dev.mcpconformance.internal.junit;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.Unmet;
import dev.mcpconformance.internal.engine.Conversation;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.JsonReader;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What a user's own test can expect of one exchange. Where the kit has its own words for a fault, a failure has those. */
public record Expectations(Conversation conversation, Exchange sent) {

    /** Of a call that takes several rounds, that of the last. */
    public Message reply() {
        Exchange exchange = conversation.lastRoundOf(sent);
        Optional<Message> reply = exchange.reply();
        if (reply.isEmpty()) {
            fail(() -> Faults.silence(exchange), "A reply was expected, and none came.");
        }
        return reply.orElseThrow();
    }

    public List<InputRequest> asked() {
        reply();
        return sent.interaction().requests();
    }

    private Exchange latest() {
        return sent.interaction().rounds() > 0 ? sent.interaction().last() : sent;
    }

    public void expectSameId() {
        Id echoed = reply().id();
        Exchange exchange = latest();
        if (!echoed.equals(exchange.id())) {
            fail(
                    () -> Faults.changedId(exchange),
                    "The reply's id is " + echoed.describe() + ", and the one that was sent is "
                            + exchange.id().describe() + ".");
        }
    }

    public void expectErrorCode(int code) {
        Message reply = reply();
        JsonNode actual = reply.error().path("code");
        if (!Json.areEqual(actual, IntNode.valueOf(code))) {
            fail(
                    Optional::empty,
                    "The error code " + code + " was expected, and "
                            + (reply.isError() ? "it is " + Json.describe(actual) : "the reply is no error") + ".");
        }
    }

    public void expectJsonAt(String pointer, String json) {
        JsonPointer place = JsonPointer.compile(pointer);
        JsonNode expected = JsonReader.DEFAULT
                .tryRead(json)
                .orElseThrow(() -> new IllegalArgumentException(
                        "The expected value is not JSON. A string needs its quotes: " + Json.quote(json)));
        Unmet.value(expected, reply().json(), place).ifPresent(cause -> fail(Optional::empty, cause));
    }

    public void expectSilence() {
        Exchange exchange = sent;
        Exchange fence = conversation.awaitSilence(exchange);
        if (exchange.isAnswered()) {
            fail(
                    () -> exchange.kind() == Exchange.Kind.NOTIFICATION
                            ? Faults.answeredNotification(exchange)
                            : Optional.empty(),
                    "No reply was expected, and one came.");
        }
        if (!fence.isAnswered()) {
            fail(
                    () -> Faults.silence(fence)
                            .map(lost -> lost.withEvidence(
                                            Exhibits.join(List.of(Exhibits.sent(exchange.sent())), lost.evidence()))
                                    .withCause("After this frame, the server "
                                            + (lost.symptom() == Symptom.EXIT
                                                    ? lost.key().detail()
                                                    : "did not answer the next request")
                                            + ".")),
                    "No reply came, but neither did one to the next request.");
        }
    }

    private void fail(Supplier<Optional<Finding>> diagnosis, String otherwise) {
        Problems.raise(conversation.fail(() -> diagnosis.get().orElseGet(() -> Unmet.by(latest(), otherwise))));
    }
}
