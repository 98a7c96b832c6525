package dev.mcpconformance.internal.transport;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server that is started as a process and spoken to over stdio. */
public record CommandTarget(
        List<String> command,
        Map<String, String> addedEnvironment,
        @Nullable Path directory,
        List<String> description) implements Target {
    public static CommandTarget of(List<String> command) {
        if (command.isEmpty() || command.get(0).isBlank()) {
            throw new IllegalArgumentException("The server's command is empty");
        }
        return new CommandTarget(List.copyOf(command), Map.of(), null, List.copyOf(command));
    }

    /** A new JVM on this one's classpath. */
    public static CommandTarget ofMainClass(String mainClass, List<String> arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> shown =
                Stream.concat(Stream.of("java", mainClass), arguments.stream()).toList();
        List<String> command = new ArrayList<>(List.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        // The JVM's own warnings would otherwise go to stdout, and be taken for the server's.
        command.addAll(List.of("-Xlog:disable", "-Xlog:all=warning:stderr", "-cp", absoluteClasspath()));
        command.addAll(shown.subList(1, shown.size()));
        return new CommandTarget(List.copyOf(command), Map.of(), null, shown);
    }

    public CommandTarget withEnvironment(String name, String value) {
        if (name.isEmpty() || name.contains("=")) {
            throw new IllegalArgumentException(
                    "'" + name.replaceFirst("(?s)=.*", "=…") + "' is not the name of an environment variable");
        }
        Map<String, String> added = new LinkedHashMap<>(addedEnvironment);
        added.put(name, value);
        return new CommandTarget(command, Collections.unmodifiableMap(added), directory, description);
    }

    public CommandTarget withDirectory(Path directory) {
        return new CommandTarget(command, addedEnvironment, directory, description);
    }

    /** The same process under other words, such as those of a config file before its variables were expanded. */
    public CommandTarget describedAs(List<String> words) {
        return new CommandTarget(command, addedEnvironment, directory, List.copyOf(words));
    }

    /** Whether an argument, or the value of an added variable, has this placeholder. */
    public boolean mentions(String placeholder) {
        return Stream.concat(command.stream(), addedEnvironment.values().stream())
                .anyMatch(word -> word.contains(placeholder));
    }

    /** What the relative paths in its command start from. */
    public Path workingDirectory() {
        return Objects.requireNonNullElse(directory, Path.of("")).toAbsolutePath();
    }

    @Override
    public Optional<CommandTarget> process() {
        return Optional.of(this);
    }

    @Override
    public Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.putAll(addedEnvironment);
        return environment;
    }

    @Override
    public Site open(TransportLimits limits) {
        return inbox -> new LineTransport(ServerProcess.start(this, limits.stderrBytes()), inbox, limits.json());
    }

    private static String absoluteClasspath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** Starts it as a client would: unwatched, and ending only as it would without the kit. */
    public Process startUnattended() throws IOException {
        return ServerProcess.launch(this, ProcessBuilder::start);
    }
}
