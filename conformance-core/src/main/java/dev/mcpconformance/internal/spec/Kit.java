package dev.mcpconformance.internal.spec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.stream.Stream;

/** The kit's own name and version. */
public final class Kit {
    public static final String NAME = "mcp-conformance";
    public static final String VERSION = resource("version.txt").strip();

    private Kit() {}

    /** The cells of each row of a table, without its comments and its heading. */
    static Stream<String[]> rows(String table) {
        return resource(table)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .skip(1)
                .map(row -> row.split("\t", -1));
    }

    private static String resource(String name) {
        try (InputStream in = requireNonNull(Kit.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
