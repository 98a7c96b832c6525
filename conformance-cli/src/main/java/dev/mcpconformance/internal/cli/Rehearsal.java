package dev.mcpconformance.internal.cli;

import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Loads the classes of typical runs. The build archives them, and the launcher script starts from that archive. */
public final class Rehearsal {
    /** These checks load nothing that the other checks of ids do not. */
    private static final String ALIKE =
            "id.look-alikes,id.around-*,id.escapes,id.negative,id.non-ascii,id.astral,id.uuid";

    private Rehearsal() {}

    /** The argument is a folder for the reports. */
    public static void main(String[] args) throws IOException {
        // With faults, so that the code which words a failure or advice is loaded too.
        try (HttpServer server = ReferenceServer.of("--fault", "digits-coerced").listen()) {
            CompletableFuture<Void> overHttp = CompletableFuture.runAsync(
                    () -> rehearse("run", "--skip", ALIKE, "--url", server.url().toString()));
            rehearse(
                    "demo",
                    "--fault",
                    "unknown-tool-is-error",
                    "--fault",
                    "schema-draft-07",
                    "--skip",
                    ALIKE,
                    "--revision",
                    "2025-11-25",
                    "--json",
                    args[0] + "/rehearsal.json",
                    "--junit-xml",
                    args[0] + "/rehearsal.xml");
            overHttp.join();
        }
    }

    private static void rehearse(String... command) {
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        Main.execute(new Terminal(nowhere, nowhere, false, Map.of()), command);
    }
}
