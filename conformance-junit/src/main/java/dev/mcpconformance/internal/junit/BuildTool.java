package dev.mcpconformance.internal.junit;

import dev.mcpconformance.internal.run.Rerun;
import dev.mcpconformance.internal.run.ShellWords;
import dev.mcpconformance.internal.spec.Kit;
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

    public String rerun(Class<?> testClass, Map<String, String> narrowing) {
        String name = testClass.getName().substring(testClass.getName().lastIndexOf('.') + 1);
        String failsafeOrSurefire = name.endsWith("IT") ? "verify -Dit.test=" : "test -Dtest=";
        String command = this == MAVEN ? "mvn " + failsafeOrSurefire : "gradle test --tests ";
        return command + ShellWords.join(List.of(name)) + " " + Rerun.asSystemProperties(narrowing);
    }
}
