package dev.mcpconformance.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.junit.DynamicTests;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.threads.Daemons;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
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
    private @Nullable CompletableFuture<TestExecutionSummary> tests;

    /** Starts the launcher, if it has not started. It waits for the result. */
    void start() {
        if (tests == null) {
            tests = CompletableFuture.supplyAsync(this::launch, work -> Daemons.start("launcher", work));
        }
    }

    /** The other work is done while the tests run. The status is 2 if it does not succeed. */
    int exitStatusOf(RunResult result, BooleanSupplier meanwhile) {
        run.complete(result);
        start();
        boolean succeeded = meanwhile.getAsBoolean();
        TestExecutionSummary summary = requireNonNull(tests).join();
        if (!succeeded
                || summary.getFailures().stream()
                        .anyMatch(failure -> !(failure.getException() instanceof AssertionError))) {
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
}
