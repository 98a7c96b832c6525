package dev.mcpconformance.internal.wire;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A JSON value of which only some parts are shown. It starts as {@code {…}}, and an ellipsis stands for all that is left out. */
final class Outline {
    private static final int STRING_WIDTH = Excerpts.STRING_WIDTH;
    private static final int STRING_WIDTH_IN_FOCUS = 300;
    private static final int MOST_MEMBERS = 12;
    private static final int MOST_ELEMENTS = 6;

    private final JsonNode json;
    private final Map<String, Outline> shown = new HashMap<>();
    private boolean isInFocus;

    Outline(JsonNode json) {
        this.json = json;
    }

    /** Shows the way to this place, or as much of it as there is, and returns the part where it ends. */
    Outline reveal(JsonPointer place) {
        if (place.matches() || childOf(json, place.getMatchingProperty()).isMissingNode()) {
            isInFocus = true;
            return this;
        }
        return child(place.getMatchingProperty()).reveal(place.tail());
    }

    /** Shows more, level by level, for as long as this part is no wider than that. */
    void widenTo(int width) {
        int room = width - toString().length();
        Deque<Outline> open = new ArrayDeque<>(List.of(this));
        while (!open.isEmpty()) {
            Outline part = open.remove();
            for (String name : namesIn(part.json)
                    .limit(part.json.isArray() ? MOST_ELEMENTS : MOST_MEMBERS)
                    .toList()) {
                int cost = part.shown.containsKey(name) ? 0 : part.costOf(name);
                if (cost > 0 && cost > room) {
                    break;
                }
                room -= cost;
                open.add(part.child(name));
            }
        }
    }

    private int costOf(String name) {
        return label(name).length()
                + new Outline(childOf(json, name)).toString().length()
                + 1;
    }

    private Outline child(String name) {
        return shown.computeIfAbsent(name, first -> new Outline(childOf(json, name)));
    }

    /** The names of an object's members, or the indexes of an array. */
    static Stream<String> namesIn(JsonNode json) {
        return json.isArray()
                ? IntStream.range(0, json.size()).mapToObj(Integer::toString)
                : json.properties().stream().map(Map.Entry::getKey);
    }

    static JsonNode childOf(JsonNode json, String name) {
        return json.isArray()
                ? json.path(JsonPointer.empty().appendProperty(name).getMatchingIndex())
                : json.path(name);
    }

    private String label(String name) {
        return json.isArray() ? "" : Json.quote(Excerpts.cut(name, STRING_WIDTH)) + ":";
    }

    @Override
    public String toString() {
        if (!json.isContainerNode()) {
            String text = cut(json.asText(), isInFocus ? STRING_WIDTH_IN_FOCUS : STRING_WIDTH);
            return json.isTextual() ? Json.quote(text) : text;
        }
        StringJoiner out = json.isArray() ? new StringJoiner(",", "[", "]") : new StringJoiner(",", "{", "}");
        int unwritten = shown.size();
        boolean isInAGap = false;
        for (String name : (Iterable<String>) namesIn(json)::iterator) {
            Outline part = shown.get(name);
            if (part != null) {
                out.add(label(name) + part);
                unwritten--;
            } else if (!isInAGap) {
                out.add("…");
            }
            isInAGap = part == null;
            if (isInAGap && unwritten == 0) {
                break;
            }
        }
        return out.toString();
    }

    /** A broken character of a string in focus stays in sight, without the text around it, which could be half a secret. */
    private String cut(String text, int width) {
        OptionalInt broken = isInFocus && text.length() > width
                ? text.codePoints().filter(Outline::isBroken).findFirst()
                : OptionalInt.empty();
        String start = Excerpts.cut(text, width);
        return broken.isEmpty() || start.codePoints().anyMatch(Outline::isBroken)
                ? start
                : Excerpts.cut(text, STRING_WIDTH) + Character.toString(broken.getAsInt()) + "…";
    }

    private static boolean isBroken(int point) {
        return point == 0xFFFD || Character.getType(point) == Character.SURROGATE;
    }
}
