package dev.mcpconformance.acceptance;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;

/** The checkout under test, and what the build and install.sh put in it. */
final class Checkout {
    static final Path ROOT = Path.of(requireNonNull(System.getProperty("checkout"), "the system property checkout"));
    static final String VERSION = System.getProperty("kit.version");
    static final Path JAR = ROOT.resolve("conformance-cli/target/mcp-conformance.jar");
    static final Path TOOLS = ROOT.resolve("fixtures/tools/target/env/bin");

    private Checkout() {}

    /** Runs a class of the jar, from the build's archive of classes, since the tests start hundreds of such JVMs. */
    static List<String> java(String mainClass) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:SharedArchiveFile=" + JAR.resolveSibling("mcp-conformance.jsa"),
                "-Xlog:disable",
                "-cp",
                JAR.toString(),
                mainClass);
    }
}
