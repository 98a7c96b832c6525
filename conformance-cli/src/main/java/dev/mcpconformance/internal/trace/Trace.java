package dev.mcpconformance.internal.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.client.Limits;
import dev.mcpconformance.internal.recording.Header;
import dev.mcpconformance.internal.recording.RecordingWriter;
import dev.mcpconformance.internal.report.WholeFile;
import dev.mcpconformance.internal.run.NamedFile;
import dev.mcpconformance.internal.run.ServerFiles;
import dev.mcpconformance.internal.run.secrets.Disclosure;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.transport.http.HttpTarget;
import dev.mcpconformance.internal.transport.http.Upstream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Traces one server with this process's own streams and signals.
 *
 * @param log where the live view goes, in place of {@code err}
 */
public record Trace(Path out, Optional<Path> log, PrintWriter err, Limits limits) {
    private static final Path STDOUT = Path.of("/dev/stdout");

    /** A recording, with the live view that follows it. */
    private record Session(RecordingWriter recording, LiveView live) implements AutoCloseable {
        @Override
        public void close() {
            recording.close();
            live.awaitLastLines();
        }
    }

    /** Returns the server's exit status. */
    public int tap(CommandTarget target) throws InterruptedException {
        if (isStdout(out) || log.filter(Trace::isStdout).isPresent()) {
            throw new IllegalArgumentException(
                    "stdout belongs to the client. Give --out and --log files of their own.");
        }
        CompletableFuture<Tap> started = new CompletableFuture<>();
        try (Session session = start(target, TransportKind.STDIO)) {
            // A signal that comes while the server starts is passed on when it has.
            Signals.handle(Signals.PASSED_ON, name -> started.join().signal(name));
            Tap tap = new Tap(
                    launch(target, session.recording().path()),
                    session.recording().newConnection());
            started.complete(tap);
            return tap.run(new Tap.ClientStreams(
                    new FileInputStream(FileDescriptor.in),
                    new FileOutputStream(FileDescriptor.out),
                    new Unclosed(new FileOutputStream(FileDescriptor.err))));
        }
    }

    /** Serves until a signal ends it. */
    public int proxy(HttpTarget target, int port) {
        try (Proxy proxy = Proxy.listen(new Upstream(target, limits.timeout()), port);
                Session session = start(target, TransportKind.HTTP)) {
            Signals.handle(Signals.ENDING, name -> proxy.stopListening());
            String address = Disclosure.in(Path.of("")).setting("", proxy.address());
            session.live()
                    .announce("Point the client at " + address
                            + (address.equals(proxy.address()) ? "" : ", with the values of --url filled in,")
                            + " and end this with Ctrl-C.");
            proxy.serve(session.recording());
        }
        return 0;
    }

    private Session start(Target target, TransportKind transport) {
        NamedFile.requireApart(
                Stream.concat(
                                NamedFile.ofRecording("--out", out),
                                log.stream().map(file -> NamedFile.of("--log", file, "the live view")))
                        .toList(),
                ServerFiles.of(target));
        Secrets secrets = Secrets.of(target);
        Header header =
                new Header(Instant.now(), transport, secrets.describe(target), limits.timeout(), Optional.empty());
        LiveView live = new LiveView(header, log.map(this::append).orElse(err), err, secrets::mask);
        RecordingWriter recording = RecordingWriter.start(
                out,
                header,
                new RecordingWriter.Omissions(secrets.forms(), limits.wire().messageBytes()),
                live::announce,
                live::offer);
        live.announce("Recording to " + recording.path().toAbsolutePath()
                + (recording.path().equals(out) ? "" : ", since " + out + " exists"));
        live.start(recording);
        return new Session(recording, live);
    }

    private PrintWriter append(Path file) {
        new WholeFile(file).requireWritable();
        try {
            return new PrintWriter(new FileOutputStream(file.toFile(), true), false, UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write " + e.getMessage() + ".", e);
        }
    }

    private static Process launch(CommandTarget target, Path recording) {
        try {
            return target.startUnattended();
        } catch (IOException e) {
            // An empty recording would take the name from the next attempt.
            if (Files.isRegularFile(recording)) {
                recording.toFile().deleteOnExit();
            }
            throw new UncheckedIOException(Secrets.of(target).mask(String.valueOf(e.getMessage())), e);
        }
    }

    private static boolean isStdout(Path file) {
        try {
            return Files.isSameFile(file, STDOUT) && !Files.isSameFile(file, Path.of("/dev/null"));
        } catch (IOException noSuchFile) {
            return false;
        }
    }

    /** The live view shares stderr with the server, and outlives it. */
    private static final class Unclosed extends FilterOutputStream {
        Unclosed(OutputStream shared) {
            super(shared);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            this.out.write(bytes, offset, length);
        }

        @Override
        public void close() {}
    }
}
