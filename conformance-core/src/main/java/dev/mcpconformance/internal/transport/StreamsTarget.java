package dev.mcpconformance.internal.transport;

import dev.mcpconformance.StreamServer;
import dev.mcpconformance.internal.threads.Daemons;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server in this JVM, started afresh on a pair of pipes for each connection. */
public record StreamsTarget(StreamServer server) implements Target {
    @Override
    public Site open(TransportLimits limits) {
        return inbox -> connect(inbox, limits);
    }

    private Transport connect(Inbox inbox, TransportLimits limits) {
        return new LineTransport(new Running(server), inbox, limits.json());
    }

    @Override
    public List<String> description() {
        return List.of("streams");
    }

    @Override
    public Map<String, String> environment() {
        return System.getenv();
    }

    private static final class Running implements LineTransport.Peer {
        private final MemoryPipe toServer = new MemoryPipe();
        private final MemoryPipe fromServer = new MemoryPipe();
        private final Thread thread;
        private volatile @Nullable Throwable thrown;

        Running(StreamServer server) {
            thread = Daemons.start("server", () -> serve(server));
        }

        private void serve(StreamServer server) {
            try {
                server.serve(toServer.input(), fromServer.output());
                // A server that blocks until its input ends is done when it returns. One that returns at once is not.
                if (toServer.wasReadToItsEndBy(Thread.currentThread())) {
                    fromServer.close();
                }
            } catch (Throwable e) {
                thrown = e;
                fromServer.close();
            }
        }

        @Override
        public InputStream output() {
            return fromServer.input();
        }

        @Override
        public OutputStream input() {
            return toServer.output();
        }

        @Override
        public String awaitEnd() {
            Throwable e = thrown;
            return e == null ? "closed its output" : "threw " + e.getClass().getSimpleName();
        }

        @Override
        public String stderr() {
            Throwable e = thrown;
            if (e == null) {
                return "";
            }
            return Stream.of(e.getStackTrace())
                    .limit(5)
                    .map(at -> "\n  at " + at)
                    .collect(Collectors.joining("", e.toString(), ""));
        }

        @Override
        public void terminate() {
            toServer.close();
            fromServer.close();
            thread.interrupt();
            Daemons.join(thread, Duration.ofMillis(200));
        }
    }
}
