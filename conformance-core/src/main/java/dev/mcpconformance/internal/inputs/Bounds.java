package dev.mcpconformance.internal.inputs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import dev.mcpconformance.internal.wire.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.List;
import java.util.stream.DoubleStream;

/** The numbers that a schema allows, counted in steps of its {@code multipleOf}. */
final class Bounds {
    private static final MathContext WITHOUT_BINARY_NOISE = new MathContext(15);

    /** Libraries write the range of a machine's integer as bounds. Those are not the author's, and could exhaust a server. */
    private static final double MACHINE_RANGE = Integer.MAX_VALUE;

    private final JsonNode schema;
    private final double step;
    private final double above;
    private final double below;
    private final double lowest;
    private final double highest;

    Bounds(JsonNode schema) {
        this.schema = schema;
        double multipleOf = schema.path("multipleOf").asDouble(1);
        this.step = multipleOf > 0 && Double.isFinite(multipleOf) && (!isWhole() || multipleOf == Math.rint(multipleOf))
                ? multipleOf
                : 1;
        this.above = exclusiveBound("exclusiveMinimum", "minimum", -Double.MAX_VALUE);
        this.below = exclusiveBound("exclusiveMaximum", "maximum", Double.MAX_VALUE);
        this.lowest = Math.max(Math.ceil(minimum() / step), Math.floor(above / step) + 1);
        this.highest = Math.min(Math.floor(maximum() / step), Math.ceil(below / step) - 1);
    }

    /** A small positive number if the schema allows one, and a larger one for each later variant. */
    JsonNode usual(int variant) {
        if (lowest > highest && !isWhole()) {
            return node((Math.max(above, minimum()) + Math.min(below, maximum())) / 2);
        }
        return node(Math.min(Math.max(lowest, 1) + variant, highest) * step);
    }

    /** Each bound, and those of 0, -1 and a fraction that are allowed. */
    List<JsonNode> edges() {
        boolean takesAnyFraction = !isWhole() && !schema.has("multipleOf");
        DoubleStream fractions = takesAnyFraction ? DoubleStream.of(minimum(), maximum(), 0.5) : DoubleStream.empty();
        return nodes(DoubleStream.concat(DoubleStream.of(lowest * step, highest * step, 0, -step), fractions)
                .filter(value -> value >= minimum() && value > above && value <= maximum() && value < below));
    }

    /** The first number past each bound. */
    List<JsonNode> beyond() {
        return nodes(DoubleStream.of((lowest - 1) * step, (highest + 1) * step));
    }

    private static List<JsonNode> nodes(DoubleStream values) {
        return values.filter(value -> Math.abs(value) < MACHINE_RANGE)
                .mapToObj(Bounds::node)
                .distinct()
                .toList();
    }

    private static JsonNode node(double value) {
        return value == Math.rint(value) || !Double.isFinite(value)
                ? Json.integer(BigInteger.valueOf((long) value))
                : DoubleNode.valueOf(new BigDecimal(value, WITHOUT_BINARY_NOISE).doubleValue());
    }

    private boolean isWhole() {
        return Alternatives.typeOf(schema).equals("integer");
    }

    private double minimum() {
        return bound("minimum", -Double.MAX_VALUE);
    }

    private double maximum() {
        return bound("maximum", Double.MAX_VALUE);
    }

    /** In draft 4 the exclusive keyword is a flag on the other. */
    private double exclusiveBound(String exclusive, String inclusive, double otherwise) {
        return bound(schema.path(exclusive).booleanValue() ? inclusive : exclusive, otherwise);
    }

    private double bound(String keyword, double otherwise) {
        return schema.path(keyword).isNumber() ? schema.path(keyword).doubleValue() : otherwise;
    }
}
