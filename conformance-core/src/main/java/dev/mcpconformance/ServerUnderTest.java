package dev.mcpconformance;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.api.Facade;
import dev.mcpconformance.internal.api.Facades;
import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.StreamsTarget;
import dev.mcpconformance.internal.transport.Target;
import java.nio.file.Path;
import java.util.List;

/** The server to test, and how to reach it. Values are immutable. */
public final class ServerUnderTest extends Facade<Target> {
    private ServerUnderTest(Target target) {
        super(target);
    }

    /**
     * A server that speaks over stdio. It is started several times, one process at a time, and inherits this JVM's environment.
     *
     * @param command the program and each of its arguments; no shell reads them
     */
    public static ServerUnderTest command(String... command) {
        return new ServerUnderTest(CommandTarget.of(List.of(command)));
    }

    /** A server that speaks over stdio, in a new JVM on the test classpath. */
    public static ServerUnderTest mainClass(Class<?> mainClass, String... arguments) {
        return new ServerUnderTest(CommandTarget.ofMainClass(mainClass.getName(), List.of(arguments)));
    }

    /** A server in this JVM, started afresh for each connection. */
    public static ServerUnderTest streams(StreamServer server) {
        return new ServerUnderTest(new StreamsTarget(requireNonNull(server, "server")));
    }

    /**
     * Adds a variable to the environment of the server's process.
     *
     * @throws IllegalStateException if the kit starts no process for this server
     */
    public ServerUnderTest withEnvironment(String name, String value) {
        return new ServerUnderTest(process().withEnvironment(name, requireNonNull(value, name)));
    }

    /**
     * Sets the working directory of the server's process.
     *
     * @throws IllegalStateException if the kit starts no process for this server
     */
    public ServerUnderTest withWorkingDirectory(Path directory) {
        return new ServerUnderTest(process().withDirectory(requireNonNull(directory, "directory")));
    }

    private CommandTarget process() {
        if (Facades.behind(this) instanceof CommandTarget command) {
            return command;
        }
        throw new IllegalStateException(
                "Only a server that the kit starts as a process has an environment and a working directory.");
    }
}
