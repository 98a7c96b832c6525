package dev.mcpconformance.proof;

import dev.mcpconformance.Conformance;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.fixtures.reference.Fault;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.json.JsonWriter;
import dev.mcpconformance.fixtures.reference.server.Call;
import dev.mcpconformance.fixtures.reference.server.Connection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** The reference server with tools of a test's own, and a log of each call that reaches it. */
final class Workshop {
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final Consumer<Connection> decorator;

    Workshop(Consumer<Connection> tools) {
        this.decorator = server -> {
            server.incoming().before(Call::isToolCall, calls::add);
            tools.accept(server);
        };
    }

    /** The entries are typed with ' for ". */
    static Path callsFile(String... entries) {
        try {
            String text = "{'format':1,'calls':[\n" + String.join(",\n", entries) + "]}";
            return Files.writeString(Reference.scratchFile(), text.replace('\'', '"'));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    RunResults run(ConformanceOptions options) {
        return Conformance.run(ServerUnderTest.streams(server()::serve), options);
    }

    RunResults runOverHttp(ConformanceOptions options, Consumer<HttpServer> change) throws IOException {
        try (HttpServer http = server().listen(change)) {
            return Conformance.run(ServerUnderTest.url(http.url()), options);
        }
    }

    private ReferenceServer server() {
        return ReferenceServer.of().with(Fault.of("workshop", "It has the tools of a test.", decorator));
    }

    /** The arguments of each call of this tool, as they arrived. */
    List<String> callsOf(String tool) {
        return calls.stream()
                .filter(call -> call.callsTool(tool))
                .map(call ->
                        JsonWriter.COMPACT.write(call.params().get("arguments")).replace('"', '\''))
                .toList();
    }
}
