package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.mcpconformance.CheckResult;
import dev.mcpconformance.Conformance;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.http.Exchange;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.http.Response;
import dev.mcpconformance.internal.spec.TransportKind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a run says of how far it got, and what it takes care not to do on the way. */
@Execution(ExecutionMode.CONCURRENT)
class EarnedPassTest {
    private static final ConformanceOptions OPTIONS = Reference.OPTIONS.revisions("2025-11-25");

    @TempDir
    Path folder;

    /** The JSON report's results, by check. */
    private Map<String, JsonNode> report(ConformanceOptions options, String... arguments) throws IOException {
        Path json = folder.resolve("report.json");
        Reference.run(options.json(json), arguments);
        return new ObjectMapper()
                .readTree(json.toFile())
                .path("results")
                .valueStream()
                .collect(Collectors.toMap(result -> result.path("check").asText(), result -> result));
    }

    @ParameterizedTest
    @CsvSource({
        "--variant, no-tools, tools.call, not-applicable",
        "--variant, no-safe-tools, tools.call, not-allowed",
        "--variant, no-safe-tools, tools.structured-conforms, not-allowed",
        "--fault, tools-list-errs, tools.call, blocked",
        "--fault, tools-list-errs, tools.definition, blocked",
        "--fault, tool-result-no-content, tools.call-result, same-fault"
    })
    void skipHasItsReason(String kind, String name, String check, String reason) throws IOException {
        Map<String, JsonNode> results = report(OPTIONS.only("tools.*"), kind, name);

        assertThat(results.get(check).path("reason").asText()).isEqualTo(reason);
        assertThat(results.values())
                .allMatch(result ->
                        result.has("reason") == result.path("verdict").asText().equals("skip"));
    }

    @ParameterizedTest
    @CsvSource({
        "id-length-capped, id.long-string, true",
        "meta-key-with-slashes, meta.shape, true",
        "wrong-jsonrpc-served, error.wrong-jsonrpc, true",
        "null-crash, error.not-a-message, false"
    })
    void warningSaysWhetherItIsAdvice(String fault, String check, boolean advice) throws IOException {
        String[] others = ReplyProofs.allChecksBut(check.equals("meta.shape") ? "tools.list" : check);

        assertThat(report(OPTIONS.skip(others), "--fault", fault).get(check).path("advice"))
                .isEqualTo(BooleanNode.valueOf(advice));
    }

    @Test
    void listWithOneCursorIsFollowedToItsEnd() {
        assertThat(Reference.run(OPTIONS.only("pagination.ends"), "--fault", "one-cursor")
                        .results())
                .extracting(CheckResult::check, CheckResult::verdict)
                .containsExactly(tuple("pagination.ends", Verdict.PASS));
    }

    @Test
    void failureElsewhereDoesNotExcuseARunThatWasCutShort() {
        RunResults run = Reference.run(
                OPTIONS.only("error.unknown-method", "tools.call"),
                "--fault",
                "unknown-method-crash",
                "--fault",
                "tools-list-errs");

        assertThat(Reference.problems(run))
                .extracting(CheckResult::check)
                .containsExactly("error.unknown-method", "lifecycle.incomplete");
    }

    @Test
    void runGoesOnAfterAGatewaysHiccup() {
        AtomicInteger requests = new AtomicInteger();
        Consumer<HttpServer> hiccup = http -> http.answer(
                exchange -> exchange.call().isRequest() && Set.of(2, 3, 4).contains(requests.incrementAndGet()),
                Response.empty(503));

        try (HttpServer http = Reference.listen(hiccup)) {
            RunResults run = Conformance.run(ServerUnderTest.url(http.url()), OPTIONS.only("tools.call", "id.zero"));

            assertThat(run.results()).as("%s", run).hasSize(2).allMatch(result -> result.verdict() == Verdict.PASS);
        }
    }

    @Test
    void transportDoesNotSendAgainACallWhoseConnectionBroke() {
        List<Exchange> calls = new CopyOnWriteArrayList<>();
        Consumer<HttpServer> witness =
                http -> http.exchanges().before(exchange -> exchange.call().callsTool("count"), calls::add);

        try (HttpServer http = Reference.listen(witness, "--fault", "call-dropped")) {
            // The slow calls before it give the kit the time to start reusing connections.
            RunResults run = Conformance.run(
                    ServerUnderTest.url(http.url()),
                    OPTIONS.only("tools.call")
                            .maxConfirmations(0)
                            .noAutoTools()
                            .tool("sleep", "{\"ms\":300}")
                            .tool("echo")
                            .tool("count"));

            assertThat(run.passed()).isFalse();
            assertThat(calls).hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"idle-limit-0ms", "idle-limit-20ms"})
    void connectionsThatCloseWhenIdleCostNoRequestEvenInBursts(String variant) {
        RunResults run = Reference.run(
                TransportKind.HTTP,
                OPTIONS.only("concurrency.*", "id.random").skip("concurrency.answers", "concurrency.unanswered"),
                "--variant",
                variant);

        assertThat(run.results()).as("%s", run).allMatch(result -> result.verdict() == Verdict.PASS);
    }

    @Test
    void namedToolThatAnswersTooLateFails() {
        RunResults run = Reference.run(OPTIONS.timeout(Duration.ofSeconds(1))
                .silenceWindow(Duration.ofSeconds(3))
                .only("notification.request-method")
                .noAutoTools()
                .tool("sleep", "{\"ms\":2000}"));

        assertThat(Reference.problems(run))
                .singleElement()
                .extracting(CheckResult::message)
                .asString()
                .startsWith("FAIL tools.named (sleep)")
                .doesNotContain("MUST");
    }

    @Test
    void callThatNeverStopsAskingHasNotSucceeded() {
        RunResults run = Reference.run(
                Reference.OPTIONS.revisions("2026-07-28").only("tools.call"), "--fault", "answers-never-read");

        assertThat(run.toString()).containsPattern("confirm +\\d+ +0 +It never stopped asking for input");
    }

    @Test
    void summaryQuotesToolsThatRefuse() {
        RunResults run = Reference.run(OPTIONS.only("tools.call", "tools.list"), "--variant", "failing-tools");

        assertThat(Reference.problems(run)).isEmpty();
        assertThat(run.toString()).containsPattern("echo +\\d+ +0 +It answered \"The backend is unavailable\"");
    }

    @Test
    void tableSaysThatAnUnaskedCallWasCancelled() {
        RunResults run = Reference.run(
                OPTIONS.only("tools.call", "tools.list").timeout(Duration.ofSeconds(1)),
                "--fault",
                "tools-always-hang");

        assertThat(run.toString()).containsPattern("echo +\\d+ +0 +It was cancelled after a second");
    }

    @Test
    void destructiveHintOfAReadOnlyToolIsIgnored() {
        RunResults run = Reference.run(OPTIONS.only("tools.call"), "--variant", "default-destructive-hint");

        assertThat(run.toString()).contains("5 of 6 tools called");
    }

    @Test
    void mustThatOnlyWarnsCountsAsBroken() {
        RunResults run = Reference.run(
                OPTIONS.only("error.not-json", "resources.validate-uri", "id.beyond-2-53"),
                "--fault",
                "parse-error-code",
                "--fault",
                "uri-unchecked",
                "--fault",
                "id-double");

        assertThat(run.passed()).isTrue();
        assertThat(run.toString()).contains("2 broken (2 only with a warning)");
    }
}
