package dev.mcpconformance.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.junit.DynamicTests;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.spec.Kit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** A run's dynamic tests on the JUnit Platform launcher, which starts on a thread of its own while the server is tested. */
final class PlatformRun implements AutoCloseable {
    /** JUnit makes the test class itself, on the thread that launches it. */
    private static final ThreadLocal<CompletableFuture<RunResult>> LAUNCHED = new ThreadLocal<>();

    /** The same tests that {@code McpConformanceTest} has. */
    static final class Tests {
        @TestFactory
        List<DynamicTest> conformance() {
            return DynamicTests.of(requireNonNull(LAUNCHED.get()).join(), printedWithTheReport -> {});
        }
    }

    private final CompletableFuture<RunResult> run = new CompletableFuture<>();
    private final CompletableFuture<TestExecutionSummary> tests =
            CompletableFuture.supplyAsync(this::launch, PlatformRun::inBackground);

    int exitStatusOf(RunResult result) {
        run.complete(result);
        TestExecutionSummary summary = tests.join();
        if (summary.getFailures().stream().anyMatch(failure -> !(failure.getException() instanceof AssertionError))) {
            return 2;
        }
        return summary.getFailures().isEmpty() ? 0 : 1;
    }

    /** Lets the launcher end if no result came. */
    @Override
    public void close() {
        run.cancel(false);
    }

    private TestExecutionSummary launch() {
        LAUNCHED.set(run);
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create(LauncherConfig.builder()
                        .enableLauncherSessionListenerAutoRegistration(false)
                        .enableLauncherDiscoveryListenerAutoRegistration(false)
                        .enablePostDiscoveryFilterAutoRegistration(false)
                        .enableTestExecutionListenerAutoRegistration(false)
                        .build())
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectClass(Tests.class))
                                .enableImplicitConfigurationParameters(false)
                                .build(),
                        listener);
        if (listener.getSummary().getTestsFoundCount() == 0) {
            throw new IllegalStateException("The launcher found no test");
        }
        return listener.getSummary();
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, Kit.NAME + "-launcher");
        thread.setDaemon(true);
        thread.start();
    }
}
