package dev.mcpconformance.internal.run.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.proof.Reference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** An entry is stale, and is removed, only after a complete run that sent what would have shown its fault. */
@Execution(ExecutionMode.CONCURRENT)
class StaleEntriesTest {
    private static final ConformanceOptions OPTIONS = Reference.OPTIONS.revisions("2025-11-25");

    @TempDir
    Path folder;

    /** Whether the entry survives, which {@code --baseline} and {@code --write-baseline} must agree on. */
    private boolean keeps(String entry, ConformanceOptions options, String... server) throws IOException {
        Path old = Files.writeString(folder.resolve("old.txt"), "format 1\n# Why.\n" + entry + "\n");
        Path rewritten = Files.copy(old, folder.resolve("new.txt"), StandardCopyOption.REPLACE_EXISTING);

        RunResults run = Reference.run(options.baseline(old).writeBaseline(rewritten), server);

        boolean kept = Files.readString(rewritten).contains("# Why.\n" + entry);
        assertThat(run.results().stream().noneMatch(result -> result.check().equals("lifecycle.baseline")))
                .isEqualTo(kept);
        return kept;
    }

    @Test
    void ruleNeedsEveryCheckToHaveRun() throws IOException {
        String entry = "message.jsonrpc-version 2025-11-25 stdio";

        assertThat(keeps(entry, OPTIONS.skip("prompts.*", "id.*", "concurrency.*")))
                .isTrue();
        assertThat(keeps(entry, OPTIONS)).isFalse();
    }

    @Test
    void incompleteRunShowsNothingFixed() throws IOException {
        assertThat(keeps("id.zero 2025-11-25 stdio", OPTIONS.only("id.zero"), "--fault", "tools-list-errs"))
                .isTrue();
    }

    @Test
    void checkThatACrashKeptFromAPathShowsNothingFixed() throws IOException {
        assertThat(keeps("id.zero 2025-11-25 stdio", OPTIONS.only("id.zero"), "--fault", "tool-call-crash"))
                .isTrue();
    }

    @Test
    void checkThatMayNotCallTheSafeToolsShowsNothingFixed() throws IOException {
        assertThat(keeps("id.zero 2025-11-25 stdio", OPTIONS.only("id.zero").noAutoTools()))
                .isTrue();
        assertThat(keeps("id.zero 2025-11-25 stdio", OPTIONS.only("id.zero"), "--variant", "no-safe-tools"))
                .isFalse();
    }

    @Test
    void faultInAToolsResultNeedsThatToolToBeCalledOrGone() throws IOException {
        Path file = Files.writeString(folder.resolve("baseline.txt"), """
                content.kinds 2025-11-25 stdio "echo"
                content.kinds 2025-11-25 stdio "erase"
                content.kinds 2025-11-25 stdio "gone"
                tools.schema-object 2025-11-25 stdio "erase"
                """);

        Reference.run(OPTIONS.writeBaseline(file));

        assertThat(file).content().endsWith("format 1\n\ncontent.kinds 2025-11-25 stdio \"erase\"\n");
    }

    @Test
    void faultThatWasFoundWithANamedToolNeedsItAgain() throws IOException {
        Path file = folder.resolve("baseline.txt");
        ConformanceOptions options = OPTIONS.only("id.integer");
        Reference.run(options.tool("count").writeBaseline(file), "--fault", "tool-id-stringified");
        String entry = "id.integer 2025-11-25 stdio \"tools/call\"  # Found with --tool count";

        assertThat(file).content().contains(entry);
        assertThat(keeps(entry, options)).isTrue();
        assertThat(keeps(entry, options.tool("count"))).isFalse();
    }
}
