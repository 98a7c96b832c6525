package dev.mcpconformance.internal.audit;

import dev.mcpconformance.internal.replay.Call;
import dev.mcpconformance.internal.replay.Row;
import dev.mcpconformance.internal.replay.Watcher;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.wire.Excerpts;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.HdrHistogram.Histogram;

/** How long replies took, by method. */
public final class Latencies implements Watcher {
    private static final int MOST_METHODS = 100;
    private static final int SIGNIFICANT_DIGITS = 2;
    private static final String LAYOUT = "%-44s %9s %9s %9s %9s";

    private static final class Times {
        private final Histogram micros = new Histogram(SIGNIFICANT_DIGITS);
        private Duration longest = Duration.ZERO;

        void add(Duration time) {
            micros.recordValue(time.toNanos() / 1000);
            longest = Durations.longer(longest, time);
        }

        String at(double percentile) {
            return Row.latency(
                    Durations.shorter(longest, Duration.ofNanos(1000 * micros.getValueAtPercentile(percentile))));
        }
    }

    private final Map<String, Times> byMethod = new HashMap<>();

    @Override
    public void settled(Call call) {
        if (call.isRequest() && call.exchange().isAnswered()) {
            String name = Excerpts.cut(call.name(), 80);
            byMethod.computeIfAbsent(
                            byMethod.size() < MOST_METHODS || byMethod.containsKey(name) ? name : "(others)",
                            first -> new Times())
                    .add(call.elapsed());
        }
    }

    public void print(Consumer<String> lines) {
        if (byMethod.isEmpty()) {
            return;
        }
        lines.accept(String.format(LAYOUT, "Latency by method", "replies", "median", "95%", "longest"));
        new TreeMap<>(byMethod)
                .forEach((name, times) -> lines.accept(String.format(
                        LAYOUT, "  " + name, times.micros.getTotalCount(), times.at(50), times.at(95), times.at(100))));
        lines.accept("");
    }
}
