package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Sample;
import dev.mcpconformance.internal.probe.ToolSurvey;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** No notification draws a reply. */
final class NotificationChecks {
    private static final String UNKNOWN = "notifications/conformance/no-such-thing";
    private static final int IN_A_BURST = 30;

    static final List<Check> ALL = List.of(
            silent("notification.initialized", "notifications/initialized")
                    .in(Era.HANDSHAKE)
                    .run(server -> server.expectSilence(
                            server.session().initialized().stream().toList())),
            silent("notification.cancelled", "notifications/cancelled")
                    .detail("Names a request that has been answered, as happens when the two cross.")
                    .verifies("notification.no-reply", "cancel.race")
                    .run(server -> {
                        Exchange answered =
                                server.ask(server.survey().on(CodePath.RESULT).question());
                        server.notifyAndExpectSilence("notifications/cancelled", cancelling(answered.id()));
                    }),
            silent("notification.progress", "notifications/progress")
                    .detail("The token is one that the server never gave, so a crash only warns.")
                    .in(Era.HANDSHAKE)
                    .run(server -> server.expectSilence(sendForbidden(
                            server,
                            "notifications/progress",
                            Json.object().put("progressToken", "conformance").put("progress", 1)))),
            silent("notification.roots-changed", "notifications/roots/list_changed")
                    .detail("The kit declares the roots capability, and answers roots/list.")
                    .verifies("notification.no-reply", "roots.list-changed")
                    .in(Era.HANDSHAKE)
                    .run(server -> server.notifyAndExpectSilence("notifications/roots/list_changed", Json.object())),
            silent("notification.task-status", "notifications/tasks/status")
                    .detail(
                            "The kit declares the tasks capability for it. The task is one that the server never asked for, so a crash only warns.")
                    .in(revision -> revision == Revision.V2025_11_25)
                    .opening(Visit.SECOND, opening -> opening.declaring("tasks", Json.object()))
                    .run(NotificationChecks::taskStatus),
            silent("notification.unknown", "An unknown notification").run(server -> {
                server.notifyAndExpectSilence(UNKNOWN, Json.object());
                server.notifyAndExpectSilence(
                        "conformance/no-such-thing", Json.object().put("id", 5));
            }),
            silent("notification.request-method", "A request's method without an id")
                    .run(NotificationChecks::requestMethods),
            silent("notification.in-burst", "A notification between requests in one write")
                    .run(NotificationChecks::inBurst));

    private NotificationChecks() {}

    private static Check.Builder silent(String id, String what) {
        return check(id, what + " draws no reply")
                .verifies("notification.no-reply")
                .at(Check.Stage.EARLY);
    }

    private static ObjectNode cancelling(Id id) {
        ObjectNode params = Json.object();
        params.set("requestId", id.json());
        return params.put("reason", "No longer needed");
    }

    private static void taskStatus(Probe server) {
        Exchange opening = server.opened().handshake();
        if (!server.opened().isAccepted()) {
            server.expect(opening, Faults::silence);
            opening.reply()
                    .ifPresent(refusal -> server.report(Finding.fail(
                                    "The server refused a client that declares the tasks capability. Ignore capabilities that the server has no use for.",
                                    Exhibits.of(opening))
                            .breaking("message.base-protocol")));
            return;
        }
        ObjectNode task = Json.object()
                .put("taskId", "conformance")
                .put("status", "completed")
                .put("ttl", 1000);
        task.put("createdAt", "2025-01-02T03:04:05Z").put("lastUpdatedAt", "2025-01-02T03:04:05Z");
        server.expectSilenceBriefly(sendForbidden(server, "notifications/tasks/status", task));
    }

    private static List<Exchange> sendForbidden(Probe server, String method, ObjectNode params) {
        server.require(Probe.FORBIDDEN_NOTIFICATIONS);
        return List.of(server.sendForbidden(server.session().notification(method, params)));
    }

    private static void requestMethods(Probe server) {
        List<Sample> plain =
                server.survey().samples().stream().filter(Sample::isSuccess).toList();
        // These go first, so that finding a tool falls within their window.
        plain.forEach(sample -> server.expectSilence(sendWithoutId(server, sample)));
        ToolSurvey tools = server.survey().tools();
        List<Sample> calls = Stream.concat(
                        tools.unknownToolCalls().stream().limit(1),
                        tools.succeededSoFar().stream().filter(Sample::isCheap).limit(1))
                .toList();
        calls.forEach(sample -> server.expectSilenceBriefly(sendWithoutId(server, sample)));
        if (plain.isEmpty() && calls.isEmpty()) {
            throw Halt.blocked("The server served no request whose method could be used.");
        }
    }

    private static List<Exchange> sendWithoutId(Probe server, Sample sample) {
        server.require("notifications");
        return List.of(server.send(server.request(sample.question(), Id.ABSENT)));
    }

    private static void inBurst(Probe server) {
        server.require("notifications");
        Burst burst = Burst.of(server, Burst.soFar(server));
        // A client may cancel only what it has sent, so these cross the reply of an earlier request.
        Id answered = server.ask(server.survey().on(CodePath.RESULT).question()).id();
        List<Exchange> notifications = new ArrayList<>();
        burst.sendBetween(
                IN_A_BURST,
                index -> server.session()
                        .notification(
                                index % 2 == 0 ? UNKNOWN : "notifications/cancelled",
                                index % 2 == 0 ? Json.object() : cancelling(answered)),
                notifications::add);
        if (server.isServing()) {
            server.expectSilenceBriefly(notifications);
        }
        burst.judge();
    }
}
