package dev.mcpconformance.internal.transport;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a program where Java would not: Windows has {@code npx} only as {@code npx.cmd}, and Java tries only {@code .exe}. */
final class Programs {
    private static final String USUAL_EXTENSIONS = ".COM;.EXE;.BAT;.CMD";

    private Programs() {}

    /** The file that the server's own environment leads to, or else the name as it is. */
    static String locate(CommandTarget target, boolean onWindows) {
        String program = target.command().get(0);
        if (!onWindows && !target.addedEnvironment().containsKey("PATH")) {
            return program;
        }
        Map<String, String> environment = onWindows ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new HashMap<>();
        environment.putAll(System.getenv());
        environment.putAll(target.addedEnvironment());
        List<String> names = onWindows
                ? withExtensions(program, environment.getOrDefault("PATHEXT", USUAL_EXTENSIONS))
                : List.of(program);
        File here = Objects.requireNonNullElse(target.directory(), Path.of(""))
                .toAbsolutePath()
                .toFile();
        boolean isPath = new File(program).getParent() != null;
        Stream<String> folders = isPath
                ? Stream.of(".")
                : Pattern.compile(onWindows ? ";" : ":").splitAsStream(environment.getOrDefault("PATH", ""));
        return folders.map(folder -> resolve(here, folder.replace("\"", "")))
                .flatMap(folder -> names.stream().map(name -> resolve(folder, name)))
                .filter(file -> file.isFile() && file.canExecute())
                .map(File::getPath)
                .findFirst()
                .orElse(program);
    }

    /** Never the bare name: beside {@code npx.cmd} lies {@code npx}, a shell script that Windows cannot start. */
    private static List<String> withExtensions(String program, String pathExt) {
        List<String> extensions = List.of(pathExt.toLowerCase(Locale.ROOT).split(";"));
        return extensions.stream().anyMatch(program.toLowerCase(Locale.ROOT)::endsWith)
                ? List.of(program)
                : extensions.stream().map(extension -> program + extension).toList();
    }

    /** {@link File}, because {@link Path} throws on the stray characters that a PATH may hold. */
    private static File resolve(File folder, String name) {
        return new File(name).isAbsolute() ? new File(name) : new File(folder, name);
    }
}
