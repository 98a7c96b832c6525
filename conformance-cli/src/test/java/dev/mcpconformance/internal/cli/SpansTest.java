package dev.mcpconformance.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dev.mcpconformance.internal.wire.Json;
import io.opentelemetry.proto.collector.trace.v1.ExportTracePartialSuccess;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceResponse;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpansTest {
    private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
    private static final String PARENT = "00f067aa0ba902b7";
    private static final String HEADERS = "OTEL_EXPORTER_OTLP_HEADERS";

    @TempDir
    Path folder;

    private final List<Span> spans = new CopyOnWriteArrayList<>();
    private final List<Headers> requests = new CopyOnWriteArrayList<>();

    /** What the receiver answers next. Once these are used up, it takes everything. */
    private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();

    private HttpServer receiver;
    private String endpoint;

    private record Answer(int status, ByteString body) {
        static Answer partialSuccess(int rejected, String message) {
            return new Answer(
                    200,
                    ExportTraceServiceResponse.newBuilder()
                            .setPartialSuccess(ExportTracePartialSuccess.newBuilder()
                                    .setRejectedSpans(rejected)
                                    .setErrorMessage(message))
                            .build()
                            .toByteString());
        }
    }

    @BeforeEach
    void listen() throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/v1/traces", exchange -> {
            ExportTraceServiceRequest.parseFrom(exchange.getRequestBody())
                    .getResourceSpansList()
                    .forEach(resource ->
                            resource.getScopeSpansList().forEach(scope -> spans.addAll(scope.getSpansList())));
            requests.add(exchange.getRequestHeaders());
            Answer answer = Objects.requireNonNullElse(answers.poll(), new Answer(200, ByteString.EMPTY));
            exchange.getResponseHeaders().add("Retry-After", "0");
            exchange.sendResponseHeaders(
                    answer.status(),
                    answer.body().isEmpty() ? -1 : answer.body().size());
            answer.body().writeTo(exchange.getResponseBody());
            exchange.close();
        });
        receiver.start();
        endpoint = "http://127.0.0.1:" + receiver.getAddress().getPort();
    }

    @AfterEach
    void stop() {
        receiver.stop(0);
    }

    private static Map<String, String> attributes(Span span) {
        return span.getAttributesList().stream()
                .collect(Collectors.toMap(
                        pair -> pair.getKey(), pair -> pair.getValue().getStringValue()));
    }

    @Test
    void aSpanFollowsTheConventionsAndContinuesTheTrace() {
        Invocation audit = Script.opened()
                .client(
                        "{'jsonrpc':'2.0','id':'a','method':'tools/call','params':{'name':'echo','_meta':{'traceparent':'00-"
                                + TRACE + "-" + PARENT + "-00','tracestate':'k=v'}}}")
                .seconds(0.25)
                .reply("'a'")
                .end()
                .audit(folder, "--otlp-endpoint", endpoint);
        assertThat(audit.status()).as(audit.err()).isZero();
        assertThat(spans)
                .extracting(Span::getName)
                .containsExactly("initialize", "notifications/initialized", "tools/call echo");
        Span call = spans.get(2);
        assertThat(HexFormat.of().formatHex(call.getTraceId().toByteArray())).isEqualTo(TRACE);
        assertThat(HexFormat.of().formatHex(call.getParentSpanId().toByteArray()))
                .isEqualTo(PARENT);
        assertThat(call.getTraceState()).isEqualTo("k=v");
        assertThat(call.getKind()).isEqualTo(Span.SpanKind.SPAN_KIND_CLIENT);
        assertThat(Instant.EPOCH.plusNanos(call.getStartTimeUnixNano())).isEqualTo("2026-01-02T03:04:05.004Z");
        assertThat(call.getEndTimeUnixNano() - call.getStartTimeUnixNano()).isEqualTo(251_000_000);
        assertThat(attributes(call))
                .isEqualTo(Map.of(
                        "mcp.method.name",
                        "tools/call",
                        "jsonrpc.request.id",
                        "a",
                        "gen_ai.tool.name",
                        "echo",
                        "gen_ai.operation.name",
                        "execute_tool",
                        "mcp.protocol.version",
                        "2025-11-25",
                        "network.transport",
                        "pipe"));
    }

    @Test
    void errorsAndFaultsAreMarked() {
        Script.opened()
                .call(1)
                .server("{'jsonrpc':'2.0','id':1,'error':{'code':-32602,'message':'No such tool'}}")
                .call(2)
                .server("{'jsonrpc':'2.0','id':2,'result':{'content':[],'isError':true}}")
                .call(3)
                .reply("'3'")
                .call(4)
                .seconds(11)
                .end()
                .audit(folder, "--otlp-endpoint", endpoint);
        assertThat(spans.subList(2, 6))
                .allMatch(span -> span.getStatus().getCode() == Status.StatusCode.STATUS_CODE_ERROR)
                .extracting(span -> attributes(span).get("error.type"))
                .containsExactly("-32602", "tool_error", "another_id", "never_answered");
        assertThat(spans.get(2).getStatus().getMessage()).isEqualTo("No such tool");
    }

    @Test
    void noSpanOfALongRecordingIsDropped() throws IOException {
        Script script = Script.opened();
        IntStream.rangeClosed(1, 3000).forEach(id -> script.call(id).reply(id));
        Path file = folder.resolve("spans.jsonl");
        script.end().audit(folder, "--otlp-endpoint", endpoint + "/v1/traces", "--otlp", file.toString());
        assertThat(spans).hasSize(3002);
        assertThat(Files.readAllLines(file).stream()
                        .mapToInt(line -> Json.object(line)
                                .at("/resourceSpans/0/scopeSpans/0/spans")
                                .size())
                        .sum())
                .isEqualTo(3002);
    }

    @Test
    void aReceiverThatRefusesIsAnError() {
        Invocation audit = Script.opened().end().audit(folder, "--otlp-endpoint", endpoint + "/elsewhere");
        assertThat(audit.err()).contains("Cannot export the spans", "404");
        assertThat(audit.out()).contains("Passed");
        assertThat(audit.status()).isEqualTo(2);
    }

    @Test
    void rejectedSpansAreCountedOverAllBatches() {
        answers.add(Answer.partialSuccess(200, "too old\n\u001b[2J"));
        answers.add(Answer.partialSuccess(3, "over quota"));
        Script script = Script.opened();
        IntStream.rangeClosed(1, 600).forEach(id -> script.call(id).reply(id));

        Invocation audit = script.end().audit(folder, "--otlp-endpoint", endpoint);

        assertThat(audit.err())
                .contains("it rejected 203 of 602 spans", "too old", "\"over quota\"")
                .doesNotContain("\u001b")
                .hasLineCount(1);
        assertThat(audit.status()).isEqualTo(2);
        assertThat(spans).as("none is sent twice").hasSize(602);
    }

    @Test
    void aRejectionInJsonCountsToo() {
        answers.add(new Answer(200, ByteString.copyFromUtf8("{\"partialSuccess\":{\"rejectedSpans\":\"1\"}}")));

        assertThat(export(Map.of()).err()).contains("it rejected 1 of 2 spans.");
    }

    @Test
    void aWarningIsShownAndIsNoError() {
        answers.add(Answer.partialSuccess(0, "nearly over quota"));

        Invocation audit = export(Map.of());

        assertThat(audit.err()).contains("which warns \"nearly over quota\"");
        assertThat(audit.status()).isZero();
    }

    @Test
    void anUnavailableReceiverIsAskedAgain() {
        answers.add(new Answer(503, ByteString.EMPTY));
        answers.add(new Answer(200, ByteString.copyFromUtf8("OK")));

        Invocation audit = export(Map.of());

        assertThat(audit.status()).as(audit.err()).isZero();
        assertThat(requests).hasSize(2);
    }

    @Test
    void aReceiverThatStaysUnavailableIsAnError() {
        answers.addAll(Collections.nCopies(6, new Answer(503, ByteString.EMPTY)));

        assertThat(export(Map.of()).err()).contains("it answered with HTTP 503");
        assertThat(requests).hasSize(5);
    }

    @Test
    void headersComeFromTheStandardVariableAndAreNeverShown() {
        answers.add(Answer.partialSuccess(2, "Zq8+xKp0== of north,east may not write"));

        Invocation audit = export(Map.of(
                HEADERS, "Authorization=Bearer%20Zq8+xKp0==, x-tenant = north%2Ceast ,Content-Type=text/plain,"));

        assertThat(requests.get(0))
                .containsEntry("Authorization", List.of("Bearer Zq8+xKp0=="))
                .containsEntry("X-tenant", List.of("north,east"))
                .containsEntry("Content-type", List.of("application/x-protobuf"));
        assertThat(audit.err()).contains("\"*** of *** may not write\"");
    }

    @Test
    void headersForTracesReplaceTheGeneralOnes() {
        export(Map.of(HEADERS, "general=1", "OTEL_EXPORTER_OTLP_TRACES_HEADERS", "traces=2"));

        assertThat(requests.get(0)).containsKey("Traces").doesNotContainKey("General");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"sesame", "Authorization: Basic sesame==", "key=sesame%", "key=sesame%0Aa:b", "Host=sesame"})
    void aBadHeaderIsRefusedByItsPosition(String item) {
        Invocation audit = export(Map.of(HEADERS, "good=1," + item));

        assertThat(audit.err()).contains("Item 2 of " + HEADERS).doesNotContain("sesame");
        assertThat(audit.status()).isEqualTo(2);
        assertThat(requests).isEmpty();
    }

    private Invocation export(Map<String, String> environment) {
        String recording = Script.opened().end().writeTo(folder).toString();
        return Invocation.on(false, environment, "audit", recording, "--otlp-endpoint", endpoint);
    }

    @Test
    void aDefaultRunLoadsNoneOfTheSdk() throws Exception {
        List<String> command =
                new ArrayList<>(KitProcess.java(Main.class, "demo", "--only", "id.zero", "--revision", "2025-11-25"));
        command.add(command.indexOf("-cp"), "-Xlog:class+load:file=classes.txt");
        try (KitProcess run = new KitProcess(folder, command)) {
            assertThat(run.status()).isZero();
        }
        assertThat(folder.resolve("classes.txt"))
                .content()
                .contains(" " + Main.class.getName())
                .doesNotContain(" io.opentelemetry.", " org.HdrHistogram.");
    }
}
