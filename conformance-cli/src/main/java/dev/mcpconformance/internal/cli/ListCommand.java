package dev.mcpconformance.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.fixtures.reference.Faults;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.run.Coverage;
import dev.mcpconformance.internal.spec.Requirement;
import dev.mcpconformance.internal.spec.Revision;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "list", description = "List the checks.")
final class ListCommand implements Runnable {
    @Spec
    private @Nullable CommandSpec spec;

    @Option(names = "--faults", description = "List the faults that 'demo' can show instead.")
    private boolean faults;

    @Option(
            names = "--requirements",
            description = "List the specification's requirements instead, each with its checks or why it has none.")
    private boolean requirements;

    @Override
    public void run() {
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        if (requirements) {
            Coverage.all().forEach(line -> print(line, out));
        } else if (faults) {
            Stream.concat(Faults.all().stream(), Faults.httpOnly().stream())
                    .forEach(fault -> out.printf("%-36s %s%n", fault.name(), fault.description()));
        } else {
            Catalogue.listed().stream()
                    .sorted(Comparator.comparing(CheckInfo::area))
                    .forEach(check -> out.printf("%-32s %-25s %s%n", check.id(), check.range(), check.title()));
        }
    }

    private static void print(Coverage line, PrintWriter out) {
        Requirement requirement = line.requirement();
        out.printf(
                "%-40s %-6s %-25s %s%n",
                requirement.key(),
                requirement.level(),
                Revision.range(requirement.revisions()),
                line.whyNotJudged().map(reason -> "not judged: " + reason).orElse(String.join(", ", line.checks())));
    }
}
