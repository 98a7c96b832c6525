package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Batches, which only 2025-03-26 has. */
final class BatchChecks {
    private static final String BLAME = "batches";
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    static final List<Check> ALL = List.of(
            check("batch.receive", "Each request in a batch is answered")
                    .enforces("batch.receive", "batch.response-each", "batch.no-notification-reply")
                    .at(Check.Stage.DEMANDING)
                    .during(Visit.SECOND)
                    .run(server -> {
                        Exchange batch = send(
                                server,
                                Json.array()
                                        .add(request(server))
                                        .add(notification(server))
                                        .add(request(server)));
                        server.waitUntil(
                                () -> batch.replies().size() > 1 || isRefused(batch),
                                Durations.shorter(PATIENCE, server.limits().timeout()));
                        server.expect(batch, BatchChecks::judge);
                    }),
            check("batch.notifications", "A batch of notifications draws nothing")
                    .enforces("batch.no-empty-array", "batch.no-notification-reply")
                    .at(Check.Stage.DEMANDING)
                    .during(Visit.SECOND)
                    .run(server -> {
                        List<Frame> empty = server.overhear(
                                frame -> frame.json().isArray() && frame.json().isEmpty());
                        Exchange batch = send(
                                server, Json.array().add(notification(server)).add(notification(server)));
                        List<Frame> drawn = List.copyOf(empty);
                        server.expect(
                                batch,
                                sent -> batch.isAnswered()
                                        ? Optional.of(Finding.fail(
                                                        "The server replied to a batch of notifications. Send nothing.",
                                                        Exhibits.of(batch))
                                                .telling(BLAME)
                                                .breaking("batch.no-notification-reply"))
                                        : drawn.stream()
                                                .findFirst()
                                                .map(frame -> Finding.fail(
                                                                "A batch with no requests got an empty array. Send nothing.",
                                                                List.of(
                                                                        Exhibits.sent(batch.sent()),
                                                                        Exhibits.received(frame)))
                                                        .breaking("batch.no-empty-array")));
                    }),
            check("batch.empty", "An empty batch gets one error, not an array")
                    .detail("No correct client sends this, so it warns at most.")
                    .enforces("batch.invalid-single-error")
                    .at(Check.Stage.INVALID)
                    .run(server -> {
                        List<Frame> arrays = server.overhear(frame -> frame.json()
                                        .isArray()
                                && frame.messages().stream()
                                        .noneMatch(message -> message.id().isValid()));
                        InvalidInput.named("an empty batch", ErrorCode.INVALID_REQUEST)
                                .mayBeIgnored()
                                .send(server, Frame.of(Json.array()));
                        arrays.stream()
                                .findFirst()
                                .ifPresent(array -> server.report(Finding.warn(
                                                "An empty batch got an array. Answer with a single error -32600.",
                                                List.of(Evidence.of("sent", "[]"), Exhibits.received(array)))
                                        .asAdvice()
                                        .breaking("batch.invalid-single-error")));
                    }));

    private BatchChecks() {}

    private static JsonNode request(Probe server) {
        return server.session().request(server.survey().on(CodePath.RESULT).question(), server.plainId());
    }

    private static JsonNode notification(Probe server) {
        return server.session()
                .notification("notifications/roots/list_changed", Json.object())
                .json();
    }

    /** A batch is valid input here, though the ledger, which knows no revision, takes it for invalid. */
    private static Exchange send(Probe server, ArrayNode messages) {
        server.require(BLAME);
        Exchange batch = server.send(Frame.of(messages));
        Exchange fence = server.fence(BLAME, true);
        server.listenBriefly();
        server.expect(
                fence,
                sent -> Faults.stoppedAfter(batch, fence, "a batch")
                        .map(finding -> HttpFaults.isExcused(fence)
                                ? finding
                                : finding.asFailureOf("batch.receive").telling(BLAME)));
        return batch;
    }

    private static boolean isRefused(Exchange batch) {
        return batch.replies().stream().anyMatch(reply -> reply.id().isNullOrAbsent());
    }

    private static Optional<Finding> judge(Exchange batch) {
        long answered = batch.replies().stream()
                .map(Message::id)
                .filter(Id::isValid)
                .distinct()
                .count();
        if (answered == 0) {
            return Optional.of(Finding.fail(
                            "The server did not serve a batch, which 2025-03-26 requires. Answer each request in it, or do not agree to this revision.",
                            Exhibits.of(batch))
                    .telling(BLAME)
                    .breaking("batch.receive"));
        }
        if (answered == 1) {
            return Optional.of(
                    Finding.fail("Only one of the two requests in the batch was answered.", Exhibits.of(batch))
                            .breaking("batch.receive", "batch.response-each"));
        }
        return isRefused(batch)
                ? Optional.of(Finding.fail(
                                "The server replied to the notification in the batch. Answer only the requests.",
                                Exhibits.of(batch))
                        .telling(BLAME)
                        .breaking("batch.no-notification-reply"))
                : Optional.empty();
    }
}
