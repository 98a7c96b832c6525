package dev.mcpconformance.proof;

import static dev.mcpconformance.proof.Proof.advises;
import static dev.mcpconformance.proof.Proof.fails;
import static dev.mcpconformance.proof.Proof.warns;

import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.internal.checks.Checks;
import java.time.Duration;
import java.util.List;

/** One reply for each request, alone or among hundreds, and none for a notification. */
final class ReplyProofs {
    private static final String ANSWERED = "The server replied to the notification ";

    static final List<Proof> ALL = List.of(
            fails("reply-twice", "response.duplicate", "got more than one reply"),
            fails("reply-unsolicited", "response.unsolicited", "987654, which was never sent"),
            fails("tools-list-ignored", "tools.list", "though the server answered later requests"),
            fails("tool-call-crash", "tools.call", "closed its output and never answered tools/call")
                    .also("fail tools.unknown"),
            fails("tool-call-hang", "tools.unknown", "the server hangs"),
            fails(
                            "quits-after-opening",
                            "lifecycle.keeps-running",
                            "Right after the opening, the server closed its output")
                    .withoutLoad(),
            fails(
                            "quits-when-idle",
                            "lifecycle.keeps-running",
                            "After the notification notifications/roots/list_changed, the server closed")
                    .with(options ->
                            options.only("lifecycle.keeps-running").skip(allChecksBut("notification.roots-changed"))),
            warns("slow-reply", "tools.unknown", "was slow")
                    .with(options -> options.timeout(Duration.ofSeconds(1))
                            .silenceWindow(Duration.ofSeconds(3))
                            .only("tools.unknown", "notification.unknown")),
            fails("never-flushes", "lifecycle.initialize", "flush stdout"),
            fails("burst-first-line-only", "concurrency.one-write", "in flight together, this one got no reply")
                    .alone(),
            fails("burst-drops", "concurrency.one-write", "in flight together, this one got no reply")
                    .with(options -> options.only("concurrency.one-write").maxShrinks(2)),
            fails("replies-lost-in-a-race", "concurrency.many-writes", "this one got no reply")
                    .alone(),
            fails("replies-lost-in-a-race", "concurrency.tool-calls", "in flight together, this one got no reply")
                    .alone(),
            fails("newest-request-wins", "concurrency.twin-ids", "in flight together, this one got no reply")
                    .with(options -> options.noAutoTools().only("concurrency.twin-ids")),
            fails("dies-on-overlap", "concurrency.tool-calls", "got no reply, and the server closed its output")
                    .alone(),
            fails("answers-crossed", "concurrency.one-write", "the answer to another request"),
            fails("answers-crossed", "concurrency.tool-calls", "the answer to another request")
                    .alone(),
            fails("shared-id", "concurrency.one-write", "Keep each id with its own request"),
            fails("twin-ids-merged", "concurrency.twin-ids", "Ids that differ only in type"),
            fails("ids-in-arrival-order", "concurrency.slow-then-quick", "the answer to another request")
                    .alone(),
            fails("interleaved-writes", "concurrency.slow-reader", "under one lock")
                    .with(options -> options.only("concurrency.slow-reader").maxShrinks(2)),
            fails("initialized-answered", "notification.initialized", ANSWERED + "notifications/initialized"),
            fails("cancelled-answered", "notification.cancelled", ANSWERED + "notifications/cancelled")
                    .stateless(),
            fails("progress-answered", "notification.progress", ANSWERED + "notifications/progress"),
            fails(
                    "roots-changed-answered",
                    "notification.roots-changed",
                    ANSWERED + "notifications/roots/list_changed"),
            fails("task-status-answered", "notification.task-status", ANSWERED + "notifications/tasks/status"),
            fails("unknown-notification-answered", "notification.unknown", ANSWERED),
            fails("notification-answered-with-last-id", "notification.unknown", ANSWERED),
            fails("notification-answered-very-late", "notification.unknown", ANSWERED)
                    .with(options -> options.only("notification.unknown").silenceWindow(Duration.ofSeconds(4))),
            fails("notification-answered-late", "notification.unknown", ANSWERED)
                    .with(shortened -> ConformanceOptions.defaults()
                            .revisions("2025-11-25")
                            .only("notification.unknown")),
            fails("request-method-answered", "notification.request-method", ANSWERED + "tools/list"),
            fails("notification-answered-in-burst", "notification.in-burst", "replied to this notification"),
            fails("every-notification-answered", "notification.initialized", ANSWERED),
            fails("every-notification-answered", "notification.no-reply", ANSWERED)
                    .alone(),
            fails(
                    "unknown-notification-crash",
                    "notification.unknown",
                    "After the notification notifications/conformance/no-such-thing, the server closed its output"),
            warns("unsent-cancel-crash", "cancel.ignore-invalid", "After a cancellation that is malformed")
                    .with(options -> options.only("cancel.ignore-invalid", "notification.*")),
            advises("stray-response-answered", "response.from-client", "replied to a response"));

    private ReplyProofs() {}

    /** Leaves the rules, and one check. */
    static String[] allChecksBut(String kept) {
        return Checks.ALL.stream()
                .map(check -> check.info().id())
                .filter(id -> !id.equals(kept))
                .toArray(String[]::new);
    }
}
