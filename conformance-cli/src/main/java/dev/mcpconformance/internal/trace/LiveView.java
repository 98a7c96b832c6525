package dev.mcpconformance.internal.trace;

import dev.mcpconformance.internal.recording.Entry;
import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.recording.Header;
import dev.mcpconformance.internal.recording.RecordingWriter;
import dev.mcpconformance.internal.replay.Call;
import dev.mcpconformance.internal.replay.Replay;
import dev.mcpconformance.internal.replay.Row;
import dev.mcpconformance.internal.replay.Symptom;
import dev.mcpconformance.internal.replay.Watcher;
import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.threads.Daemons;
import dev.mcpconformance.internal.wire.JsonReader;
import dev.mcpconformance.internal.wire.LimitExceeded;
import dev.mcpconformance.internal.wire.Message;
import dev.mcpconformance.internal.wire.WireLimits;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Shows each exchange as it happens. It works on threads of its own and drops what it cannot keep up with, since a client
 * may never read its server's stderr.
 */
public final class LiveView implements Watcher {
    private static final Duration TICK = Duration.ofMillis(50);
    private static final Duration LAST_LINES = Duration.ofSeconds(1);
    private static final int BACKLOG_BYTES = 16 << 20;
    private static final long COST_OF_AN_ENTRY = 256;
    private static final int BACKLOG_LINES = 10_000;

    /** A larger message is recorded and not shown, since parsing it could leave the traffic without memory. */
    private static final int LARGEST_MESSAGE = 8 << 20;

    /** One line, and where it goes. */
    private record Line(PrintWriter to, String text) {}

    private final PrintWriter out;
    private final PrintWriter err;
    private final UnaryOperator<String> mask;
    private final Duration timeout;
    private final Replay replay;
    private final Queue<Entry> entries = new LinkedBlockingQueue<>();
    private final BlockingQueue<Optional<Line>> lines = new LinkedBlockingQueue<>(BACKLOG_LINES);
    private final AtomicLong backlog = new AtomicLong();
    private final AtomicBoolean givenUp = new AtomicBoolean();
    private final CountDownLatch printed = new CountDownLatch(1);
    private boolean overflowed;
    private boolean hasHeading;

    /** Exchanges go to {@code out}, and announcements to {@code err}. */
    public LiveView(Header header, PrintWriter out, PrintWriter err, UnaryOperator<String> mask) {
        this.err = err;
        this.out = out;
        this.mask = mask;
        this.timeout = header.timeout();
        JsonReader json = new JsonReader(new WireLimits(LARGEST_MESSAGE, WireLimits.DEFAULT.nesting()));
        this.replay = Replay.of(header, new Replay.Setup(List.of(), timeout, json, 8 << 20, 1), this);
    }

    /** Never blocks. */
    public void offer(Entry entry) {
        if (entry.fact() instanceof Fact.End || (!givenUp.get() && backlog.addAndGet(cost(entry)) <= BACKLOG_BYTES)) {
            entries.add(entry);
        } else {
            giveUp("it cannot keep up with the traffic");
        }
    }

    /** Never blocks. */
    public void announce(String text) {
        lines.offer(Optional.of(new Line(err, Kit.NAME + ": " + text)));
    }

    public void start(RecordingWriter recorder) {
        Daemons.start("live", () -> follow(recorder));
        Daemons.start("log", this::print);
    }

    /** Gives the last lines a moment, once the recorder has been closed. */
    public void awaitLastLines() {
        Daemons.await(printed, LAST_LINES);
    }

    private void follow(RecordingWriter recorder) {
        Heartbeat heartbeat = new Heartbeat(recorder);
        try {
            for (boolean over = false; !over; ) {
                long before = recorder.nanos();
                Entry entry = entries.poll();
                long now = entry == null ? before : entry.nanos();
                over = entry != null && entry.fact() instanceof Fact.End;
                if (entry != null) {
                    backlog.addAndGet(-cost(entry));
                    heartbeat.saw(entry);
                }
                if (!givenUp.get()) {
                    step(entry, now, heartbeat);
                } else if (entry == null) {
                    heartbeat.beat(now);
                }
                if (entry == null) {
                    // Blocking on the queue would make the traffic wake this thread for each message.
                    Thread.sleep(TICK.toMillis());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        lines.offer(Optional.empty());
    }

    private void step(@Nullable Entry entry, long now, Heartbeat heartbeat) {
        try {
            if (entry != null && entry.fact() instanceof Fact.End) {
                replay.finish(now);
            } else if (entry != null) {
                replay.accept(entry);
            }
            if (heartbeat.isTick(now, TICK)) {
                markOverdue(now, heartbeat);
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            giveUp("it met " + e);
        }
    }

    private void markOverdue(long now, Heartbeat heartbeat) {
        List<Call> overdue = replay.newlyOverdue(now);
        if (!overdue.isEmpty()) {
            heartbeat.beatNow();
        } else if (replay.isWaiting()) {
            heartbeat.beat(now);
        }
        overdue.forEach(call -> show(Row.of(call, Optional.empty())
                .withRemark("OVERDUE: no reply and no progress for " + Durations.format(timeout))));
    }

    private void giveUp(String why) {
        if (!givenUp.getAndSet(true)) {
            announce("The live view has stopped, since " + why + ". The recording goes on.");
        }
    }

    @Override
    public void happened(Call call) {
        show(Row.of(call, Symptom.of(call, timeout)));
    }

    @Override
    public void unmatched(long connection, Message reply) {
        show(Row.of(connection, reply, "no open request has this id"));
    }

    @Override
    public void settled(Call call) {
        if (call.isRequest() && !call.exchange().isAnswered()) {
            happened(call);
        }
    }

    @Override
    public void overflowed(LimitExceeded limit) {
        if (!overflowed) {
            overflowed = true;
            announce("Some traffic is too large to show here. The traffic is not affected.");
        }
    }

    private void show(Row row) {
        if (!hasHeading) {
            hasHeading = true;
            show(Row.HEADING);
        }
        show(row.text());
    }

    private void show(String line) {
        lines.offer(Optional.of(new Line(out, line)));
    }

    private void print() {
        try {
            for (Optional<Line> line = lines.take(); line.isPresent(); line = lines.take()) {
                // One write for each line, so that it is not torn by the server's own.
                line.get()
                        .to()
                        .append(SafeText.of(mask.apply(line.get().text())) + "\n")
                        .flush();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        printed.countDown();
    }

    private static long cost(Entry entry) {
        return COST_OF_AN_ENTRY + (entry.fact() instanceof Fact.Data data ? data.bytes().length : 0);
    }
}
