package dev.mcpconformance.internal.audit;

import dev.mcpconformance.internal.replay.Call;
import dev.mcpconformance.internal.replay.Row;
import dev.mcpconformance.internal.replay.Symptom;
import dev.mcpconformance.internal.replay.Watcher;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The calls of a recording side by side with their replies, and how often each symptom occurs. */
public final class Listing implements Watcher {
    private static final int PLAIN_ROWS = 100;
    private static final int ROWS_FOR_A_SYMPTOM = 25;

    private final Duration timeout;
    private final boolean all;
    private final Consumer<String> lines;
    private final List<Row> kept = new ArrayList<>();
    private final Map<Optional<Symptom>, Long> counts = new HashMap<>();

    /** With {@code all}, rows are not kept, so each connection's come in order as they are settled. */
    public Listing(Duration timeout, boolean all, Consumer<String> lines) {
        this.timeout = timeout;
        this.all = all;
        this.lines = lines;
    }

    @Override
    public void settled(Call call) {
        Optional<Symptom> symptom = Symptom.of(call, timeout);
        add(symptom, () -> Row.of(call, symptom));
    }

    @Override
    public void stray(long connection, Message reply) {
        add(Optional.of(Symptom.STRAY), () -> Row.of(connection, reply, Symptom.STRAY.toString()));
    }

    private void add(Optional<Symptom> symptom, Supplier<Row> row) {
        if (counts.isEmpty()) {
            lines.accept(Row.HEADING);
        }
        long count = counts.merge(symptom, 1L, Long::sum);
        if (all) {
            lines.accept(row.get().text());
        } else if (count <= (symptom.isPresent() ? ROWS_FOR_A_SYMPTOM : PLAIN_ROWS)) {
            kept.add(row.get());
        }
    }

    public void printRows() {
        kept.stream()
                .sorted(Comparator.comparingLong(Row::nanos))
                .map(Row::text)
                .forEach(lines);
        long leftOut =
                all ? 0 : counts.values().stream().mapToLong(Long::longValue).sum() - kept.size();
        if (leftOut > 0) {
            lines.accept("… and " + leftOut + " more like these. --all shows every row.");
        }
        if (!counts.isEmpty()) {
            lines.accept("");
        }
    }

    public void printSymptoms() {
        List<Symptom> seen = Stream.of(Symptom.values())
                .filter(symptom -> counts.containsKey(Optional.of(symptom)))
                .toList();
        if (seen.isEmpty()) {
            return;
        }
        lines.accept("Symptoms");
        for (Symptom symptom : seen) {
            String hint = symptom == Symptom.STILL_OPEN
                    ? ". A call counts as never answered after " + Durations.format(timeout) + "; --timeout sets that"
                    : "";
            lines.accept(String.format(Locale.ROOT, "%9d  %s%s", counts.get(Optional.of(symptom)), symptom, hint));
        }
        lines.accept("");
    }
}
