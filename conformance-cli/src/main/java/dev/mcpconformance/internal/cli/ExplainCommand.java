package dev.mcpconformance.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.diagnosis.ClientError;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.spec.Requirement;
import dev.mcpconformance.internal.spec.SpecLinks;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "explain",
        description = "Say what a check does, or which checks find the cause of a client's error.",
        footer = {
            "%nExamples:",
            "  mcp-conformance explain id.zero",
            "  mcp-conformance explain 'Received a response for an unknown message ID'"
        })
final class ExplainCommand implements Runnable {
    @Spec
    private @Nullable CommandSpec spec;

    @Parameters(
            paramLabel = "CHECK|TEXT",
            arity = "1..*",
            description = "A check's id, as 'list' shows it, or the error that a client reported.")
    private List<String> words = new ArrayList<>();

    @Override
    public void run() {
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        String text = String.join(" ", words).strip();
        Optional<CheckInfo> check = Catalogue.find(text);
        List<ClientError> errors = ClientError.in(text);
        if (check.isPresent()) {
            explain(check.get(), out);
        } else if (!errors.isEmpty()) {
            errors.forEach(error -> explain(error, out));
        } else if (text.matches("\\S+")) {
            throw new IllegalArgumentException(
                    "There is no check '" + text + "'. 'mcp-conformance list' shows their ids.");
        } else {
            throw new IllegalArgumentException(
                    "The kit does not know that error. 'mcp-conformance trace' records what the client and the server say, and 'audit' finds the cause.");
        }
    }

    private static void explain(ClientError error, PrintWriter out) {
        out.println(error.client() + ": " + error.text());
        out.println("  " + error.meaning());
        out.println();
        out.println("  Run the checks that find the cause:");
        out.println("    mcp-conformance run --only '" + error.checks() + "' -- COMMAND");
        out.println("  If they pass, record the real client and audit that:");
        out.println("    mcp-conformance trace --out calls.jsonl -- COMMAND");
        out.println("    mcp-conformance audit calls.jsonl");
    }

    private static void explain(CheckInfo check, PrintWriter out) {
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
