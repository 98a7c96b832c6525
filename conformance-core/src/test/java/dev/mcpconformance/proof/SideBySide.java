package dev.mcpconformance.proof;

import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Runs a long list of cases side by side, and starts them in order. JUnit's own pool may start a slow one last, which then runs alone. */
final class SideBySide {
    private SideBySide() {}

    /** Each test waits for its case, so the factory needs only one thread. */
    static <T> Stream<DynamicTest> of(List<T> cases, int atOnce, Consumer<T> test) {
        ExecutorService threads = Executors.newFixedThreadPool(atOnce);
        List<DynamicTest> tests = cases.stream()
                .map(each -> {
                    Future<?> run = threads.submit(() -> test.accept(each));
                    return DynamicTest.dynamicTest(each.toString(), () -> {
                        try {
                            run.get(3, TimeUnit.MINUTES);
                        } catch (ExecutionException failed) {
                            throw failed.getCause();
                        }
                    });
                })
                .toList();
        threads.shutdown();
        return tests.stream();
    }
}
