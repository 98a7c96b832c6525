package dev.mcpconformance.internal.checks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Input that no correct client sends. Only an invented id fails; all else that is not a refusal warns.
 *
 * @param codes the error codes that fit; empty if any does
 */
record InvalidInput(String what, List<Integer> codes, boolean needsRefusal, String story) {
    private static final String BLAME = "invalid input";

    static InvalidInput named(String what, Integer... codes) {
        return new InvalidInput(what, List.of(codes), true, "invalid");
    }

    InvalidInput mayBeIgnored() {
        return new InvalidInput(what, codes, false, story);
    }

    /** Reported even if the server treats other invalid input in the same way. */
    InvalidInput inItsOwnStory() {
        return new InvalidInput(what, codes, needsRefusal, what);
    }

    /** Sends a request that the server usually serves, after the damage is done to it. */
    void send(Probe server, Consumer<ObjectNode> damage) {
        ObjectNode request = usualRequest(server);
        damage.accept(request);
        send(server, Frame.of(request));
    }

    static ObjectNode usualRequest(Probe server) {
        server.require(BLAME);
        return server.session().request(server.survey().on(CodePath.RESULT).question(), server.plainId());
    }

    void send(Probe server, Frame frame) {
        server.require(BLAME);
        Exchange input = server.send(frame);
        Exchange fence = server.fence(BLAME, true);
        server.listenBriefly();
        if (needsRefusal) {
            server.hopeForRefusal(input);
        }
        server.expect(
                input, sent -> input.kind() == Exchange.Kind.INVALID ? Faults.inventedId(input) : Optional.empty());
        server.expect(
                fence,
                sent -> Faults.stoppedAfter(input, fence, what)
                        .map(finding -> finding.telling(story + "/stopped"))
                        .or(() -> judge(input)));
    }

    private Optional<Finding> judge(Exchange input) {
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

    private Optional<Finding> warning(Exchange input, String kind, String cause) {
        return Optional.of(Finding.warn(cause, Exhibits.of(input)).asAdvice().telling(story + "/" + kind));
    }
}
