package dev.mcpconformance.internal.probe;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.recording.RecordingWriter;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.Inbox;
import dev.mcpconformance.internal.transport.Site;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.transport.TransportLimits;
import dev.mcpconformance.internal.wire.JsonReader;
import dev.mcpconformance.internal.wire.LimitExceeded;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens connections, one at a time since servers hold locks and ports, and remembers how the server starts and stops. */
public final class Connector implements AutoCloseable {
    private static final Duration EXIT_GRACE = Duration.ofSeconds(2);

    private static final Duration AFTER_PROOF = Duration.ofSeconds(1);

    private static final Duration SHORTEST_SILENCE = Duration.ofMillis(500);
    private static final Duration LONGEST_SILENCE = Duration.ofMillis(1200);

    private final Site site;
    private final Limits limits;

    private final Supplier<Observer> observers;
    private final List<Connection> current = new ArrayList<>();
    private Optional<RecordingWriter> recording = Optional.empty();
    private @Nullable Duration startup;
    private @Nullable LimitExceeded missed;
    private Duration slowestStraggler = Duration.ZERO;
    private boolean changesIds;
    private boolean lingers;
    private boolean ignoresRequests;

    public Connector(Target target, Limits limits, Supplier<Observer> observers) {
        this.site = target.open(new TransportLimits(
                new JsonReader(limits.wire()),
                limits.stderrBytes(),
                limits.timeout(),
                limits.startupTimeout(),
                limits.deadline()));
        this.limits = limits;

        this.observers = observers;
    }

    /** Records the connections that are opened from now on. */
    public void recordTo(RecordingWriter writer) {
        recording = Optional.of(writer);
    }

    /** The earlier connections are judged while the new server starts. */
    Connection open() {
        stopConnections();
        List<Connection> earlier = List.copyOf(current);
        current.clear();
        try {
            return openBeside();
        } finally {
            earlier.forEach(Connection::close);
        }
    }

    /** Leaves the others open, which only a server over HTTP allows. */
    Connection openBeside() {
        if (isGone()) {
            throw Halt.by(Obstacle.GONE);
        }
        Inbox inbox = new Inbox(recording.map(RecordingWriter::newConnection));
        try {
            Connection connection = new Connection(this, site.connect(inbox), inbox, observers.get());
            current.add(connection);
            return connection;
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        try (site) {
            closeConnections();
        }
    }

    void stopConnections() {
        current.forEach(Connection::stop);
    }

    void closeConnections() {
        current.forEach(Connection::close);
        current.clear();
    }

    boolean isGone() {
        return site.isGone();
    }

    public TransportKind transport() {
        return site.transport();
    }

    Limits limits() {
        return limits;
    }

    boolean hasAnswered() {
        return startup != null;
    }

    void noteStartup(Duration time) {
        startup = Durations.longer(startup(), time);
    }

    Duration startup() {
        return startup == null ? Duration.ZERO : startup;
    }

    /** Once the server has been seen to start, its silence need not cost the whole start-up timeout. */
    Duration openingWait() {
        Duration usual = overdueWait().plus(startup().multipliedBy(3));
        return hasAnswered()
                ? Durations.shorter(usual, Durations.longer(limits.startupTimeout(), limits.timeout()))
                : limits.startupTimeout();
    }

    /** A server that has been seen to ignore a request for a whole timeout has failed, and further proof may cost less. */
    Duration overdueWait() {
        return ignoresRequests ? Durations.shorter(limits.timeout(), AFTER_PROOF) : limits.timeout();
    }

    /** Notes how long the reply to a plain request took after a fence had overtaken it. */
    void noteStraggler(Duration latency) {
        slowestStraggler = Durations.longer(slowestStraggler, latency);
    }

    /** What silence that could at most warn gets beyond a quiet window: nothing, unless some replies have straggled. */
    Duration stragglerWait() {
        return Durations.shorter(slowestStraggler, overdueWait());
    }

    void noteIgnoredRequest() {
        ignoresRequests = true;
    }

    /** A server that has run past one deadline has ended the run in an error, and gets no second one as long. */
    Duration deadline() {
        return missed == null ? limits.deadline() : limits.timeout();
    }

    LimitExceeded missedDeadline(Exchange request, Duration deadline) {
        if (missed == null) {
            missed = new LimitExceeded(
                    "The server kept sending, and did not answer " + request.method() + " within the deadline of "
                            + Durations.format(deadline) + ", which is " + Limits.DEADLINE_IN_TIMEOUTS
                            + " times the timeout.",
                    "--timeout");
        }
        return missed;
    }

    /**
     * How long to listen for a late reply to a notification. A quick start leaves the run time for it, and a slow one
     * suggests a loaded machine, where such a reply is later too.
     */
    Duration silenceWindow() {
        Duration spare = LONGEST_SILENCE.minus(startup().multipliedBy(2));
        Duration needed = Durations.longer(SHORTEST_SILENCE, Durations.shorter(startup(), LONGEST_SILENCE));
        return limits.silenceWindow().orElse(Durations.longer(spare, needed));
    }

    /** How long a correct server may take to exit. A slow start suggests a loaded machine. */
    Duration exitGrace() {
        return EXIT_GRACE.plus(Durations.shorter(startup(), EXIT_GRACE));
    }

    boolean lingers() {
        return lingers;
    }

    void noteLingering() {
        lingers = true;
    }

    boolean changesIds() {
        return changesIds;
    }

    void noteChangedId() {
        changesIds = true;
    }
}
