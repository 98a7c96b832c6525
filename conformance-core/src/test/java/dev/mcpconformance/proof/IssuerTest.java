package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.Conformance;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.TokenIssuer;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.http.Response;
import dev.mcpconformance.fixtures.reference.http.TokenGate;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No false alarms when the kit is the issuer. */
@Execution(ExecutionMode.CONCURRENT)
class IssuerTest {
    private static final ConformanceOptions AUTH = Reference.OPTIONS.only("auth.*", "tasks.auth-isolation");

    private static List<String> passed(RunResults run) {
        return run.results().stream()
                .filter(result -> result.verdict() == Verdict.PASS)
                .map(CheckResult::check)
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "HTTP,jwt,'2025-06-18,2026-07-28'",
        "SSE,jwt,2025-06-18",
        "HTTP,jwt-plain-type,2025-11-25",
        "HTTP,jwt-no-get-or-delete,2025-11-25",
        "HTTP,jwt-only-for-calls,2025-11-25"
    })
    void serverThatVerifiesEachTokenPasses(TransportKind transport, String variant, String revisions) {
        RunResults run = Reference.runAsIssuer(transport, AUTH.revisions(revisions), http -> {}, "--variant", variant);

        assertThat(Reference.problems(run)).isEmpty();
        assertThat(passed(run))
                .contains(
                        "auth.missing-token-401",
                        "auth.expired",
                        "auth.not-before",
                        "auth.audience",
                        "auth.issuer",
                        "auth.signature",
                        "auth.query-token",
                        "auth.insufficient-scope",
                        "auth.session-user",
                        "auth.resource-metadata");
    }

    @Test
    void otherChecksRunWithAGoodTokenAndNoSessionIsLeft() {
        try (TokenIssuer issuer = TokenIssuer.start();
                HttpServer http =
                        Reference.listen("--variant", "jwt", "--variant", "interactive", "--issuer", issuer.url())) {
            RunResults run = Conformance.run(
                    ServerUnderTest.url(http.url()).trusting(issuer),
                    Reference.OPTIONS
                            .revisions("2025-11-25")
                            .only("auth.*", "tasks.auth-isolation", "session.*", "http.origin", "http.get-*"));

            assertThat(Reference.problems(run)).isEmpty();
            assertThat(passed(run)).contains("tasks.auth-isolation", "session.ended-404", "http.get-stream");
            await().until(() -> http.openSessions() == 0);
        }
    }

    @Test
    void serverThatTrustsAnotherIssuerIsOneError() {
        try (TokenIssuer trusted = TokenIssuer.start();
                TokenIssuer other = TokenIssuer.start();
                HttpServer http = Reference.listen("--variant", "jwt", "--issuer", trusted.url())) {
            RunResults run = Conformance.run(ServerUnderTest.url(http.url()).trusting(other), AUTH);

            assertThat(Reference.summary(run)).containsExactly("error lifecycle.start");
            assertThat(Reference.result(run, "lifecycle.start").message())
                    .contains("trusts the issuer " + other.url(), "the audience " + http.url());
        }
    }

    @Test
    void wrongResourceInTheMetadataFailsAndDoesNotEndTheRun() {
        RunResults run = Reference.runAsIssuer(
                TransportKind.HTTP,
                AUTH.revisions("2025-11-25").only("auth.resource-metadata", "auth.expired"),
                http -> http.responses(
                        exchange -> exchange.path().equals(TokenGate.METADATA),
                        response -> response.withBody(response.body().replace("/mcp", "/other"))),
                "--variant",
                "jwt");

        assertThat(Reference.summary(run)).containsExactly("fail auth.resource-metadata");
        assertThat(passed(run)).containsExactly("auth.expired");
    }

    @Test
    void callThatNeedsAnotherScopeIsNotBlamedOnAGateway() {
        RunResults run = Reference.runAsIssuer(
                TransportKind.HTTP,
                Reference.OPTIONS.revisions("2025-11-25").only("tools.call"),
                http -> http.answer(
                        exchange -> exchange.call().callsTool("echo"),
                        Response.empty(403)
                                .withHeader(
                                        TokenGate.CHALLENGE,
                                        "Bearer error=\"insufficient_scope\", scope=\"echo:call\"")),
                "--variant",
                "jwt");

        assertThat(run.passed()).as("%s", run).isTrue();
        assertThat(Reference.problems(run))
                .isNotEmpty()
                .allMatch(warning -> warning.message().contains("--scope echo:call"));
    }
}
