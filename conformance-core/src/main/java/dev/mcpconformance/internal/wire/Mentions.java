package dev.mcpconformance.internal.wire;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the places in a JSON value that a sentence speaks of, so that no check has to point at them a second time. */
final class Mentions {
    private static final Pattern POINTER = Pattern.compile("(?<![^\\s(])/[^\\s(),]*[^\\s(),.]");
    private static final Pattern WORD = Pattern.compile("[\\w$][\\w$./-]*\\w");
    private static final JsonPointer RESULT = JsonPointer.compile("/result");
    private static final int MOST_PLACES = 4;
    private static final int MOST_SEARCHED = 20_000;
    private static final int LONGEST_QUOTED = 80;

    private record Part(JsonPointer place, JsonNode json) {}

    private Mentions() {}

    /** Those of its JSON pointers, or else the outermost of each member that it names and each string that it cites. */
    static List<JsonPointer> in(JsonNode json, String sentence) {
        List<JsonPointer> pointed = POINTER.matcher(sentence)
                .results()
                .map(found -> JsonPointer.compile(found.group()))
                .flatMap(place -> fromTheTop(json, place).stream())
                .limit(MOST_PLACES)
                .toList();
        return (pointed.isEmpty() ? named(json, sentence) : pointed)
                .stream().filter(place -> !SecretSigns.isSecretPlace(place)).toList();
    }

    /** A pointer starts at the value or, like an expectation of the calls file, at its result. */
    private static Optional<JsonPointer> fromTheTop(JsonNode json, JsonPointer place) {
        return Stream.of(JsonPointer.empty(), RESULT)
                .filter(start -> json.at(start).has(place.getMatchingProperty()))
                .findFirst()
                .map(start -> start.append(place));
    }

    private static List<JsonPointer> named(JsonNode json, String sentence) {
        Set<String> words = WORD.matcher(sentence)
                .results()
                .map(MatchResult::group)
                .flatMap(word -> Stream.concat(Stream.of(word), Stream.of(word.split("\\.", -1))))
                .collect(Collectors.toCollection(HashSet::new));
        Set<String> cited = new HashSet<>();
        List<JsonPointer> places = new ArrayList<>();
        Deque<Part> open = new ArrayDeque<>(List.of(new Part(JsonPointer.empty(), json)));
        for (int searched = 0; !open.isEmpty() && searched < MOST_SEARCHED && places.size() < MOST_PLACES; ) {
            Part part = open.remove();
            for (String name :
                    Outline.namesIn(part.json()).limit(MOST_SEARCHED - searched).toList()) {
                searched++;
                JsonNode child = Outline.childOf(part.json(), name);
                boolean isNamed = part.json().isObject() && words.remove(name);
                if (isNamed || (isCited(child, sentence, words) && cited.add(child.asText()))) {
                    places.add(part.place().appendProperty(name));
                }
                if (child.isContainerNode()) {
                    open.add(new Part(part.place().appendProperty(name), child));
                }
            }
        }
        return places.stream().limit(MOST_PLACES).toList();
    }

    /** A string stands in quotes, or bare if it starts with a digit as a version does, or by its broken character. */
    private static boolean isCited(JsonNode value, String sentence, Set<String> words) {
        String text = value.isTextual() ? value.asText() : "";
        boolean isShort = !text.isEmpty() && text.length() <= LONGEST_QUOTED;
        return (isShort && sentence.contains(Json.quote(text)))
                || (isShort && Character.isDigit(text.charAt(0)) && words.contains(text))
                || (sentence.indexOf('\uFFFD') >= 0 && text.indexOf('\uFFFD') >= 0);
    }
}
