package dev.mcpconformance.internal.checks.messages;

import static dev.mcpconformance.internal.checks.Check.check;
import static dev.mcpconformance.internal.spec.ErrorCode.INVALID_PARAMS;
import static dev.mcpconformance.internal.spec.ErrorCode.INVALID_REQUEST;
import static dev.mcpconformance.internal.spec.ErrorCode.METHOD_NOT_FOUND;
import static dev.mcpconformance.internal.spec.ErrorCode.PARSE_ERROR;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.InvalidInput;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Unknown methods and invalid input. */
public final class ErrorChecks {

    public static final List<Check> ALL = List.of(
            check("error.unknown-method", "An unknown method gets error -32601")
                    .detail("A result or silence fails. Another error code warns, and in 2026-07-28 over HTTP fails.")
                    .verifies("error.unknown-method-code", "response.one-per-request")
                    .run(server ->
                            server.expect(server.ask(Question.unknownMethod(0)), ErrorChecks::judgeUnknownMethod)),
            invalid("error.not-json", "A line that is not JSON gets error -32700")
                    .verifies("error.parse-code", "id.unreadable-null", "id.unreadable-omitted")
                    .run(server -> InvalidInput.named("a line that is not JSON", PARSE_ERROR)
                            .send(server, Frame.of("this is not JSON"))),
            invalid("error.blank-line", "A blank line does no harm")
                    .run(server -> InvalidInput.named("a blank line", PARSE_ERROR, INVALID_REQUEST)
                            .mayBeIgnored()
                            .send(server, Frame.of(""))),
            invalid("error.not-a-message", "JSON that is no message, such as null, is refused")
                    .run(server -> Stream.of("null", "7", "\"x\"")
                            .forEach(json -> InvalidInput.named("the JSON value " + json, INVALID_REQUEST)
                                    .send(server, Frame.of(json)))),
            invalid("error.wrong-jsonrpc", "A request with a wrong jsonrpc is refused")
                    .run(server -> InvalidInput.named("a request with jsonrpc \"1.0\"", INVALID_REQUEST)
                            .send(server, request -> request.put("jsonrpc", "1.0"))),
            invalid("error.fractional-id", "A request with a fractional id is refused")
                    .run(server -> InvalidInput.named("a request with a fractional id", INVALID_REQUEST)
                            .send(server, request -> request.put("id", 77.5))),
            invalid("error.object-id", "A request whose id is an object is refused")
                    .run(server -> InvalidInput.named("a request whose id is an object", INVALID_REQUEST)
                            .send(server, request -> request.putObject("id").put("n", 1))),
            invalid("error.no-method", "A request with no method is refused")
                    .run(server -> InvalidInput.named("a request with no method", INVALID_REQUEST, METHOD_NOT_FOUND)
                            .send(server, request -> request.remove("method"))),
            invalid("error.params-not-object", "A request whose params are no object is refused")
                    .run(server -> InvalidInput.named(
                                    "a request whose params are a string", INVALID_REQUEST, INVALID_PARAMS)
                            .send(server, request -> request.put("params", "text"))),
            invalid("error.batch", "A batch is refused in a revision that has none")
                    .in(revision -> revision != Revision.V2025_03_26)
                    .run(server -> InvalidInput.named("a batch", INVALID_REQUEST)
                            .send(server, Frame.of(Json.array().add(InvalidInput.usualRequest(server))))),
            check("response.from-client", "A stray response from the client draws no reply")
                    .see("basic/index#responses")
                    .needs(Need.ODD_INPUT)
                    .run(server -> InvalidInput.named("a response to no request")
                            .mayBeIgnored()
                            .send(
                                    server,
                                    request -> request.retain("jsonrpc", "id").putObject("result"))));

    private ErrorChecks() {}

    private static Check.Builder invalid(String id, String title) {
        return check(id, title)
                .detail(
                        "No correct client sends this. Only a reply with an invented id fails. A crash or a hang warns, and silence, a wrong code or serving it is advice.")
                .verifies("error.invalid-request-code", "id.unreadable-null", "id.unreadable-omitted")
                .needs(Need.ODD_INPUT);
    }

    private static Optional<Finding> judgeUnknownMethod(Exchange request) {
        Message reply = request.reply().filter(Message::isIntact).orElse(null);
        if (reply != null && !reply.isError() && reply.json().has("result")) {
            return Optional.of(Finding.fail(
                            "A method that does not exist got a result, so a client takes it for supported. Answer with error -32601.",
                            Exhibits.of(request))
                    .breaking("error.unknown-method-code"));
        }
        if (reply != null && reply.error().path("code").isNumber() && !reply.hasErrorCode(METHOD_NOT_FOUND)) {
            // Only Streamable HTTP of 2026-07-28 makes the code a MUST.
            boolean isMust = request.http().filter(HttpExchange::isStateless).isPresent();
            return Optional.of(Finding.of(
                            isMust ? Verdict.FAIL : Verdict.WARN,
                            "An unknown method got code "
                                    + reply.error().path("code").asText()
                                    + ". Clients look for -32601 to learn that a method is missing.",
                            Exhibits.of(request))
                    .showing(Symptom.ERROR_CODE, reply.error().path("code").asText())
                    .breaking("error.unknown-method-code"));
        }
        return Optional.empty();
    }
}
