package dev.mcpconformance.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs programs as a user would, in one folder. */
record Shell(Path folder, Map<String, String> environment) {
    private static final Duration LONGEST = Duration.ofMinutes(10);

    /** How a program ended, and its stdout and stderr together. */
    record Ran(int status, String output) {
        Ran expect(int expected) {
            assertThat(status).as("exit status, after this output:%n%s", output).isEqualTo(expected);
            return this;
        }

        /** The command that the first failure offers. */
        String rerunLine() {
            Matcher rerun = Pattern.compile(" rerun +(.+)").matcher(output);
            assertThat(rerun.find()).as("a rerun line in:%n%s", output).isTrue();
            return rerun.group(1);
        }
    }

    static Shell in(Path folder) {
        return new Shell(folder, Map.of());
    }

    Shell with(String name, Object value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(name, value.toString());
        return new Shell(folder, more);
    }

    Shell withOnPath(Path programs) {
        return with("PATH", programs + File.pathSeparator + environment.getOrDefault("PATH", System.getenv("PATH")));
    }

    /** A script that is ready to start, and has the arguments as $1 and so on. */
    ProcessBuilder prepare(String script, Object... arguments) {
        List<String> command = new ArrayList<>(List.of("sh", "-ec", script, "sh"));
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        // These tests may themselves run on GitHub, and their failing servers are not that job's.
        builder.environment().keySet().removeIf(name -> name.startsWith("GITHUB_"));
        builder.environment().putAll(environment);
        return builder;
    }

    /** Runs a script, which has the arguments as $1 and so on. */
    Ran run(String script, Object... arguments) {
        try {
            Path output = Files.createTempFile("shell", ".txt");
            Process process = prepare(script, arguments)
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            try {
                process.getOutputStream().close();
                assertThat(process.waitFor(LONGEST.toSeconds(), TimeUnit.SECONDS))
                        .as("%s ends", script)
                        .isTrue();
                return new Ran(process.exitValue(), Files.readString(output));
            } finally {
                process.descendants().forEach(ProcessHandle::destroy);
                process.destroy();
                Files.delete(output);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
