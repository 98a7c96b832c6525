package dev.mcpconformance.internal.otlp;

import dev.mcpconformance.internal.report.WholeFile;
import dev.mcpconformance.internal.run.secrets.Secrets;
import io.opentelemetry.context.Context;
import io.opentelemetry.exporter.internal.FailedExportException.HttpExportException;
import io.opentelemetry.exporter.logging.otlp.internal.traces.OtlpStdoutSpanExporter;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.common.export.RetryPolicy;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Exports spans in batches, and waits for each. The SDK's own batching drops spans that come as fast as a replay's. */
final class Destination implements SpanProcessor {
    private static final int BATCH = 512;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** The SDK's policy, except that a wrong address or certificate is reported at once. */
    private static final RetryPolicy RETRIES = RetryPolicy.builder()
            .setRetryExceptionPredicate(e -> !(e instanceof ConnectException || e instanceof SSLException))
            .build();

    /** A failure is reported once, in words, in place of the SDK's log. A logger is kept only while it is referred to. */
    private static final Logger SDK_LOG = Logger.getLogger("io.opentelemetry");

    private final String name;
    private final SpanExporter exporter;
    private final Remarks remarks;
    private final List<SpanData> batch = new ArrayList<>();
    private long spans;
    private @Nullable String failure;

    private Destination(String name, SpanExporter exporter, Remarks remarks) {
        SDK_LOG.setLevel(Level.OFF);
        this.name = name;
        this.exporter = exporter;
        this.remarks = remarks;
    }

    /** OTLP as JSON Lines, which the collector's file receiver reads. */
    static Destination file(Path path) {
        new WholeFile(path).requireWritable();
        try {
            return new Destination(
                    path.toString(),
                    OtlpStdoutSpanExporter.builder()
                            .setOutput(new BufferedOutputStream(Files.newOutputStream(path)))
                            .build(),
                    new Remarks(UnaryOperator.identity()));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write " + path + ": " + e.getMessage() + ".", e);
        }
    }

    /** OTLP over HTTP. A URL without a path gets the usual one. */
    static Destination endpoint(String url, Map<String, String> headers) {
        if (!url.matches("https?://[^/\\s]+(/\\S*)?")) {
            throw new IllegalArgumentException("--otlp-endpoint takes a URL such as http://127.0.0.1:4318.");
        }
        String full = url.matches("https?://[^/]+/?") ? url.replaceFirst("/?$", "/v1/traces") : url;
        Remarks remarks = new Remarks(Secrets.ofHeaders(headers.values())::mask);
        return new Destination(
                "the OTLP endpoint",
                OtlpHttpSpanExporter.builder()
                        .setEndpoint(full)
                        .setTimeout(PATIENCE)
                        .setHeaders(() -> headers)
                        .setRetryPolicy(RETRIES)
                        .setComponentLoader(ResponseTap.loader(remarks::add))
                        .build(),
                remarks);
    }

    @Override
    public void onEnd(ReadableSpan span) {
        spans++;
        batch.add(span.toSpanData());
        if (batch.size() == BATCH) {
            export();
        }
    }

    private void export() {
        if (failure == null && !batch.isEmpty()) {
            await(exporter.export(List.copyOf(batch)));
        }
        batch.clear();
    }

    private void await(CompletableResultCode result) {
        if (!result.join(2 * PATIENCE.toMillis(), TimeUnit.MILLISECONDS).isSuccess() && failure == null) {
            failure = reason(result.getFailureThrowable());
        }
    }

    private static String reason(@Nullable Throwable thrown) {
        if (thrown instanceof HttpExportException http && http.getResponse() != null) {
            return "it answered with HTTP " + http.getResponse().getStatusCode();
        }
        return thrown == null
                ? "it did not take them"
                : Objects.requireNonNullElse(thrown.getCause(), thrown).toString();
    }

    void finish() {
        export();
        await(exporter.flush());
        await(exporter.shutdown());
    }

    /** Throws if any span did not arrive. A collector that took them all may still have a warning. */
    void report(Consumer<String> warnings) {
        String said = remarks.quoted();
        List<String> problems = new ArrayList<>();
        if (remarks.rejected() > 0) {
            problems.add("it rejected " + remarks.rejected() + " of " + spans + " spans");
        }
        if (failure != null) {
            problems.add(failure);
        }
        if (!problems.isEmpty()) {
            String cause = String.join(", and then ", problems) + (said.isEmpty() ? "" : ". It said " + said);
            throw new UncheckedIOException(
                    "Cannot export the spans to " + name + ": " + cause + ".", new IOException(cause));
        }
        if (!said.isEmpty()) {
            warnings.accept("All spans reached " + name + ", which warns " + said + ".");
        }
    }

    @Override
    public boolean isEndRequired() {
        return true;
    }

    @Override
    public void onStart(Context parent, ReadWriteSpan span) {}

    @Override
    public boolean isStartRequired() {
        return false;
    }
}
