package dev.mcpconformance.internal.inputs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The calls that explore one tool. A fixed case differs from the starting point in one place, so a fault names its argument. */
public final class Cases {
    private static final int DEEPEST = 4;

    /** For the changes within one member, by how deep that lies. They keep a recursive schema in bounds. */
    private static final List<Integer> MOST_CHANGES = List.of(2000, 300, 60, 20, 10);

    private static final int SEEDED = 3;
    private static final int CHANGES_IN_A_SEEDED_CASE = 4;

    private final JsonNode root;
    private final Question start;

    public Cases(Tool tool, Question start) {
        this.root = tool.inputSchema();
        this.start = start;
    }

    /** The fixed cases that fit the schema, and then a few from the seed. */
    public List<Case> valid(Random random) {
        List<Change> fixed = changes(Values::fitting).toList();
        Stream<Case> seeded = Stream.generate(() -> seeded(fixed, random)).limit(SEEDED);
        return distinct(Stream.concat(fixed.stream().map(change -> new Case(start, List.of(change), true)), seeded));
    }

    /** Each leaves out a member, or gives one the wrong type or a value out of bounds. */
    public List<Case> invalid() {
        return distinct(changes(Values::misfitting).map(change -> new Case(start, List.of(change), false)));
    }

    private Stream<Change> changes(BiFunction<Values, JsonNode, Stream<JsonNode>> values) {
        return new Walk(values)
                .within(root, start.arguments(), 0)
                .filter(change -> change.whole().isObject());
    }

    private List<Case> distinct(Stream<Case> cases) {
        Set<JsonNode> seen = new HashSet<>(Set.of(start.arguments()));
        return cases.filter(one -> seen.add(one.arguments())).toList();
    }

    /** Changes several arguments at once, each to a fixed case or to a random value. */
    private Case seeded(List<Change> fixed, Random random) {
        Map<String, List<Change>> byArgument = fixed.stream()
                .filter(change -> !change.place().matches())
                .collect(Collectors.groupingBy(
                        change -> change.place().getMatchingProperty(), LinkedHashMap::new, Collectors.toList()));
        JsonNode properties = Alternatives.first(root, root).path("properties");
        List<Map.Entry<String, List<Change>>> arguments = new ArrayList<>(byArgument.entrySet());
        arguments.removeIf(argument -> !properties.has(argument.getKey()));
        Collections.shuffle(arguments, random);

        List<Change> chosen = new ArrayList<>();
        for (Map.Entry<String, List<Change>> argument :
                arguments.subList(0, Math.min(arguments.size(), CHANGES_IN_A_SEEDED_CASE))) {
            List<Change> known = argument.getValue();
            chosen.add(
                    random.nextBoolean()
                            ? known.get(random.nextInt(known.size()))
                            : Change.to(new Values(root, properties.path(argument.getKey())).drawn(random))
                                    .inMember(start.arguments(), argument.getKey()));
        }
        return new Case(start, List.copyOf(chosen), true);
    }

    /** Visits each place that a schema describes, and tries other values there. */
    private final class Walk {
        private final BiFunction<Values, JsonNode, Stream<JsonNode>> others;

        /** {@code others} is given the value that stands in a place, which may be a missing node. */
        Walk(BiFunction<Values, JsonNode, Stream<JsonNode>> others) {
            this.others = others;
        }

        Stream<Change> within(JsonNode schema, JsonNode current, int depth) {
            Values values = new Values(root, schema);
            Stream<Change> here = others.apply(values, current).map(Change::to);
            Stream<Change> deeper = values.alternatives().stream()
                    .filter(any -> depth < DEEPEST)
                    .flatMap(plain -> below(plain, values.like(plain, current), depth + 1));
            return Stream.concat(here, deeper).limit(MOST_CHANGES.get(depth));
        }

        private Stream<Change> below(ObjectNode plain, JsonNode value, int depth) {
            if (value.isArray() && !value.isEmpty()) {
                return within(Arguments.schemaOfItem(plain, 0), value.path(0), depth)
                        .filter(change -> !change.whole().isMissingNode())
                        .map(change -> change.inFirstItem(value));
            }
            Set<String> required =
                    Json.elements(plain.path("required")).map(JsonNode::asText).collect(Collectors.toSet());
            return plain.path("properties").properties().stream()
                    .filter(any -> value.isObject())
                    .flatMap(property -> within(property.getValue(), value.path(property.getKey()), depth)
                            .filter(change -> required.contains(property.getKey())
                                    || !change.whole().isMissingNode())
                            .map(change -> change.inMember(value, property.getKey())));
        }
    }
}
