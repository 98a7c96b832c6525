package dev.mcpconformance.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectUniqueId;

import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.internal.api.Facades;
import dev.mcpconformance.internal.engine.Runner;
import dev.mcpconformance.internal.junit.DynamicTests;
import dev.mcpconformance.internal.report.TextReport;
import dev.mcpconformance.internal.result.RunResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.ResourceLockTarget;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.UriSource;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Event;
import org.junit.platform.testkit.engine.Events;

@Execution(ExecutionMode.CONCURRENT)
@ResourceLock(value = Resources.SYSTEM_PROPERTIES, mode = ResourceAccessMode.READ, target = ResourceLockTarget.CHILDREN)
class McpConformanceTestTest {
    static class Correct extends McpConformanceTest {
        @Override
        protected ServerUnderTest server() {
            return ServerUnderTest.streams(ReferenceServer.of()::serve);
        }
    }

    static class WithBanner extends McpConformanceTest {
        private String fault;

        @BeforeEach
        void chooseFault() {
            fault = "banner";
        }

        @Override
        protected ServerUnderTest server() {
            return ServerUnderTest.streams(ReferenceServer.of("--fault", fault)::serve);
        }

        @Override
        protected ConformanceOptions options() {
            return ConformanceOptions.defaults().revisions("2025-11-25").skip("notification.*", "concurrency.*");
        }
    }

    static class WithCalls extends Correct {
        @Override
        protected ConformanceOptions options() {
            return ConformanceOptions.defaults()
                    .revisions("2025-11-25")
                    .only("tools.example")
                    .calls(Path.of("../conformance-core/src/test/resources/calls/reference.jsonc"));
        }
    }

    static class Missing extends McpConformanceTest {
        @Override
        protected ServerUnderTest server() {
            return ServerUnderTest.command("no-such-program");
        }
    }

    static class OnAFullDisk extends Correct {
        @Override
        protected ConformanceOptions options() {
            return ConformanceOptions.defaults()
                    .revisions("2025-11-25")
                    .only("id.zero")
                    .json(Path.of("/dev/full"));
        }
    }

    @Test
    void eachEntryOfACallsFileIsANamedTest() {
        Events tests = run(selectClass(WithCalls.class), false);

        assertThat(names(tests.succeeded())).hasSize(7).contains("tools.example (no text) [2025-11-25, stdio]");
        assertThat(names(tests.aborted())).containsExactly("tools.example (erase) [2025-11-25, stdio]");
    }

    @Test
    void reportThatCannotBeWrittenIsOneMoreTest() {
        Events tests = run(selectClass(OnAFullDisk.class), false);

        assertThat(names(tests.succeeded())).containsExactly("id.zero [2025-11-25, stdio]");
        assertThat(tests.failed().list())
                .singleElement()
                .satisfies(test -> assertThat(thrown(test)).hasMessageContaining("Cannot write /dev/full"));
    }

    @Test
    void eachCheckIsAUniquelyNamedTestWithALink() {
        Events tests = run(selectClass(Correct.class), false);

        assertThat(tests.failed().list()).isEmpty();
        assertThat(tests.succeeded().count()).isGreaterThan(120);
        assertThat(tests.aborted().count()).isPositive();
        assertThat(names(tests.started()))
                .doesNotHaveDuplicates()
                .contains("id.zero [2025-11-25, stdio]", "id.zero [2026-07-28, stdio]");
        assertThat(tests.started().list())
                .allMatch(test -> test.getTestDescriptor().getSource().orElseThrow() instanceof UriSource);
        assertThat(Path.of("target/mcp-conformance", Correct.class.getName() + ".txt"))
                .content(UTF_8)
                .contains("id.zero", "Seed");
    }

    @Test
    void failedRuleFailsInParallelModeAndAgainWhenItIsRerunAlone() {
        Events failed = run(selectClass(WithBanner.class), true).failed();

        assertThat(names(failed)).containsExactly("stdio.stdout-clean (banner) [2025-11-25, stdio]");
        Event first = failed.list().get(0);
        assertThat(thrown(first))
                .isInstanceOf(AssertionError.class)
                .hasMessageStartingWith("FAIL stdio.stdout-clean")
                .hasMessageContaining("-Dmcp.conformance.only=stdio.stdout-clean");
        assertThat(names(run(selectUniqueId(first.getTestDescriptor().getUniqueId()), false)
                        .failed()))
                .isEqualTo(names(failed));
    }

    @Test
    void adviceIsNamedInTheSummaryAndNotPrintedInFull() throws Throwable {
        RunResult run = Runner.run(
                Facades.behind(ServerUnderTest.streams(ReferenceServer.of(
                        "--fault", "unknown-tool-is-error", "--fault", "structured-no-text")::serve)),
                Facades.settings(ConformanceOptions.defaults()
                                .revisions("2025-11-25")
                                .only("tools.unknown", "tools.structured-text-copy"))
                        .build());
        List<String> printed = new ArrayList<>();

        for (DynamicTest test :
                DynamicTests.of(run, warning -> printed.add(warning.check().id()))) {
            test.getExecutable().execute();
        }

        assertThat(printed).containsExactly("tools.structured-text-copy");
        assertThat(TextReport.summary(run).lines()).contains("Advice: tools.unknown");
    }

    @Test
    void serverThatCannotStartIsOneError() {
        assertThat(run(selectClass(Missing.class), false).finished().list())
                .singleElement()
                .satisfies(test -> assertThat(thrown(test))
                        .isNotInstanceOf(AssertionError.class)
                        .hasMessageContaining("Cannot start 'no-such-program'"));
    }

    @Test
    @ResourceLock(Resources.SYSTEM_PROPERTIES)
    void systemPropertyOverridesTheOptions() {
        System.setProperty("mcp.conformance.only", "id.zero");
        try {
            assertThat(names(run(selectClass(WithBanner.class), false).succeeded()))
                    .containsExactly("id.zero [2025-11-25, stdio]");
        } finally {
            System.clearProperty("mcp.conformance.only");
        }
    }

    private static Events run(DiscoverySelector selector, boolean parallel) {
        return EngineTestKit.engine("junit-jupiter")
                .selectors(selector)
                .configurationParameter("junit.jupiter.execution.parallel.enabled", String.valueOf(parallel))
                .configurationParameter("junit.jupiter.execution.parallel.mode.default", "concurrent")
                .execute()
                .testEvents();
    }

    private static List<String> names(Events tests) {
        return tests.map(test -> test.getTestDescriptor().getDisplayName()).toList();
    }

    private static Throwable thrown(Event finished) {
        return finished.getRequiredPayload(TestExecutionResult.class)
                .getThrowable()
                .orElseThrow();
    }
}
