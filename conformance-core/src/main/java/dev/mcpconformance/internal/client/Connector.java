package dev.mcpconformance.internal.client;

import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.oauth.AuthDiscovery;
import dev.mcpconformance.internal.oauth.LoginListener;
import dev.mcpconformance.internal.recording.RecordingWriter;
import dev.mcpconformance.internal.recording.Track;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.Inbox;
import dev.mcpconformance.internal.transport.Site;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.transport.TransportLimits;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.JsonReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Opens connections, one at a time since servers hold locks and ports. It lasts for a whole run. */
public final class Connector implements AutoCloseable {
    private final Site site;
    private final Limits limits;
    private final Waits waits;
    private final Clock clock;

    private final Supplier<Observer> onlookers;
    private final List<Connection> current = new ArrayList<>();
    private final Set<Track> uncounted = new LinkedHashSet<>();
    private Optional<RecordingWriter> recording = Optional.empty();
    private boolean changesIds;
    private boolean takesOnlyStrings;

    /** An onlooker sees the traffic of one connection, and judges nothing. */
    public Connector(Target target, Limits limits, Supplier<Observer> onlookers) {
        this(
                target.open(new TransportLimits(
                        new JsonReader(limits.wire()),
                        limits.stderrBytes(),
                        limits.timeout(),
                        limits.startupTimeout(),
                        limits.deadline())),
                limits,
                Clock.SYSTEM,
                onlookers);
    }

    Connector(Site site, Limits limits, Clock clock, Supplier<Observer> onlookers) {
        this.site = site;
        this.limits = limits;
        this.waits = new Waits(limits);
        this.clock = clock;

        this.onlookers = onlookers;
    }

    /** Records the connections that are opened from now on. */
    public void recordTo(RecordingWriter writer) {
        recording = Optional.of(writer);
    }

    /** Gets a token, if the user asked for that. It comes before the first connection. */
    public void logIn(LoginListener listener) {
        try {
            site.logIn(Opening.plain(Era.HANDSHAKE.newest(), Id.of(1)).frame(), listener);
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /** What discovery shows, if a login has failed or the server has refused the kit. */
    public Optional<AuthDiscovery> authDiscovery() {
        return site.authDiscovery();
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
        inbox.track().ifPresent(uncounted::add);
        try {
            Connection connection = new Connection(this, site.connect(inbox), inbox, onlookers.get());
            current.add(connection);
            return connection;
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /** The run's verdict rests on this session, so an audit of the recording judges it too. */
    public void count(Session session) {
        session.connection().track().ifPresent(uncounted::remove);
    }

    @Override
    public void close() {
        try (site) {
            closeConnections();
        } finally {
            uncounted.forEach(Track::setAside);
            uncounted.clear();
        }
    }

    void stopConnections() {
        current.forEach(Connection::stop);
    }

    void closeConnections() {
        current.forEach(Connection::close);
        current.clear();
    }

    public boolean isGone() {
        return site.isGone();
    }

    public TransportKind transport() {
        return site.transport();
    }

    Limits limits() {
        return limits;
    }

    Waits waits() {
        return waits;
    }

    Clock clock() {
        return clock;
    }

    boolean changesIds() {
        return changesIds;
    }

    void noteChangedId() {
        changesIds = true;
    }

    /** Whether the server opened a session only for a string id, so that plain ids are strings. */
    boolean takesOnlyStrings() {
        return takesOnlyStrings;
    }

    void noteOpenedBy(Id id) {
        takesOnlyStrings = id instanceof Id.Text;
    }
}
