package dev.mcpconformance.internal.junit;

import dev.mcpconformance.internal.run.Rerun;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.wire.ShellWords;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What runs the tests, which decides where reports go and how to repeat a test. */
public enum BuildTool {
    MAVEN,
    GRADLE;

    public static BuildTool detect() {
        return System.getProperty("org.gradle.test.worker") == null ? MAVEN : GRADLE;
    }

    public Path reportFile(Class<?> testClass) {
        return Path.of(this == MAVEN ? "target" : "build", Kit.NAME, testClass.getName() + ".txt");
    }

    /** The command that runs one method of a test class again, with these options. */
    public String rerun(Class<?> testClass, String method, Map<String, String> narrowing) {
        String name = testClass.getName().substring(testClass.getName().lastIndexOf('.') + 1);
        String properties = Rerun.asSystemProperties(narrowing);
        if (this == MAVEN) {
            String failsafeOrSurefire = name.endsWith("IT") ? "verify -Dit.test=" : "test -Dtest=";
            return ("mvn " + failsafeOrSurefire + word(name + "#" + method) + " " + properties).strip();
        }
        // Gradle keeps -D from the tests' JVM, and does hand it the environment.
        String environment = properties.isEmpty() ? "" : "JAVA_TOOL_OPTIONS=" + word(properties) + " ";
        String gradle = Files.exists(Path.of("gradlew")) ? "./gradlew" : "gradle";
        return environment + gradle + " test --rerun --tests " + word(name + "." + method);
    }

    private static String word(String text) {
        return ShellWords.join(List.of(text));
    }
}
