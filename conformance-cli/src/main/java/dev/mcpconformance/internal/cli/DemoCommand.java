package dev.mcpconformance.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.fixtures.reference.Fault;
import dev.mcpconformance.fixtures.reference.Faults;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.http.LegacySse;
import dev.mcpconformance.fixtures.reference.http.TokenGate;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.transport.http.HttpTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description = "Test the embedded reference server, which is correct unless it is given a fault.",
        modelTransformer = RunOptions.class,
        footer = {
            "%nExamples:",
            "  mcp-conformance demo --fault digits-coerced",
            "  mcp-conformance demo --transport http --fault proxy-crosses-clients"
        })
final class DemoCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Option(
            names = "--fault",
            paramLabel = "NAME",
            description = "A fault for the server to have. Repeatable. 'list --faults' shows them.")
    private List<String> faults = new ArrayList<>();

    @Option(
            names = "--transport",
            paramLabel = "NAME",
            description = "stdio, http or sse. Default: stdio, or the one that a fault needs.")
    private @Nullable String transport;

    @Override
    public Integer call() {
        CommandSpec self = requireNonNull(spec);
        return Launch.run(
                server(faults.stream().map(DemoCommand::fault).toList()), RunOptions.settings(self, List.of()), self);
    }

    private static Fault fault(String name) {
        return Stream.concat(Faults.all().stream(), Faults.httpOnly().stream())
                .filter(fault -> fault.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "There is no fault named '" + name + "'. 'mcp-conformance list --faults' shows them."));
    }

    private Target server(List<Fault> chosen) {
        TransportKind kind = transport(chosen);
        List<String> arguments = new ArrayList<>();
        for (Fault fault : chosen) {
            if (kind == TransportKind.STDIO ? !fault.appliesOverStdio() : !fault.appliesOverHttp()) {
                throw new IllegalArgumentException("The fault " + fault + " does not show over " + kind + ".");
            }
            arguments.addAll(List.of("--fault", fault.name()));
        }
        if (kind == TransportKind.STDIO) {
            return CommandTarget.ofMainClass(ReferenceServer.class.getName(), arguments);
        }
        arguments.addAll(List.of("--http", "{port}"));
        if (chosen.stream().anyMatch(Faults::needsIssuer)) {
            arguments.addAll(List.of("--issuer", "{issuer}"));
        }
        HttpTarget target = HttpTarget.of(
                        "http://127.0.0.1:{port}" + (kind == TransportKind.SSE ? LegacySse.STREAM : HttpServer.PATH))
                .startedBy(CommandTarget.ofMainClass(ReferenceServer.class.getName(), arguments));
        return chosen.stream().anyMatch(Faults::needsToken)
                ? target.withHeader("Authorization", "Bearer " + TokenGate.TOKEN)
                : target;
    }

    private TransportKind transport(List<Fault> chosen) {
        if (transport != null) {
            return Stream.of(TransportKind.values())
                    .filter(kind -> kind.toString().equalsIgnoreCase(transport))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("--transport takes stdio, http or sse."));
        }
        if (chosen.stream().anyMatch(Faults::needsLegacySse)) {
            return TransportKind.SSE;
        }
        return chosen.stream().allMatch(Fault::appliesOverStdio) ? TransportKind.STDIO : TransportKind.HTTP;
    }
}
