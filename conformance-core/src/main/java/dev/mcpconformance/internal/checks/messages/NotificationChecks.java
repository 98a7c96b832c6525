package dev.mcpconformance.internal.checks.messages;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Expectation;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.checks.concurrency.Burst;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.survey.ToolSurvey;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;
import java.util.stream.Stream;

/** No notification draws a reply. The rules see one that does. */
public final class NotificationChecks {
    private static final String UNKNOWN = "notifications/conformance/no-such-thing";
    private static final int IN_A_BURST = 30;

    public static final List<Check> ALL = List.of(
            silent("notification.initialized", "notifications/initialized")
                    .in(Era.HANDSHAKE)
                    .run(server -> server.session().listenFor(server.waits().silence())),
            silent("notification.cancelled", "notifications/cancelled")
                    .detail("Names a request that has been answered, as happens when the two cross.")
                    .verifies("notification.no-reply", "cancel.race")
                    .run(server -> server.ask(lateCancellation(server))),
            silent("notification.progress", "notifications/progress")
                    .detail("The token is one that the server never gave, so a crash only warns.")
                    .in(Era.HANDSHAKE)
                    .run(server -> server.ask(Input.notification(
                                    "notifications/progress",
                                    Json.object()
                                            .put("progressToken", "conformance")
                                            .put("progress", 1))
                            .as(Intent.INVALID))),
            silent("notification.roots-changed", "notifications/roots/list_changed")
                    .detail("The kit declares the roots capability, and answers roots/list.")
                    .verifies("notification.no-reply", "roots.list-changed")
                    .in(Era.HANDSHAKE)
                    .run(server -> server.ask(Input.notification("notifications/roots/list_changed", Json.object()))),
            silent("notification.task-status", "notifications/tasks/status")
                    .detail(
                            "The kit declares the tasks capability for it. The task is one that the server never asked for, so a crash only warns.")
                    .in(revision -> revision == Revision.V2025_11_25)
                    .afterOpening(opening -> opening.declaring("tasks", Json.object()), NotificationChecks::taskStatus),
            silent("notification.unknown", "An unknown notification").run(server -> {
                server.ask(Input.notification(UNKNOWN, Json.object()));
                server.ask(Input.notification(
                        "conformance/no-such-thing", Json.object().put("id", 5)));
            }),
            silent("notification.request-method", "A request's method without an id")
                    .run(NotificationChecks::requestMethods),
            silent("notification.in-burst", "A notification between requests in one write")
                    .run(server -> {
                        Input unknown = Input.notification(UNKNOWN, Json.object());
                        Input cancellation = lateCancellation(server);
                        Burst.of(server, Burst.soFar(server))
                                .sendBetween(IN_A_BURST, index -> index % 2 == 0 ? unknown : cancellation)
                                .judge();
                        server.session().listenFor(server.waits().quiet());
                    }));

    private NotificationChecks() {}

    private static Check.Builder silent(String id, String what) {
        return check(id, what + " draws no reply")
                .verifies("notification.no-reply")
                .needs(Need.TIME_TO_LISTEN);
    }

    /** A client may cancel only what it has sent, so this crosses the reply of an earlier request. */
    private static Input lateCancellation(Probe server) {
        Exchange answered = server.ask(server.survey().usual().question());
        return server.session().cancellationOf(answered);
    }

    private static void taskStatus(Probe server, Session opened) {
        server.expect(
                opened.handshake(),
                Expectation.noError(opening -> Faults.failure(
                                "The server refused a client that declares the tasks capability. Ignore capabilities that the server has no use for.",
                                opening)
                        .breaking("message.base-protocol")
                        .asInferred()));
        if (opened.isAccepted()) {
            ObjectNode task = Json.object()
                    .put("taskId", "conformance")
                    .put("status", "completed")
                    .put("ttl", 1000);
            task.put("createdAt", "2025-01-02T03:04:05Z").put("lastUpdatedAt", "2025-01-02T03:04:05Z");
            server.ask(Input.notification("notifications/tasks/status", task).as(Intent.INVALID));
        }
    }

    private static void requestMethods(Probe server) {
        List<Sample> plain =
                server.survey().samples().stream().filter(Sample::isSuccess).toList();
        // These go first, so that finding a tool falls within their window.
        plain.forEach(sample -> sendWithoutId(server, sample));
        ToolSurvey tools = server.survey().tools();
        List<Sample> calls = Stream.concat(
                        tools.unknownToolCalls().stream().limit(1),
                        tools.succeededSoFar().stream().filter(Sample::isCheap).limit(1))
                .toList();
        calls.forEach(sample -> sendWithoutId(server, sample));
        if (plain.isEmpty() && calls.isEmpty()) {
            throw Halt.blocked("The server served no request whose method could be used.");
        }
    }

    private static void sendWithoutId(Probe server, Sample sample) {
        server.ask(Input.of(sample.question(), Id.ABSENT)
                .having(Trait.of(sample.question().method() + " without an id")));
    }
}
