package dev.mcpconformance.internal.config;

import dev.mcpconformance.internal.transport.Target;
import java.util.List;
import java.util.stream.Stream;

/** The files of Claude Desktop, Cursor, VS Code and Windsurf, which differ too little to be told apart. */
final class CommonDialect implements Dialect {
    @Override
    public List<String> parts() {
        return List.of("mcpServers", "servers", "mcp/servers");
    }

    @Override
    public Stream<ListedServer> servers(Document file) {
        return parts().stream().flatMap(part -> ListedServer.under(part, file, this, Expansion.BRACES_OR_SERVER));
    }

    @Override
    public Target target(Entry entry) {
        boolean isWindsurfs = !entry.has("command") && !entry.has("url") && entry.has("serverUrl");
        return isWindsurfs ? entry.overHttp("serverUrl", "headers") : entry.processOrHttp();
    }
}
