package dev.mcpconformance.internal.checks.messages;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.InvalidInput;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Optional;

/** Batches, which only 2025-03-26 has. */
public final class BatchChecks {

    public static final List<Check> ALL = List.of(
            check("batch.receive", "Each request in a batch is answered")
                    .enforces("batch.receive", "batch.response-each", "batch.no-notification-reply")
                    .needs(Need.ANOTHER_CONNECTION)
                    .run(server -> {
                        if (isServed(
                                server,
                                "a batch of requests",
                                Json.array().add(request(server)).add(request(server)))) {
                            isServed(
                                    server,
                                    "a batch that holds a notification",
                                    Json.array()
                                            .add(request(server))
                                            .add(notification())
                                            .add(request(server)));
                        }
                    }),
            check("batch.notifications", "A batch of notifications draws nothing")
                    .enforces("batch.no-empty-array", "batch.no-notification-reply")
                    .needs(Need.ANOTHER_CONNECTION)
                    .run(server -> {
                        List<Frame> empty = server.session()
                                .overhear(frame ->
                                        frame.json().isArray() && frame.json().isEmpty());
                        Exchange batch = send(
                                server,
                                "a batch of notifications",
                                Json.array().add(notification()).add(notification()));
                        server.expect(
                                batch,
                                sent -> sent.reply()
                                        .map(reply -> Faults.failure(
                                                        "The server replied to a batch of notifications. Send nothing.",
                                                        sent)
                                                .showing(Symptom.BATCH_MISHANDLED)
                                                .breaking("batch.no-notification-reply")));
                        empty.stream()
                                .findFirst()
                                .ifPresent(frame -> server.report(Finding.fail(
                                                "A batch with no requests got an empty array. Send nothing.",
                                                List.of(Exhibits.sent(batch.sent()), Exhibits.received(frame)))
                                        .breaking("batch.no-empty-array")));
                    }),
            check("batch.empty", "An empty batch gets one error, not an array")
                    .detail("No correct client sends this, so it warns at most.")
                    .enforces("batch.invalid-single-error")
                    .needs(Need.ODD_INPUT)
                    .run(server -> {
                        List<Frame> arrays = server.session()
                                .overhear(frame -> frame.json().isArray()
                                        && frame.messages().stream()
                                                .noneMatch(
                                                        message -> message.id().isValid()));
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
        return InvalidInput.usualRequest(server);
    }

    private static JsonNode notification() {
        return Opening.message(Id.ABSENT, "notifications/roots/list_changed", Json.object());
    }

    private static Exchange send(Probe server, String what, ArrayNode messages) {
        return server.ask(Input.of(Frame.of(messages))
                .having(Trait.of(
                                what,
                                "Answer each request in a batch, and ignore its notifications, or do not agree to this revision.")
                        .under("batch.receive")));
    }

    private static boolean isServed(Probe server, String what, ArrayNode messages) {
        Session session = server.session();
        Exchange batch = send(server, what, messages);
        session.waitUntil(
                () -> batch.replies().size() > 1 || isRefused(batch),
                server.waits().brief().multipliedBy(2));
        if (session.isUsable()) {
            server.expect(batch, sent -> judge(sent, what));
        }
        return judge(batch, what).isEmpty();
    }

    private static boolean isRefused(Exchange batch) {
        return batch.replies().stream().anyMatch(reply -> reply.id().isNullOrAbsent());
    }

    private static Optional<Finding> judge(Exchange batch, String what) {
        long answered = batch.replies().stream()
                .map(Message::id)
                .filter(Id::isValid)
                .distinct()
                .count();
        if (answered == 0) {
            return Optional.of(Finding.fail(
                            "The server did not serve " + what
                                    + ", which 2025-03-26 requires. Answer each request in it, or do not agree to this revision.",
                            Exhibits.of(batch))
                    .showing(Symptom.BATCH_MISHANDLED)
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
                        .showing(Symptom.BATCH_MISHANDLED)
                        .breaking("batch.no-notification-reply"))
                : Optional.empty();
    }
}
