package dev.mcpconformance.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@ExtendWith(Installation.Shared.class)
@Execution(ExecutionMode.SAME_THREAD)
class GitHubActionIT {
    private static final String PUBLISHED_AS = "OWNER/mcp-conformance@main";

    @TempDir
    Path folder;

    @Test
    void stepsBuildOnceAndLeaveTheJobsJavaToItsServer(Installation kit) throws Exception {
        Path step = kit.clonedKit().resolve("action/step.sh");
        Shell job = kit.project("node", folder)
                .with("RUNNER_TEMP", folder.resolve("runner temp"))
                .with("GITHUB_ACTIONS", true)
                .with("GITHUB_OUTPUT", folder.resolve("output"))
                .with("GITHUB_STEP_SUMMARY", folder.resolve("summary"))
                .with("JAVA_HOME", "/the/jobs/own/java")
                .with("JAVA_HOME_17_X64", System.getProperty("java.home"));

        job.run("\"$1\" describe; \"$1\" build", step).expect(0);

        assertThat(folder.resolve("output"))
                .content()
                .matches("folder=.+/runner temp/mcp-conformance\nkey=mcp-conformance-[\\d-]+\n");
        assertThat(job.run("\"$1\" build", step).expect(0).output())
                .as("the build with a cached jar")
                .isEmpty();

        Shell.Ran run = job.with(
                        "MCP_CONFORMANCE_OPTIONS",
                        "--revision 2025-11-25 \\\n  --only 'id.string-*'\n--junit-xml 'my report.xml'\n")
                .with("MCP_CONFORMANCE_COMMAND", "sh -c 'echo \"$JAVA_HOME\" >seen; exec node server.js'")
                .run("\"$1\" run", step)
                .expect(1);

        assertThat(run.output().lines()).anyMatch(line -> line.startsWith("::error title=id.string-of-digits"));
        assertThat(folder.resolve("summary"))
                .content(UTF_8)
                .contains("Results: 1 failed", "came back as the number 42");
        assertThat(TestReport.read(folder.resolve("my report.xml")).failed()).hasSize(1);
        assertThat(folder.resolve("seen")).hasContent("/the/jobs/own/java");
    }

    /** As a local action, its inputs are checked against action.yml too. */
    @Test
    void recipePassesActionlint() throws IOException {
        String recipe = Page.read("docs/ci.md").blocks("yaml").get(0);
        assertThat(recipe).contains(PUBLISHED_AS);
        Path workflow =
                Files.createDirectories(folder.resolve(".github/workflows")).resolve("mcp.yml");
        Files.copy(Checkout.ROOT.resolve("action.yml"), folder.resolve("action.yml"));
        Shell repository = Shell.in(folder).withOnPath(Checkout.TOOLS);

        Files.writeString(workflow, recipe.replace(PUBLISHED_AS, "./"));
        repository.run("git init -q; actionlint").expect(0);

        Files.writeString(workflow, recipe.replace(PUBLISHED_AS, "./").replace("command:", "comand:"));
        assertThat(repository.run("actionlint").expect(1).output()).contains("\"comand\" is not defined");
    }

    @Test
    void releaseWorkflowPassesActionlint() {
        Shell.in(Checkout.ROOT)
                .withOnPath(Checkout.TOOLS)
                .run("actionlint .github/workflows/release.yml")
                .expect(0);
    }
}
