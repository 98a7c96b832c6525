package dev.mcpconformance.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.harrel.jsonschema.SimpleType;
import dev.mcpconformance.internal.wire.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Jackson tree as the validator sees it. The validator's own adapter starts an object mapper, which is slow, and has
 * no place to count work.
 */
final class MeteredNode implements dev.harrel.jsonschema.JsonNode {
    private static final int LARGEST_EXPONENT = 1000;
    private static final int LONGEST_POINTER = 2000;

    private final JsonNode node;
    private final String pointer;
    private final Budget budget;
    /** Kept, since each keyword of a schema asks for them again. */
    private @Nullable Map<String, dev.harrel.jsonschema.JsonNode> members;

    MeteredNode(JsonNode node, String pointer, Budget budget) {
        budget.step();
        if (pointer.length() > LONGEST_POINTER) {
            throw new Budget.GaveUp("it is nested too deep");
        }
        this.node = node;
        this.pointer = pointer;
        this.budget = budget;
    }

    /** The validator asks for this whenever it stores an error or an annotation, so it counts as work. */
    @Override
    public String getJsonPointer() {
        budget.step();
        return pointer;
    }

    @Override
    public SimpleType getNodeType() {
        return switch (node.getNodeType()) {
            case OBJECT -> SimpleType.OBJECT;
            case ARRAY -> SimpleType.ARRAY;
            case STRING -> SimpleType.STRING;
            case BOOLEAN -> SimpleType.BOOLEAN;
            case NUMBER -> Json.isWhole(node) ? SimpleType.INTEGER : SimpleType.NUMBER;
            default -> SimpleType.NULL;
        };
    }

    @Override
    public boolean asBoolean() {
        return node.asBoolean();
    }

    @Override
    public String asString() {
        return node.asText();
    }

    @Override
    public BigInteger asInteger() {
        return asNumber().toBigInteger();
    }

    @Override
    public BigDecimal asNumber() {
        BigDecimal number = node.decimalValue();
        if (Math.abs((long) number.scale()) > LARGEST_EXPONENT) {
            throw new Budget.GaveUp("it has a number with a huge exponent");
        }
        return number;
    }

    @Override
    public List<dev.harrel.jsonschema.JsonNode> asArray() {
        List<dev.harrel.jsonschema.JsonNode> items = new ArrayList<>();
        node.forEach(item -> items.add(new MeteredNode(item, pointer + "/" + items.size(), budget)));
        return items;
    }

    @Override
    public Map<String, dev.harrel.jsonschema.JsonNode> asObject() {
        if (members == null) {
            Map<String, dev.harrel.jsonschema.JsonNode> wrapped = new LinkedHashMap<>();
            node.properties()
                    .forEach(member -> wrapped.put(
                            member.getKey(),
                            new MeteredNode(
                                    member.getValue(),
                                    pointer + "/" + dev.harrel.jsonschema.JsonNode.encodeJsonPointer(member.getKey()),
                                    budget)));
            members = wrapped;
        }
        return members;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MeteredNode that && Json.areEqual(node, that.node);
    }

    @Override
    public int hashCode() {
        return hash(node);
    }

    private static int hash(JsonNode value) {
        int hash = value.isNumber()
                ? Double.hashCode(value.doubleValue())
                : value.asText().hashCode();
        for (JsonNode child : value) {
            hash += 31 * hash(child);
        }
        return hash;
    }
}
