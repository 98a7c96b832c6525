package dev.mcpconformance.internal.report;

import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Transcript;
import dev.mcpconformance.internal.result.Transcript.Flight;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Requests as lines in an SVG: one row each in the order sent, with time running to the right. */
@SuppressWarnings("unused") // The template reads the components.
record Timeline(int width, int height, String span, List<Strand> strands) {
    static final Comparator<Timeline> MORE_TELLING = Comparator.<Timeline>comparingInt(
                    timeline -> timeline.count(Kind.LOST) + timeline.count(Kind.CHANGED))
            .thenComparingInt(timeline -> timeline.count(Kind.OVERTOOK));

    private static final int WIDTH = 1000;
    private static final int TALLEST = 200;
    private static final double WIDEST_ROW = 8;
    private static final double SHORTEST_LINE = 3;
    private static final int NAMED_IDS = 4;

    /** In the order of drawing, so that a fault lies on top. */
    enum Kind {
        IN_ORDER("answered in order"),
        OVERTOOK("overtook an earlier request"),
        CHANGED("answered with another id"),
        LOST("got no reply");

        private final String words;

        Kind(String words) {
            this.words = words;
        }

        boolean isFault() {
            return this == CHANGED || this == LOST;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** All the lines of one kind. */
    record Strand(Kind kind, int count, String path, double thickness, String caption) {}

    static Optional<Timeline> of(List<Flight> recorded) {
        List<Flight> flights = recorded.stream()
                .filter(flight -> !flewAlone(flight, recorded))
                .sorted(Comparator.comparing(Flight::sent))
                .toList();
        if (flights.isEmpty()) {
            return Optional.empty();
        }
        long start = flights.get(0).sent();
        long span = Math.max(
                1_000_000, flights.stream().mapToLong(Flight::landed).max().orElseThrow() - start);
        double row = Math.min(WIDEST_ROW, (double) TALLEST / flights.size());
        double scale = (WIDTH - SHORTEST_LINE) / span;
        List<Strand> strands = new ArrayList<>();
        rowsByKind(flights).forEach((kind, rows) -> {
            StringBuilder path = new StringBuilder();
            for (int index : rows) {
                double from = (flights.get(index).sent() - start) * scale;
                double to = kind == Kind.LOST
                        ? WIDTH
                        : Math.max(from + SHORTEST_LINE, (flights.get(index).landed() - start) * scale);
                path.append(String.format(Locale.ROOT, "M%.0f %.1fH%.0f", from, (index + 0.5) * row + 1, to));
            }
            // One lost reply among hundreds must still show.
            double thickness = Math.max(kind.isFault() ? 2 : 0.7, Math.floor(row * 0.7));
            strands.add(new Strand(
                    kind,
                    rows.size(),
                    path.toString(),
                    thickness,
                    caption(kind, rows.stream().map(flights::get).toList())));
        });
        return Optional.of(new Timeline(
                WIDTH,
                (int) (row * flights.size()) + 3,
                Durations.format(Duration.ofNanos(span)),
                List.copyOf(strands)));
    }

    /** Such as a fence long after the burst, which would only stretch the axis. */
    private static boolean flewAlone(Flight flight, List<Flight> all) {
        return flight.landing() == Transcript.Landing.ANSWERED
                && all.stream()
                                .filter(other -> other.sent() <= flight.landed() && flight.sent() <= other.landed())
                                .count()
                        == 1;
    }

    private static Map<Kind, List<Integer>> rowsByKind(List<Flight> flights) {
        Map<Kind, List<Integer>> rows = new EnumMap<>(Kind.class);
        long latest = Long.MIN_VALUE;
        for (int index = 0; index < flights.size(); index++) {
            Flight flight = flights.get(index);
            Kind kind = switch (flight.landing()) {
                case LOST -> Kind.LOST;
                case CHANGED -> Kind.CHANGED;
                case ANSWERED -> flight.landed() < latest ? Kind.OVERTOOK : Kind.IN_ORDER;
            };
            rows.computeIfAbsent(kind, absent -> new ArrayList<>()).add(index);
            latest = Math.max(latest, flight.landed());
        }
        return rows;
    }

    private static String caption(Kind kind, List<Flight> flights) {
        String ids = flights.stream()
                .limit(NAMED_IDS)
                .map(Flight::id)
                .collect(Collectors.joining(", ", " (", flights.size() > NAMED_IDS ? ", …)" : ")"));
        return SafeText.of(flights.size() + " " + kind.words + (kind.isFault() ? ids : ""));
    }

    private int count(Kind kind) {
        return strands.stream()
                .filter(strand -> strand.kind() == kind)
                .mapToInt(Strand::count)
                .sum();
    }
}
