package dev.mcpconformance.internal.checks.features;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Expectation;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Refusal;
import dev.mcpconformance.internal.checks.ValidChange;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;

/** Asking for log messages, in each era. */
public final class LoggingChecks {
    private static final Refusal UNKNOWN_LEVEL =
            Refusal.of("a log level that does not exist", ErrorCode.INVALID_PARAMS);

    public static final List<Check> ALL = List.of(
            check("logging.set-level", "logging/setLevel is answered where logging is declared")
                    .see("server/utilities/logging")
                    .in(Era.HANDSHAKE)
                    .run(server -> {
                        server.survey().require("logging");
                        server.expect(
                                server.ask(setLevel("info")),
                                Expectation.noError(request -> Faults.warning(
                                                "The server declares logging, and refused logging/setLevel, which clients send as they connect. Answer with {}.",
                                                request)
                                        .showing(
                                                Symptom.ERROR_CODE,
                                                request.reply()
                                                        .orElseThrow()
                                                        .error()
                                                        .path("code")
                                                        .asText())));
                    }),
            check("logging.set-level-invalid", "logging/setLevel with an unknown level gets error -32602")
                    .enforces("logging.set-level-invalid")
                    .needs(Need.ODD_INPUT)
                    .run(server -> {
                        server.survey().require("logging");
                        UNKNOWN_LEVEL.provoke(server, setLevel("verbose"));
                    }),
            check("logging.request-level", "A request that sets a log level is served")
                    .verifies("message.base-protocol")
                    .in(Era.STATELESS)
                    .run(server -> {
                        server.survey().require("logging");
                        new ValidChange("a log level in _meta", "Take the level, or ignore it.")
                                .tryOnEach(
                                        server,
                                        any -> true,
                                        request -> request.withObject("/params/_meta")
                                                .put(MetaKey.LOG_LEVEL, "debug"));
                    }),
            check("logging.meta-level-invalid", "A request with an unknown log level gets error -32602")
                    .enforces("logging.meta-level-invalid")
                    .needs(Need.ODD_INPUT)
                    .run(server -> {
                        server.survey().require("logging");
                        UNKNOWN_LEVEL.provoke(
                                server,
                                server.survey()
                                        .usual()
                                        .question()
                                        .withMeta(MetaKey.LOG_LEVEL, TextNode.valueOf("verbose")));
                    }));

    private LoggingChecks() {}

    private static Question setLevel(String level) {
        return Question.of("logging/setLevel", Json.object().put("level", level));
    }
}
