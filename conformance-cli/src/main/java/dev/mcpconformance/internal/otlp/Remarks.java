package dev.mcpconformance.internal.otlp;

import dev.mcpconformance.internal.wire.Excerpts;
import io.opentelemetry.sdk.common.export.HttpResponse;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** What a collector has said of the spans, over all batches. */
final class Remarks {
    private static final int MOST_MESSAGES = 3;
    private static final int LONGEST_MESSAGE = 500;

    private final UnaryOperator<String> mask;
    private final Set<String> messages = new LinkedHashSet<>();
    private long rejected;

    /** A collector may repeat the key that it refuses, so its words pass through the mask. */
    Remarks(UnaryOperator<String> mask) {
        this.mask = mask;
    }

    synchronized void add(HttpResponse response) {
        ExportResponse body = ExportResponse.of(response.getResponseBody());
        if (response.getStatusCode() / 100 == 2) {
            rejected += Math.max(0, body.rejected());
        }
        if (!body.message().isBlank() && messages.size() < MOST_MESSAGES) {
            messages.add(Excerpts.cut(mask.apply(body.message().strip()), LONGEST_MESSAGE));
        }
    }

    synchronized long rejected() {
        return rejected;
    }

    /** Its first few different messages, each in quotes. Empty if it had none. */
    synchronized String quoted() {
        return messages.stream().map(message -> '"' + message + '"').collect(Collectors.joining(", "));
    }
}
