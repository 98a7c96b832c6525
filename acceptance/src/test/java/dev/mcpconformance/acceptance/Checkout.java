package dev.mcpconformance.acceptance;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** The checkout under test, and what the build and install.sh put in it. */
final class Checkout {
    static final Path ROOT = Path.of(requireNonNull(System.getProperty("checkout"), "the system property checkout"));
    static final String VERSION = System.getProperty("kit.version");
    static final Path JAR = ROOT.resolve("conformance-cli/target/mcp-conformance.jar");
    static final Path TOOLS = ROOT.resolve("fixtures/tools/target/env/bin");

    private Checkout() {}
}
