package dev.mcpconformance.internal.shape;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What a JSON value must look like. A missing value fits no shape. */
@FunctionalInterface
interface Shape {
    String AN_OBJECT = "an object";

    Shape ANY = value("present", value -> !value.isMissingNode());
    Shape STRING = value("a string", JsonNode::isTextual);
    Shape BOOLEAN = value("true or false", JsonNode::isBoolean);
    Shape NUMBER = value("a number", JsonNode::isNumber);
    Shape INTEGER = value("an integer", Json::isWhole);
    Shape ID = value("a string or an integer", value -> value.isTextual() || Json.isWhole(value));
    Shape OBJECT = value(AN_OBJECT, JsonNode::isObject);

    void inspect(Place place, Inspection inspection);

    static Shape value(String what, Predicate<JsonNode> fits) {
        return (place, inspection) -> {
            if (!fits.test(place.value())) {
                inspection.expected(place, what);
            }
        };
    }

    static Shape oneOf(String... words) {
        List<String> allowed = List.of(words);
        String quoted = allowed.stream().map(Json::quote).collect(Collectors.joining(", "));
        return value(
                words.length == 1 ? quoted : "one of " + quoted,
                value -> value.isTextual() && allowed.contains(value.asText()));
    }

    static Shape arrayOf(Shape item) {
        return value("an array", JsonNode::isArray).and((place, inspection) -> {
            for (int index = 0; place.value().isArray() && index < place.value().size(); index++) {
                item.inspect(place.item(index), inspection);
            }
        });
    }

    static Shape mapOf(Shape member) {
        return OBJECT.and((place, inspection) ->
                place.value().fieldNames().forEachRemaining(name -> member.inspect(place.member(name), inspection)));
    }

    /** One of several shapes, picked by a look at the value. */
    static Shape chosen(Function<JsonNode, Shape> choice) {
        return (place, inspection) -> choice.apply(place.value()).inspect(place, inspection);
    }

    default Shape and(Shape other) {
        return (place, inspection) -> {
            inspect(place, inspection);
            other.inspect(place, inspection);
        };
    }

    /** Names the requirement that a mismatch in here breaks, unless a shape further in names its own. */
    default Shape breaking(String requirement) {
        return (place, inspection) -> inspection.under(requirement, () -> inspect(place, inspection));
    }

    /** Mismatches in here are about the tool, prompt or resource that this member names. */
    default Shape namedBy(String member) {
        return (place, inspection) ->
                inspection.about(place.value().path(member).textValue(), () -> inspect(place, inspection));
    }
}
