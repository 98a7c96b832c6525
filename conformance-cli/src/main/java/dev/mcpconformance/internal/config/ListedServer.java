package dev.mcpconformance.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;

/**
 * A server as a file lists it. Only the chosen one is read further, so a fault in another entry does no harm.
 *
 * @param scope where in the file it stands, such as a project's path; empty in a file with one list
 */
record ListedServer(
        String name,
        String scope,
        Standing standing,
        JsonNode json,
        Dialect dialect,
        Expansion expansion,
        Workspace workspace) {
    /** Without {@code --server}, a server is chosen only if none has an earlier standing. */
    enum Standing {
        ACTIVE,
        /** It is switched off, or only the client can start it. */
        INACTIVE,
        /** It is another project's, or one of the current project has its name. */
        OUT_OF_SCOPE;

        /** Codex and Zed write {@code enabled}, and Windsurf writes {@code disabled}. */
        static Standing of(JsonNode entry) {
            return entry.path("enabled").asBoolean(true)
                            && !entry.path("disabled").asBoolean()
                    ? ACTIVE
                    : INACTIVE;
        }
    }

    /** Those in this {@linkplain Dialect#parts part} of a file that has no scopes. */
    static Stream<ListedServer> under(String part, Document file, Dialect dialect, Expansion expansion) {
        return file.json()
                .at("/" + part)
                .propertyStream()
                .map(server -> new ListedServer(
                        server.getKey(),
                        "",
                        Standing.of(server.getValue()),
                        server.getValue(),
                        dialect,
                        expansion,
                        file.workspace()));
    }

    ListedServer with(Standing other) {
        return new ListedServer(name, scope, other, json, dialect, expansion, workspace);
    }

    String fullName() {
        return scope.isEmpty() ? name : scope + ":" + name;
    }

    /** The shortest value of {@code --server} that is sure to choose it. */
    String label() {
        return standing == Standing.OUT_OF_SCOPE ? fullName() : name;
    }
}
