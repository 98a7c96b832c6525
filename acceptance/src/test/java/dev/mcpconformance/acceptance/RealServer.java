package dev.mcpconformance.acceptance;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Servers that others wrote, and how to start them once {@code acceptance/install.sh} has run. */
enum RealServer {
    EVERYTHING("server-everything 2026.8.31"),
    MEMORY("server-memory 2026.8.31"),
    FILESYSTEM("server-filesystem 2026.8.31"),
    TYPESCRIPT_SDK("TypeScript SDK 2.6.0"),
    JAVA_SDK_CLASSIC("Java SDK 2.2.0, classic"),
    JAVA_SDK_MODERN("Java SDK 2.2.0, modern"),
    JAVA_SDK_1("Java SDK 1.1.0"),
    PYTHON_SDK("Python SDK 1.28.1"),
    TYPESCRIPT_SDK_1_ASKING("TypeScript SDK 1.32.3, asking"),
    TYPESCRIPT_SDK_ASKING("TypeScript SDK 2.6.0, asking"),
    PYTHON_SDK_ASKING("Python SDK 1.28.1, asking");

    /** A command and the URL that it serves, both with the kit's {@code {port}} placeholder. */
    record HttpLaunch(List<String> command, String url) {}

    private final String displayName;

    RealServer(String displayName) {
        this.displayName = displayName;
    }

    /** The SDK with its version, if the server is nothing more than that. */
    Optional<String> sdk() {
        return Optional.of(displayName.split(",", -1)[0]).filter(name -> name.contains(" SDK "));
    }

    /** Whether its tools ask the client for input. */
    boolean asks() {
        return this == TYPESCRIPT_SDK_1_ASKING || this == TYPESCRIPT_SDK_ASKING || this == PYTHON_SDK_ASKING;
    }

    List<String> stdioCommand() {
        return switch (this) {
            case EVERYTHING -> List.of("node", npmServer("server-everything"), "stdio");
            case MEMORY -> List.of("node", npmServer("server-memory"));
            case FILESYSTEM -> List.of("node", npmServer("server-filesystem"), ".");
            case TYPESCRIPT_SDK -> List.of("node", installed("fixtures/node/sdk-server.mjs"));
            case TYPESCRIPT_SDK_1_ASKING -> List.of("node", installed("fixtures/node/sdk1-asking-server.mjs"));
            case TYPESCRIPT_SDK_ASKING -> List.of("node", installed("fixtures/node/sdk-asking-server.mjs"));
            case PYTHON_SDK_ASKING ->
                List.of(
                        installed("fixtures/python/target/env/bin/python"),
                        installed("fixtures/python/asking_server.py"));
            case JAVA_SDK_CLASSIC -> java("sdk", "dev.mcpconformance.fixtures.sdk.ClassicServer");
            case JAVA_SDK_MODERN -> java("sdk", "dev.mcpconformance.fixtures.sdk.ModernServer");
            case JAVA_SDK_1 -> java("sdk-1", "dev.mcpconformance.fixtures.sdk1.Sdk1Server");
            case PYTHON_SDK ->
                List.of(installed("fixtures/python/target/env/bin/python"), installed("fixtures/python/sdk_server.py"));
        };
    }

    /** What to pass with {@code --env}. Without it, server-memory keeps its file inside node_modules. */
    Map<String, String> environment() {
        return this == MEMORY
                ? Map.of(
                        "MEMORY_FILE_PATH",
                        checkout().resolve("acceptance/target/memory.jsonl").toString())
                : Map.of();
    }

    Optional<HttpLaunch> streamableHttp() {
        return switch (this) {
            case EVERYTHING -> Optional.of(everythingOnLoopback("streamableHttp", "/mcp"));
            case MEMORY, FILESYSTEM, JAVA_SDK_1 -> Optional.empty();
            case TYPESCRIPT_SDK,
                    JAVA_SDK_CLASSIC,
                    JAVA_SDK_MODERN,
                    PYTHON_SDK,
                    TYPESCRIPT_SDK_1_ASKING,
                    TYPESCRIPT_SDK_ASKING,
                    PYTHON_SDK_ASKING ->
                Optional.of(new HttpLaunch(
                        Stream.concat(stdioCommand().stream(), Stream.of("--http", "{port}"))
                                .toList(),
                        url("/mcp")));
        };
    }

    /** The HTTP+SSE transport of 2024-11-05. */
    Optional<HttpLaunch> httpWithSse() {
        return this == EVERYTHING ? Optional.of(everythingOnLoopback("sse", "/sse")) : Optional.empty();
    }

    @Override
    public String toString() {
        return displayName;
    }

    private static HttpLaunch everythingOnLoopback(String mode, String path) {
        String shim = installed("fixtures/node/loopback.cjs");
        return new HttpLaunch(
                List.of("node", "-r", shim, npmServer("server-everything"), mode, "--port", "{port}"), url(path));
    }

    private static String url(String path) {
        return "http://127.0.0.1:{port}" + path;
    }

    private static String npmServer(String name) {
        return installed("fixtures/node/node_modules/@modelcontextprotocol/" + name + "/dist/index.js");
    }

    private static List<String> java(String module, String mainClass) {
        String target = "fixtures/" + module + "/target/";
        try {
            String libraries = Files.readString(Path.of(installed(target + "classpath.txt")))
                    .strip();
            return List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    // A run starts many short-lived JVMs.
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    "-cp",
                    installed(target + "classes") + File.pathSeparator + libraries,
                    mainClass);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String installed(String relativePath) {
        Path path = checkout().resolve(relativePath);
        if (!Files.exists(path)) {
            throw new IllegalStateException(
                    path + " is missing. Run acceptance/install.sh, then mvn verify -Preal-servers.");
        }
        return path.toString();
    }

    private static Path checkout() {
        return Path.of(Objects.requireNonNull(System.getProperty("checkout"), "the system property checkout"));
    }
}
