package dev.mcpconformance.internal.junit;

import dev.mcpconformance.internal.report.ResultText;
import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import java.net.URI;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.DynamicTest;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** One dynamic test for each result. */
public final class DynamicTests {
    /** The run could not be made, which JUnit reports as an error. */
    private static final class RunError extends RuntimeException {
        private static final long serialVersionUID = 1L;

        RunError(String message) {
            super(message, null, false, false);
        }
    }

    private DynamicTests() {}

    /** Surefire shows a dynamic test's name only if it has a source, so each has the link to the specification. */
    public static List<DynamicTest> of(RunResult run, Consumer<Result> onWarning) {
        return run.results().stream()
                .map(result -> DynamicTest.dynamicTest(
                        SafeText.of(result.name()), URI.create(result.specLink()), () -> show(result, onWarning)))
                .toList();
    }

    private static void show(Result result, Consumer<Result> onWarning) {
        switch (result.verdict()) {
            case PASS -> {}
            case WARN -> {
                // The summary names the advice.
                if (!result.isAdvice()) {
                    onWarning.accept(result);
                }
            }
            case FAIL -> throw withoutTrace(new AssertionFailedError(ResultText.of(result)));
            case SKIP, KNOWN -> throw withoutTrace(new TestAbortedException(ResultText.message(result)));
            case ERROR -> throw new RunError(ResultText.of(result));
        }
    }

    /** The trace would show only JUnit, and bury the frames that matter. */
    private static <T extends Throwable> T withoutTrace(T thrown) {
        thrown.setStackTrace(new StackTraceElement[0]);
        return thrown;
    }
}
