package dev.mcpconformance.internal.otlp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.recording.Header;
import dev.mcpconformance.internal.replay.Call;
import dev.mcpconformance.internal.replay.Symptom;
import dev.mcpconformance.internal.replay.Watcher;
import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Message;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SdkTracerProviderBuilder;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A client span for each request and notification, as OpenTelemetry's conventions for MCP describe it. */
public final class Spans implements Watcher {
    private static final int LONGEST_VALUE = 500;

    private static final TextMapGetter<JsonNode> FROM_META = new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(JsonNode meta) {
            return meta.properties().stream().map(Map.Entry::getKey).toList();
        }

        @Override
        public @Nullable String get(@Nullable JsonNode meta, String key) {
            return meta == null ? null : meta.path(key).textValue();
        }
    };

    private final Header header;
    private final Duration timeout;
    private final UnaryOperator<String> mask;
    private final List<Destination> destinations;
    private final Consumer<String> warnings;
    private final Tracer tracer;

    private Spans(
            Header header,
            Duration timeout,
            UnaryOperator<String> mask,
            List<Destination> destinations,
            Consumer<String> warnings) {
        this.header = header;
        this.timeout = timeout;
        this.mask = mask;
        this.destinations = destinations;
        this.warnings = warnings;
        // Someone who asks for the spans of a recording wants those too that the client chose not to sample.
        SdkTracerProviderBuilder provider = SdkTracerProvider.builder()
                .setSampler(Sampler.alwaysOn())
                .setResource(Resource.getDefault()
                        .merge(Resource.create(Attributes.of(AttributeKey.stringKey("service.name"), Kit.NAME))));
        destinations.forEach(provider::addSpanProcessor);
        this.tracer = provider.build().get(Kit.NAME, Kit.VERSION);
    }

    /** The environment gives the headers for the endpoint. */
    public static Spans to(
            Optional<Path> file,
            Optional<String> endpoint,
            Map<String, String> environment,
            Header header,
            Duration timeout,
            UnaryOperator<String> mask,
            Consumer<String> warnings) {
        return new Spans(
                header,
                timeout,
                mask,
                Stream.concat(
                                endpoint.map(url -> Destination.endpoint(url, OtlpHeaders.from(environment))).stream(),
                                file.map(Destination::file).stream())
                        .toList(),
                warnings);
    }

    @Override
    public void settled(Call call) {
        Exchange exchange = call.exchange();
        if (exchange.method().isEmpty()) {
            return;
        }
        Instant start = header.started().plusNanos(exchange.sent().nanos());
        Span span = tracer.spanBuilder(text(call.name()))
                .setSpanKind(SpanKind.CLIENT)
                .setParent(W3CTraceContextPropagator.getInstance()
                        .extract(Context.root(), exchange.params().path("_meta"), FROM_META))
                .setStartTimestamp(start)
                .startSpan();
        describe(call, span);
        markOutcome(call, span);
        span.end(start.plus(call.elapsed()));
    }

    private void describe(Call call, Span span) {
        Exchange exchange = call.exchange();
        set(span, "mcp.method.name", exchange.method());
        if (!exchange.id().isNullOrAbsent()) {
            set(span, "jsonrpc.request.id", exchange.id().json().asText());
        }
        if (exchange.method().equals("tools/call")) {
            set(span, "gen_ai.operation.name", "execute_tool");
            set(span, "gen_ai.tool.name", call.target());
        } else if (exchange.method().startsWith("resources/")) {
            set(span, "mcp.resource.uri", exchange.params().path("uri").asText(""));
        } else {
            set(span, "gen_ai.prompt.name", call.target());
        }
        call.revision().ifPresent(revision -> set(span, "mcp.protocol.version", revision.date()));
        set(span, "network.transport", exchange.http().isPresent() ? "tcp" : "pipe");
        exchange.http().ifPresent(http -> {
            set(span, "network.protocol.name", "http");
            http.request()
                    .headers()
                    .get(Headers.SESSION_ID)
                    .or(() -> http.header(Headers.SESSION_ID))
                    .ifPresent(alias -> set(span, "mcp.session.id", alias));
        });
    }

    private void markOutcome(Call call, Span span) {
        Exchange exchange = call.exchange();
        Optional<Symptom> symptom = Symptom.of(call, timeout);
        symptom.ifPresent(named -> set(span, "mcp_conformance.symptom", key(named)));
        Optional<JsonNode> error = exchange.reply().filter(Message::isError).map(Message::error);
        error.ifPresent(given ->
                set(span, "rpc.response.status_code", given.path("code").asText("")));
        if (symptom.filter(Symptom::isServersFault).isPresent()) {
            fail(span, key(symptom.get()), symptom.get().toString());
        } else if (error.isPresent()) {
            fail(
                    span,
                    error.get().path("code").asText("_OTHER"),
                    error.get().path("message").asText(""));
        } else if (exchange.result().path("isError").asBoolean()) {
            fail(span, "tool_error", "");
        } else if (!exchange.isAnswered()) {
            exchange.http()
                    .filter(http -> http.status() >= 400)
                    .ifPresent(http -> fail(span, Integer.toString(http.status()), ""));
        }
    }

    private void fail(Span span, String type, String description) {
        set(span, "error.type", type);
        span.setStatus(StatusCode.ERROR, text(description));
    }

    private void set(Span span, String key, String value) {
        if (!value.isEmpty()) {
            span.setAttribute(key, text(value));
        }
    }

    private String text(String value) {
        return SafeText.of(mask.apply(Excerpts.cut(value, LONGEST_VALUE)));
    }

    private static String key(Symptom symptom) {
        return symptom.name().toLowerCase(Locale.ROOT);
    }

    /**
     * Exports what is left.
     *
     * @throws UncheckedIOException if any span did not arrive
     */
    @Override
    public void finish() {
        destinations.forEach(Destination::finish);
        destinations.forEach(destination -> destination.report(warnings));
    }
}
