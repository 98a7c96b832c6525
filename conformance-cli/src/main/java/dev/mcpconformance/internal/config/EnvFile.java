package dev.mcpconformance.internal.config;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code NAME=value} lines of an {@code envFile}. */
final class EnvFile {
    private static final Pattern ASSIGNMENT = Pattern.compile(
            "(?:export\\s+)?(?<name>[\\w.-]+)\\s*=\\s*(?:\"(?<double>[^\"]*)\"|'(?<single>[^']*)'|(?![\\s\"'])(?<bare>.*?))(?:\\s+#.*)?");

    private EnvFile() {}

    static Map<String, String> read(Path file) {
        Map<String, String> variables = new LinkedHashMap<>();
        List<String> lines = TextFile.read(file, "the envFile " + file).lines().toList();
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1).replace("\uFEFF", "").strip();
            Matcher assignment = ASSIGNMENT.matcher(line);
            if (assignment.matches()) {
                variables.put(assignment.group("name"), valueOf(assignment));
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                throw new IllegalArgumentException("Line " + number + " of " + file + " is not NAME=VALUE.");
            }
        }
        return variables;
    }

    private static String valueOf(Matcher assignment) {
        return assignment.group("double") != null
                ? assignment.group("double").replace("\\n", "\n")
                : Objects.requireNonNullElse(assignment.group("single"), assignment.group("bare"));
    }
}
