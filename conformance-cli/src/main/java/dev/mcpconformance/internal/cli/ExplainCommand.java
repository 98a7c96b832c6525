package dev.mcpconformance.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.spec.Requirement;
import dev.mcpconformance.internal.spec.SpecLinks;
import java.io.PrintWriter;
import java.util.Collections;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "explain", description = "Say what a check does, and what the specification asks.")
final class ExplainCommand implements Runnable {
    @Spec
    private @Nullable CommandSpec spec;

    @Parameters(paramLabel = "CHECK", description = "A check's id, as 'list' shows it.")
    private String id = "";

    @Override
    public void run() {
        CheckInfo check = Catalogue.find(id)
                .orElseThrow(() -> new IllegalArgumentException(
                        "There is no check '" + id + "'. 'mcp-conformance list' shows their ids."));
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        out.println(check.id() + "  " + check.title());
        if (!check.detail().isEmpty()) {
            out.println("  " + check.detail());
        }
        out.println("  Revisions: " + check.range());
        out.println("  Transports: "
                + check.transports().stream().map(String::valueOf).collect(Collectors.joining(", ")));
        for (Requirement requirement : check.requirements()) {
            out.println();
            out.println("  " + requirement.level() + " " + requirement.key() + ": " + requirement.text());
            out.println("  " + SpecLinks.of(requirement.source(), Collections.max(requirement.revisions())));
        }
        if (check.requirements().isEmpty() && !check.source().isEmpty()) {
            out.println("  " + SpecLinks.of(check.source(), Collections.max(check.revisions())));
        }
    }
}
