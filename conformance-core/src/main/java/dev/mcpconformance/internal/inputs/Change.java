package dev.mcpconformance.internal.inputs;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;

/**
 * A value that differs from another in one place.
 *
 * @param whole the changed value, which is a missing node if it is left out
 * @param place where in it the difference lies
 */
record Change(JsonNode whole, JsonPointer place) {
    private static final int LONGEST_QUOTED = 40;

    static Change to(JsonNode value) {
        return new Change(value, JsonPointer.empty());
    }

    /** The same change, as one of the object that has this value as a member. */
    Change inMember(JsonNode object, String name) {
        ObjectNode changed = Json.object();
        object.properties().forEach(member -> changed.set(member.getKey(), member.getValue()));
        return new Change(
                whole.isMissingNode() ? changed.without(name) : changed.set(name, whole),
                JsonPointer.empty().appendProperty(name).append(place));
    }

    /** The same for an array that has it as its first item. */
    Change inFirstItem(JsonNode array) {
        ArrayNode changed =
                Json.array().add(whole).addAll(Json.elements(array).skip(1).toList());
        return new Change(changed, JsonPointer.empty().appendIndex(0).append(place));
    }

    /** What stands in the place. */
    JsonNode value() {
        return whole.at(place);
    }

    /** Such as "count is the number 0". */
    String describe() {
        JsonNode value = value();
        if (place.matches()) {
            return "the arguments are " + Excerpts.of(value);
        }
        String text = value.asText();
        String what = value.isContainerNode() ? Excerpts.of(value) : Json.describe(value);
        if (text.length() > LONGEST_QUOTED) {
            what = "a string of " + text.codePointCount(0, text.length()) + " characters"
                    + (text.chars().allMatch(unit -> unit < 0x80) ? "" : " beyond ASCII");
        }
        return Excerpts.cut(place.toString().substring(1), 80) + " is " + what;
    }
}
