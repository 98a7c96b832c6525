package dev.mcpconformance.junit;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.internal.api.Facades;
import dev.mcpconformance.internal.engine.Runner;
import dev.mcpconformance.internal.junit.BuildTool;
import dev.mcpconformance.internal.junit.DynamicTests;
import dev.mcpconformance.internal.report.ReportFormat;
import dev.mcpconformance.internal.report.ResultText;
import dev.mcpconformance.internal.report.TextReport;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.run.Reports;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.transport.Target;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Tests an MCP server, with one dynamic test for each check and revision.
 *
 * <pre>{@code
 * class WeatherServerTest extends McpConformanceTest {
 *     protected ServerUnderTest server() {
 *         return ServerUnderTest.command("java", "-jar", "target/weather.jar");
 *     }
 * }
 * }</pre>
 *
 * <p>Build tools hide skips and passing output, so the run also prints its summary, and writes its full report under
 * {@code target/mcp-conformance} ({@code build/mcp-conformance} with Gradle).
 *
 * <p>A test of your own can take a {@link McpConnection} as a parameter.
 */
@ExtendWith(OwnConnections.class)
public abstract class McpConformanceTest {
    protected McpConformanceTest() {}

    /** The server to test. Called after injection and {@code @BeforeEach} methods, so it can use what they set up. */
    protected abstract ServerUnderTest server();

    /** Override this to set what the flags of the command line set. */
    protected ConformanceOptions options() {
        return ConformanceOptions.defaults();
    }

    /** The whole run happens here. A test only shows its result, so neither a rerun nor parallel mode can change it. */
    @TestFactory
    protected final List<DynamicTest> conformance() {
        BuildTool buildTool = BuildTool.detect();
        Path fullReport = buildTool.reportFile(getClass());
        Settings.Builder builder = Facades.settings(options());
        builder.rerun(narrowing -> buildTool.rerun(getClass(), "conformance", narrowing));
        builder.report(ReportFormat.TEXT, fullReport);
        Settings settings = builder.build();

        RunResult run = Runner.run(target(), settings);
        System.out.print(TextReport.summary(run) + "Full report: " + fullReport + "\n");
        return DynamicTests.of(
                Reports.writeAndJudge(run, settings), warning -> System.out.println(ResultText.of(warning)));
    }

    final Target target() {
        return Facades.behind(requireNonNull(server(), "server() returned null"));
    }
}
