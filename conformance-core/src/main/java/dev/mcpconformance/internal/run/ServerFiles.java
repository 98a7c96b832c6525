package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.ConfigEntry;
import dev.mcpconformance.internal.transport.Target;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that a server is made of, as far as its description names them. */
public final class ServerFiles {
    /** What stands around a path in an assignment, a class path or a line for a shell. */
    private static final Pattern AROUND_A_PATH = Pattern.compile("[\\s=,;'\"<>@" + File.pathSeparator + "]+");

    private ServerFiles() {}

    /** A word counts though no such file exists, since the server may be about to make it. */
    public static List<NamedFile> of(Target target) {
        return Stream.concat(
                        target.configEntry().stream().flatMap(ServerFiles::of),
                        target.process().stream().flatMap(ServerFiles::of))
                .toList();
    }

    private static Stream<NamedFile> of(ConfigEntry entry) {
        return Stream.of(
                        Stream.of(NamedFile.of("--config", entry.file(), "the list of servers")),
                        entry.envFile().stream()
                                .map(file -> new NamedFile(file, "the envFile of --config", "the server's variables")),
                        entry.valueFiles().stream()
                                .map(file -> new NamedFile(
                                        file, "a file that --config refers to", "the server's variables")))
                .flatMap(files -> files);
    }

    private static Stream<NamedFile> of(CommandTarget process) {
        Path directory = process.workingDirectory();
        return Stream.concat(
                process.command().stream().flatMap(word -> namedBy(word, directory, "in the server's command")),
                process.addedEnvironment().entrySet().stream()
                        .flatMap(variable -> namedBy(
                                variable.getValue(), directory, "in the server's variable " + variable.getKey())));
    }

    private static Stream<NamedFile> namedBy(String word, Path directory, String role) {
        return Stream.concat(Stream.of(word, word.substring(word.indexOf('=') + 1)), AROUND_A_PATH.splitAsStream(word))
                .distinct()
                .flatMap(name -> resolve(directory, name))
                .map(file -> new NamedFile(file, role, "the server's own file"));
    }

    private static Stream<Path> resolve(Path directory, String name) {
        try {
            return Stream.of(directory.resolve(name));
        } catch (InvalidPathException noPath) {
            return Stream.empty();
        }
    }
}
