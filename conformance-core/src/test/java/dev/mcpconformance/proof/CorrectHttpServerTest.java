package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.mcpconformance.Conformance;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.Variant;
import dev.mcpconformance.fixtures.reference.Variants;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** No false alarms over HTTP. */
@Execution(ExecutionMode.CONCURRENT)
class CorrectHttpServerTest {
    /** Leaves out the hundreds of requests that would meet a variant in the same way each time. */
    private static final ConformanceOptions LIGHT =
            ConformanceOptions.defaults().skip(HttpProofs.BEYOND_THE_BASICS);

    static Stream<String> variants() {
        return Stream.concat(
                Variants.httpOnly().stream().map(Variant::name),
                Stream.of(
                        "no-tools",
                        "own-requests",
                        "chatty",
                        "reversed",
                        "sequential",
                        "long-tool",
                        "long-last-tool",
                        "strict-lifecycle"));
    }

    @ParameterizedTest
    @CsvSource({
        "HTTP,2024-11-05",
        "HTTP,2025-03-26",
        "HTTP,2025-06-18",
        "HTTP,2025-11-25",
        "HTTP,2026-07-28",
        "SSE,2024-11-05",
        "SSE,2025-11-25"
    })
    void serverOfOneRevisionIsFoundAndPassesAndNoSessionIsLeft(TransportKind transport, String revision) {
        try (HttpServer http = Reference.listen("--revision", revision)) {
            RunResults run = Conformance.run(
                    ServerUnderTest.url(transport == TransportKind.SSE ? http.sseUrl() : http.url()),
                    ConformanceOptions.defaults());

            assertThat(Reference.problems(run)).allMatch(Reference::isAboutOlderClients);
            assertThat(run.results())
                    .filteredOn(result -> result.verdict() == Verdict.PASS)
                    .allMatch(result -> result.revision().equals(revision)
                            && result.transport().equals(transport.toString()));
            Skips.assertOfRevision(run, Revision.of(revision).orElseThrow(), transport);
            await().until(() -> http.openSessions() == 0);
        }
    }

    @ParameterizedTest
    @MethodSource("variants")
    void oddServerPasses(String variant) {
        RunResults run = Reference.run(TransportKind.HTTP, LIGHT, "--variant", variant);

        assertThat(Reference.problems(run)).isEmpty();
        assertThat(Reference.result(run, "concurrency.clients").verdict()).isEqualTo(Verdict.PASS);
    }

    @Test
    void noPrimingEventIsAskedOfAnOlderRevision() {
        RunResults run = Reference.run(TransportKind.HTTP, LIGHT.revisions("2025-03-26"), "--variant", "sse-replies");

        assertThat(Reference.problems(run)).isEmpty();
        assertThat(Reference.result(run, "http.sse-terminated").verdict()).isEqualTo(Verdict.PASS);
    }

    @Test
    void everyCheckThatIsNotAboutStdioRunsOverHttp() {
        assertThat(Catalogue.selectable())
                .filteredOn(check -> !check.transports().contains(TransportKind.HTTP))
                .extracting(CheckInfo::id)
                .allMatch(
                        id -> id.startsWith("stdio.") || id.startsWith("sse.") || id.equals("concurrency.many-writes"));
    }
}
