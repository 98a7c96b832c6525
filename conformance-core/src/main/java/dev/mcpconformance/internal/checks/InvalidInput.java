package dev.mcpconformance.internal.checks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Input that is no valid message. Anything but a fitting refusal is advice.
 *
 * @param codes the error codes that fit; empty if any does
 */
public record InvalidInput(String what, List<Integer> codes, boolean needsRefusal) implements Expectation {
    public static InvalidInput named(String what, Integer... codes) {
        return new InvalidInput(what, List.of(codes), true);
    }

    public InvalidInput mayBeIgnored() {
        return new InvalidInput(what, codes, false);
    }

    /** Sends a request that the server usually serves, after the damage is done to it. */
    public void send(Probe server, Consumer<ObjectNode> damage) {
        ObjectNode request = usualRequest(server);
        damage.accept(request);
        send(server, Frame.of(request));
    }

    public static ObjectNode usualRequest(Probe server) {
        return server.session()
                .request(server.survey().usual().question(), server.session().nextId());
    }

    public void send(Probe server, Frame frame) {
        Session session = server.session();
        Exchange input = server.ask(Input.of(frame).invalid(what));
        // A server that has stopped did not choose to ignore it.
        if (session.isUsable() || input.isAnswered()) {
            server.expect(input, this);
        }
    }

    @Override
    public Optional<Finding> judge(Exchange input) {

        Message reply = input.reply().orElse(null);
        String fitting = "error " + (codes.isEmpty() ? ErrorCode.INVALID_REQUEST : codes.get(0));
        int status = input.http().map(HttpExchange::status).orElse(0);
        if (reply == null && status >= 400) {
            return needsRefusal && (status >= 500 || input.id().equals(Id.NULL))
                    ? warning(
                            input,
                            "status",
                            "The server refused " + what + " with status " + status
                                    + " and no JSON-RPC error, which tells a client little. Answer 400 with " + fitting
                                    + ".")
                    : Optional.empty();
        }
        if (reply == null) {
            return needsRefusal
                    ? warning(
                            input,
                            "silence",
                            "The server ignored " + what
                                    + ", so a client with that bug waits with no clue. Answer with " + fitting + ".")
                    : Optional.empty();
        }
        if (input.kind() == Exchange.Kind.STRAY_RESPONSE) {
            return warning(
                    input,
                    "response",
                    "The server replied to a response. Two peers that do so never stop. Ignore a message that has no method.");
        }
        if (!reply.isError()) {
            return warning(
                    input,
                    "served",
                    "The server served " + what + ", which hides the client's bug. Answer with " + fitting + ".");
        }
        if (!codes.isEmpty()
                && codes.stream().noneMatch(reply::hasErrorCode)
                && reply.error().path("code").isNumber()) {
            return warning(
                            input,
                            "code",
                            "The server refused " + what + " with code "
                                    + reply.error().path("code").asText() + ". JSON-RPC has " + fitting + " for it.")
                    .map(wrong ->
                            wrong.breaking(input.sent().isJson() ? "error.invalid-request-code" : "error.parse-code"));
        }
        return Optional.empty();
    }

    private Optional<Finding> warning(Exchange input, String habit, String cause) {
        // A null id is the one mistake that clients really make, so it is shown even beside other invalid input.
        return Optional.of(Faults.warning(cause, input)
                .asAdvice()
                .showing(input.id().equals(Id.NULL) ? Symptom.OTHER : Symptom.INVALID_INPUT_MISHANDLED, habit));
    }
}
