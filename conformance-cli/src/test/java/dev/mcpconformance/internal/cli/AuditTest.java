package dev.mcpconformance.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.mcpconformance.internal.diagnosis.ClientError;
import dev.mcpconformance.internal.rules.ClientRules;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.run.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class AuditTest {
    private static final String ASKS = "{'jsonrpc':'2.0','id':7,'method':'roots/list'}";

    @TempDir
    Path folder;

    static Stream<Arguments> serversFaults() {
        return Stream.of(
                arguments(
                        "never answered",
                        "response.missing",
                        Script.empty()
                                .client(Script.INITIALIZE.replace("'capabilities':{}", "'capabilities':{'roots':{}}"))
                                .server(Script.INITIALIZED)
                                .client("{'jsonrpc':'2.0','method':'notifications/initialized'}")
                                .server(ASKS)
                                .call(1)
                                .call(2)
                                .reply(2)
                                .seconds(11)
                                .end()),
                arguments(
                        "never answered",
                        "response.missing",
                        Script.opened().call(1).seconds(11).end()),
                arguments(
                        "never answered",
                        "response.missing",
                        Script.opened().call(1).call(2).reply(2).seconds(11).end()),
                arguments(
                        "never answered",
                        "response.missing",
                        Script.opened()
                                .call(1)
                                .seconds(60)
                                .cancel(1)
                                .call(2)
                                .reply(2)
                                .end()),
                arguments(
                        "never answered",
                        "response.missing",
                        Script.opened().call(1).seconds(11).event("idle")),
                arguments(
                        "never answered",
                        "response.missing",
                        Script.opened().call(1).data("stderr", "boom\n").exit(3)),
                arguments(
                        "a nested object",
                        "elicitation.request",
                        Script.empty()
                                .client(Script.INITIALIZE.replace(
                                        "'capabilities':{}", "'capabilities':{'elicitation':{}}"))
                                .server(Script.INITIALIZED)
                                .client("{'jsonrpc':'2.0','method':'notifications/initialized'}")
                                .call(1)
                                .server(
                                        "{'jsonrpc':'2.0','id':0,'method':'elicitation/create','params':{'message':'Where?','requestedSchema':{'type':'object','properties':{'address':{'type':'object'}}}}}")
                                .client("{'jsonrpc':'2.0','id':0,'error':{'code':-32602,'message':'Invalid'}}")
                                .reply(1)
                                .end()),
                arguments(
                        "answered only when the client hung up",
                        "response.missing",
                        Script.opened().call(1).seconds(11).hangUp().reply(1).exit(0)),
                arguments(
                        "answered with another id",
                        "id.echo",
                        Script.opened().call(1).reply("'1'").end()),
                arguments(
                        "answered with another id",
                        "id.echo",
                        Script.opened().call(1).reply(977).end()),
                arguments(
                        "answered with another id",
                        "id.echo",
                        Script.opened()
                                .call(1)
                                .reply(null)
                                .seconds(60)
                                .cancel(1)
                                .end()),
                arguments(
                        "a stale one, the previous request's",
                        "id.echo",
                        Script.opened()
                                .call(1)
                                .reply(1)
                                .call(2)
                                .server("{'jsonrpc':'2.0','id':1,'result':{'content':[],'n':2}}")
                                .end()),
                arguments(
                        "duplicate reply",
                        "response.duplicate",
                        Script.opened().call(1).reply(1).reply(1).end()),
                arguments(
                        "duplicate reply",
                        "response.duplicate",
                        Script.opened().call(1).call(2).reply(1).reply(1).end()),
                arguments(
                        "a reply to a notification",
                        "notification.no-reply",
                        Script.opened()
                                .server("{'jsonrpc':'2.0','id':null,'error':{'code':-32601,'message':'?'}}")
                                .end()),
                arguments(
                        "a reply to a notification",
                        "notification.no-reply",
                        Script.opened()
                                .call(1)
                                .client("{'jsonrpc':'2.0','method':'notifications/x'}")
                                .server("{'jsonrpc':'2.0','id':null,'result':{}}")
                                .end()),
                arguments(
                        "a reply to nothing that was sent",
                        "response.unsolicited",
                        Script.opened()
                                .call(1)
                                .reply(1)
                                .call(2)
                                .reply(2)
                                .call(3)
                                .reply(3)
                                .reply(977)
                                .end()),
                arguments(
                        "No newline follows",
                        "stdio.one-line",
                        Script.opened()
                                .call(1)
                                .data("server", "{'jsonrpc':'2.0','id':1,'result':{'content':[]}}")
                                .seconds(11)
                                .event("idle")));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("serversFaults")
    void namesTheServersFault(String symptom, String rule, Script script) {
        Invocation audit = script.audit(folder);
        assertThat(audit.out())
                .contains(symptom, "FAIL " + rule + " ", ": 1 failed")
                .doesNotContain("WARN ");
        assertThat(audit.status()).isEqualTo(1);
    }

    static Stream<Arguments> noFaults() {
        return Stream.of(
                arguments(
                        "slow but matching (no fault)",
                        Script.opened().call(1).seconds(45).reply(1).end()),
                arguments(
                        "slow but matching (no fault)",
                        Script.opened()
                                .call(1)
                                .seconds(11)
                                .hangUp()
                                .seconds(2)
                                .reply(1)
                                .exit(0)),
                arguments(
                        "still open when the client hung up",
                        Script.opened().call(1).seconds(3).hangUp().seconds(30).exit(0)),
                arguments(
                        "still open when the client hung up",
                        Script.opened()
                                .call(1)
                                .event("hung-up", "how", "sent SIGTERM")
                                .exit(143)),
                arguments(
                        "still open when the client hung up",
                        Script.opened()
                                .call(1)
                                .call(2)
                                .seconds(8)
                                .reply(1)
                                .seconds(8)
                                .end()),
                arguments(
                        "still open when the client hung up",
                        Script.opened()
                                .call(1)
                                .seconds(8)
                                .server(
                                        "{'jsonrpc':'2.0','method':'notifications/progress','params':{'progressToken':1,'progress':1}}")
                                .seconds(8)
                                .end()),
                arguments(
                        "cancelled by the client",
                        Script.opened().call(1).cancel(1).seconds(60).end()),
                arguments(
                        "stale reply",
                        Script.opened().call(1).seconds(60).cancel(1).reply(1).end()),
                arguments(
                        "waiting for the client's answer to roots/list",
                        Script.empty()
                                .client(Script.INITIALIZE.replace("'capabilities':{}", "'capabilities':{'roots':{}}"))
                                .server(Script.INITIALIZED)
                                .client("{'jsonrpc':'2.0','method':'notifications/initialized'}")
                                .call(1)
                                .server(ASKS)
                                .seconds(60)
                                .end()),
                arguments(
                        "older era",
                        Script.empty()
                                .client("{'jsonrpc':'2.0','id':'d','method':'server/discover'}")
                                .seconds(1)
                                .open()
                                .seconds(60)
                                .end()),
                arguments(
                        "tools/call echo",
                        Script.opened()
                                .call(1)
                                .on(2)
                                .open()
                                .call(1)
                                .reply(1)
                                .on(1)
                                .reply(1)
                                .end()),
                arguments("breaks off", Script.opened().call(1).data("server", "{'jsonrpc':'2.0','id':1,")));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("noFaults")
    void blamesNobodyFor(String remark, Script script) {
        Invocation audit = script.audit(folder, "--strict");
        assertThat(audit.out()).contains(remark, ": 0 failed");
        assertThat(audit.status()).isZero();
    }

    static Stream<Arguments> clientsFaults() {
        String refusal = "{'jsonrpc':'2.0','id':null,'error':{'code':-32700,'message':'Parse error'}}";
        String ping = "{'jsonrpc':'2.0','id':1,'method':'ping'}";
        return Stream.of(
                arguments(
                        "id.client-reused",
                        "in one session",
                        Script.opened().call(1).reply(1).call(1).reply(1).end()),
                arguments(
                        "id.client-reused",
                        "while that request was open",
                        Script.opened().call(1).call(1).reply(1).reply(1).end()),
                arguments(
                        "id.client-reused",
                        "while that request was open",
                        Script.opened().call(1).call(1).reply(1).seconds(60).end()),
                arguments(
                        "id.client-invalid",
                        "is null",
                        Script.opened()
                                .call(null)
                                .server(refusal.replace("32700", "32600"))
                                .end()),
                arguments(
                        "id.client-echo",
                        "the string \"7\"",
                        Script.opened()
                                .server(ASKS.replace("roots/list", "ping"))
                                .client("{'jsonrpc':'2.0','id':'7','result':{}}")
                                .end()),
                arguments(
                        "message.client-valid",
                        "Content-Length",
                        Script.opened()
                                .data("client", "Content-Length: " + ping.length() + "\r\n\r\n" + ping)
                                .server(refusal)
                                .seconds(60)
                                .end()),
                arguments(
                        "message.client-valid",
                        "No newline",
                        Script.opened().data("client", ping).seconds(60).end()),
                arguments(
                        "message.client-valid",
                        "not one valid",
                        Script.opened()
                                .client("{'jsonrpc':'2.0',")
                                .server(refusal)
                                .end()));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("clientsFaults")
    void blamesTheClient(String rule, String cause, Script script) {
        Invocation audit = script.audit(folder);
        assertThat(audit.out())
                .contains("WARN " + rule, cause, "the client's fault, not the server's", "0 failed, 1 warning");
        assertThat(audit.status()).isZero();
    }

    @Test
    void everyClientRuleIsProved() {
        assertThat(ClientRules.ALL)
                .extracting(rule -> rule.info().id())
                .isSubsetOf(clientsFaults().map(row -> (String) row.get()[0]).toList());
    }

    @Test
    void showsCallsSideBySideAndLatencyByMethod() {
        assertThat(Script.opened()
                        .call(1)
                        .seconds(0.5)
                        .reply(1)
                        .call(2)
                        .seconds(0.099)
                        .reply(3)
                        .end()
                        .audit(folder)
                        .out())
                .containsPattern("tools/call echo +1 +1 +501 ms\n")
                .containsPattern("tools/call echo +2 +3 +100 ms +<- answered with another id")
                .containsPattern("tools/call echo +2 +100 ms +501 ms +501 ms")
                .contains("Server: scripted 1 (stdio, 2025-11-25)", "effect    @ai-sdk/mcp reports")
                .doesNotContain("--seed", "Seed");
    }

    @Test
    void theTimeoutDecidesWhatWasNeverAnswered() {
        Script script = Script.opened().call(1).seconds(3).end();
        assertThat(script.audit(folder).status()).isZero();
        assertThat(script.audit(folder, "--timeout", "2s").status()).isEqualTo(1);
    }

    @Test
    void aGapExcusesWhatMayBeInIt() {
        Invocation audit = Script.opened()
                .call(1)
                .data("server", "{'jsonrpc':'2.0','id':1,'res")
                .event("gap", "from", "server", "reason", "too large")
                .data("client", "{'jsonrpc':'2.0','id':2,'met")
                .event("gap", "from", "client", "reason", "too large")
                .call(3)
                .reply(2)
                .reply(3)
                .seconds(60)
                .end()
                .audit(folder);
        assertThat(audit.out()).contains("WARN lifecycle.recording", "too large", "0 failed, 1 warning");
    }

    @Test
    void aMessagePastTheLimitIsAnError() {
        Invocation audit = Script.opened()
                .call(1)
                .server("{'jsonrpc':'2.0','id':1,'result':{'x':'" + "x".repeat(2000) + "'}}")
                .call(2)
                .reply(2)
                .seconds(60)
                .end()
                .audit(folder, "--max-message", "1KiB");
        assertThat(audit.out()).contains("--max-message", "1 error, 0 failed");
        assertThat(audit.status()).isEqualTo(2);
    }

    @Test
    void aFaultAmidManyCallsIsStillFoundAndShown() {
        Script script = Script.opened().call(1).reply("'abc'");
        IntStream.range(10, 3000).forEach(id -> script.call(id).reply(id));
        assertThat(script.end().audit(folder, "--max-transcript", "256KiB").out())
                .contains("<- answered with another id", "FAIL id.echo", ": 1 failed", "--all shows every row");
        assertThat(script.audit(folder, "--all").out().lines()).hasSizeGreaterThan(2990);
    }

    @Test
    void unansweredCallsDoNotPileUp() {
        Script script = Script.opened();
        IntStream.range(1, 2000).forEach(id -> script.call(id).seconds(11));
        assertThat(script.end().audit(folder, "--max-transcript", "64KiB").out())
                .containsPattern("1999 +never answered")
                .contains("Results: 1 failed");
    }

    @Test
    void anEmptyRecordingIsAnError() {
        Invocation audit = Script.empty().client(Script.INITIALIZE).end().audit(folder);
        assertThat(audit.out()).contains("Nothing was judged");
        assertThat(audit.status()).isEqualTo(2);
    }

    @Test
    void writesTheReportsOfARun() throws IOException {
        Path json = folder.resolve("report.json");
        Path xml = folder.resolve("report.xml");
        Script.opened()
                .call(1)
                .reply(2)
                .end()
                .audit(folder, "--json", json.toString(), "--junit-xml", xml.toString(), "--only", "id.*");
        assertThat(Files.readString(json))
                .contains("\"check\": \"id.echo\"", "\"exitStatus\": 1")
                .doesNotContain("\"check\": \"response.");
        assertThat(Files.readString(xml)).contains("<failure");
    }

    @Test
    void noReportReplacesTheRecording() throws IOException {
        Script script = Script.opened().end();
        for (String option : List.of("--json", "--otlp")) {
            assertThat(script.audit(
                                    folder,
                                    option,
                                    folder.resolve("calls.jsonl").toString())
                            .err())
                    .contains("is the recording itself");
            assertThat(Files.readString(folder.resolve("calls.jsonl"))).isEqualTo(script.text());
        }
    }

    @Test
    void theServersTextStaysText() {
        assertThat(Script.opened()
                        .call(1)
                        .reply("'\\u001b[2J\u009b'")
                        .end()
                        .audit(folder)
                        .out())
                .contains("\\u009b")
                .doesNotContain("\u001b", "\u009b");
    }

    @Test
    void explainLeadsFromAClientsErrorToChecks() {
        assertThat(Invocation.of("explain", "Protocol error: Received a response for an unknown message ID: {\"id\":3}")
                        .out())
                .contains("@ai-sdk/mcp", "--only", "response.duplicate");
        assertThat(Invocation.of("explain", "MCP", "response", "for", "tools/list", "used", "mismatched", "id")
                        .out())
                .contains("claw-code");
        assertThat(Invocation.of("explain", "something else").status()).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource(ClientError.class)
    void eachClientErrorNamesChecksThatExist(ClientError error) {
        Selection selection = new Selection(List.of(error.checks()), List.of());
        assertThat(Catalogue.selectable()).anyMatch(selection::includes);
        assertThat(ClientError.in(error.text().toUpperCase(Locale.ROOT))).containsExactly(error);
    }
}
