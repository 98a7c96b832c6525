package dev.mcpconformance.internal.config;

import dev.mcpconformance.internal.transport.Target;
import java.util.List;
import java.util.stream.Stream;

/** How a client lists its servers. To add one, implement this and name it in {@link ConfigFile}. */
interface Dialect {
    /** The parts of a file that it reads, as paths such as {@code mcp/servers}. A step of {@code *} is any member. */
    List<String> parts();

    /** Empty if the file is another client's. */
    Stream<ListedServer> servers(Document file);

    Target target(Entry entry);
}
