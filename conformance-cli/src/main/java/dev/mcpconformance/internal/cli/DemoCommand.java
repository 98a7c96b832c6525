package dev.mcpconformance.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.fixtures.reference.Fault;
import dev.mcpconformance.fixtures.reference.Faults;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description = "Test the embedded reference server, which is correct unless it is given a fault.",
        modelTransformer = RunOptions.class,
        footer = {"%nExample:", "  mcp-conformance demo --fault digits-coerced"})
final class DemoCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Option(
            names = "--fault",
            paramLabel = "NAME",
            description = "A fault for the server to have. Repeatable. 'list --faults' shows them.")
    private List<String> faults = new ArrayList<>();

    @Override
    public Integer call() {
        List<String> arguments = new ArrayList<>();
        for (String name : faults) {
            if (Faults.all().stream().map(Fault::name).noneMatch(name::equals)) {
                throw new IllegalArgumentException(
                        "There is no fault named '" + name + "'. 'mcp-conformance list --faults' shows them.");
            }
            arguments.addAll(List.of("--fault", name));
        }
        CommandSpec self = requireNonNull(spec);
        Target server = CommandTarget.ofMainClass(ReferenceServer.class.getName(), arguments);
        return Launch.run(
                server, RunOptions.settings(self, List.of()), self.commandLine().getOut());
    }
}
