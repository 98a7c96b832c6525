package dev.mcpconformance.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.spec.Kit;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print a script that completes commands, flags and check ids in Bash and Zsh.",
        footer = {"%nExample:", "  source <(mcp-conformance completion)"})
final class CompletionCommand implements Runnable {
    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public void run() {
        CommandSpec self = requireNonNull(spec);
        self.commandLine()
                .getOut()
                .print(AutoComplete.bash(Kit.NAME, self.root().commandLine()));
    }
}
