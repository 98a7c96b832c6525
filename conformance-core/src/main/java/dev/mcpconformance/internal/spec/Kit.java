package dev.mcpconformance.internal.spec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The kit's own name and version. */
public final class Kit {
    public static final String NAME = "mcp-conformance";
    public static final String VERSION = resource("version.txt").strip();

    private Kit() {}

    static String resource(String name) {
        try (InputStream in = requireNonNull(Kit.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
