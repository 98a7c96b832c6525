package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.Conformance;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.Variant;
import dev.mcpconformance.fixtures.reference.Variants;
import dev.mcpconformance.fixtures.reference.faults.http.StreamFaults;
import dev.mcpconformance.fixtures.reference.http.Headers;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.http.Response;
import dev.mcpconformance.internal.spec.TransportKind;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Correct servers whose tools elicit, sample, take rounds and run as tasks. */
@Execution(ExecutionMode.CONCURRENT)
class InteractiveServerTest {
    private static final ConformanceOptions LIGHT =
            ConformanceOptions.defaults().skip(InteractionProofs.UNRELATED);

    static Stream<String> oddServers() {
        return Variants.interactive().stream().map(Variant::name).filter(name -> !name.equals("interactive"));
    }

    @ParameterizedTest
    @CsvSource({
        "STDIO,2025-11-25",
        "STDIO,2026-07-28",
        "HTTP,2025-11-25",
        "HTTP,2026-07-28",
        "SSE,2025-11-25",
        "STDIO,2025-06-18"
    })
    void eachCheckOfInputAndOfTasksPasses(TransportKind transport, String revision) {
        RunResults run = Reference.run(transport, LIGHT.revisions(revision), "--variant", "interactive");

        assertThat(Reference.problems(run)).as("%s", run).isEmpty();
        assertThat(run.results())
                .filteredOn(result ->
                        Skips.OF_INTERACTIVE_TOOLS.matcher(result.check()).matches()
                                && result.verdict() == Verdict.SKIP)
                .extracting(CheckResult::check)
                .isSubsetOf(
                        "elicitation.required-error-code",
                        "elicitation.required-error-data",
                        "notification.list-changed",
                        "tasks.auth-isolation");
    }

    @Test
    void wholeRunHasNoWarning() {
        assertThat(Reference.problems(Reference.run(ConformanceOptions.defaults(), "--variant", "interactive")))
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("oddServers")
    void oddServerPasses(String variant) {
        String[] unrelated = Stream.of(InteractionProofs.UNRELATED)
                .filter(id -> !id.equals("tools.explore"))
                .toArray(String[]::new);

        assertThat(Reference.problems(
                        Reference.run(ConformanceOptions.defaults().skip(unrelated), "--variant", variant)))
                .isEmpty();
    }

    @Test
    void resumedStreamBringsTheReply() {
        RunResults run = Reference.run(
                TransportKind.HTTP,
                Reference.OPTIONS.revisions("2025-11-25").only("http.resume").tool("sleep", "{\"ms\":600}"));

        assertThat(Reference.result(run, "http.resume").verdict()).as("%s", run).isEqualTo(Verdict.PASS);
    }

    @Test
    void retryIsKeptForEachResume() {
        Duration retry = Duration.ofMillis(300);
        Queue<Long> resumes = new ConcurrentLinkedQueue<>();
        try (HttpServer http = Reference.listen(server -> {
            StreamFaults.poll(server, "retry: " + retry.toMillis() + "\n");
            server.exchanges().when(exchange -> exchange.headers().has(Headers.LAST_EVENT), (exchange, next) -> {
                resumes.add(System.nanoTime());
                if (resumes.size() < 3) {
                    exchange.send(Response.eventStream());
                    exchange.send(Response.END);
                } else {
                    next.accept(exchange);
                }
            });
        })) {
            RunResults run = Conformance.run(
                    ServerUnderTest.url(http.url()),
                    Reference.OPTIONS
                            .revisions("2025-11-25")
                            .only("tools.example")
                            .calls(Workshop.callsFile("{'tool':'echo'}")));
            assertThat(run.results()).noneMatch(result -> result.verdict() == Verdict.FAIL);
        }

        List<Long> times = List.copyOf(resumes);
        assertThat(times).hasSize(3);
        assertThat(List.of(times.get(1) - times.get(0), times.get(2) - times.get(1)))
                .allMatch(gap -> gap >= retry.toNanos());
    }
}
