package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.probe.Sample;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;

/** Asking for log messages, in each era. */
final class LoggingChecks {
    private static final Refusal UNKNOWN_LEVEL =
            Refusal.of("a log level that does not exist", ErrorCode.INVALID_PARAMS);

    static final List<Check> ALL = List.of(
            check("logging.set-level", "logging/setLevel is answered where logging is declared")
                    .see("server/utilities/logging")
                    .in(Era.HANDSHAKE)
                    .run(server -> {
                        server.requireCapability("logging");
                        Exchange request = server.ask(setLevel("info"));
                        if (request.reply().filter(Message::isError).isPresent()) {
                            server.report(Finding.warn(
                                            "The server declares logging, and refused logging/setLevel, which clients send as they connect. Answer with {}.",
                                            Exhibits.of(request))
                                    .telling("code/"
                                            + request.reply()
                                                    .orElseThrow()
                                                    .error()
                                                    .path("code")
                                                    .asText()));
                        }
                    }),
            check("logging.set-level-invalid", "logging/setLevel with an unknown level gets error -32602")
                    .enforces("logging.set-level-invalid")
                    .at(Check.Stage.INVALID)
                    .run(server -> {
                        server.requireCapability("logging");
                        UNKNOWN_LEVEL.provoke(server, setLevel("verbose"));
                    }),
            check("logging.request-level", "A request that sets a log level is served")
                    .verifies("message.base-protocol")
                    .in(Era.STATELESS)
                    .run(server -> {
                        server.requireCapability("logging");
                        for (Sample sample : Addition.samples(server)) {
                            new Addition("a log level in _meta", "Take the level, or ignore it.")
                                    .send(
                                            server,
                                            sample,
                                            request -> request.withObject("/params/_meta")
                                                    .put(MetaKey.LOG_LEVEL, "debug"));
                        }
                    }),
            check("logging.meta-level-invalid", "A request with an unknown log level gets error -32602")
                    .enforces("logging.meta-level-invalid")
                    .at(Check.Stage.INVALID)
                    .run(server -> {
                        server.requireCapability("logging");
                        UNKNOWN_LEVEL.provoke(
                                server,
                                server.survey()
                                        .on(CodePath.RESULT)
                                        .question()
                                        .withMeta(MetaKey.LOG_LEVEL, TextNode.valueOf("verbose")));
                    }));

    private LoggingChecks() {}

    private static Question setLevel(String level) {
        return Question.of("logging/setLevel", Json.object().put("level", level));
    }
}
