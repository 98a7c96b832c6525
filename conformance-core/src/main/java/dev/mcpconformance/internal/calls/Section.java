package dev.mcpconformance.internal.calls;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.JsonFile;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One object of a calls file. A member that is not as it should be is refused with its line. */
record Section(JsonFile file, JsonPointer place) {

    JsonNode json() {
        return file.json().at(place);
    }

    int line() {
        return file.lineOf(place);
    }

    IllegalArgumentException refusal(String problem) {
        return file.refusal(place, problem);
    }

    IllegalArgumentException refusal(String member, String problem) {
        return file.refusal(place.appendProperty(member), problem);
    }

    List<String> members() {
        return json().properties().stream().map(member -> member.getKey()).toList();
    }

    void allowOnly(List<String> known) {
        for (String member : members()) {
            if (!known.contains(member)) {
                throw refusal(
                        member,
                        CallsFile.quote(member) + " is not a member here. Choose from " + listed(known.stream()) + ".");
            }
        }
    }

    /** Empty if the member is left out, as are the others. */
    Optional<String> text(String member) {
        JsonNode value = json().path(member);
        if (!value.isMissingNode() && (!value.isTextual() || value.asText().isBlank())) {
            throw refusal(member, CallsFile.quote(member) + " must be a string that is not empty.");
        }
        return Optional.ofNullable(value.textValue());
    }

    Optional<Section> object(String member) {
        if (json().has(member) && !json().path(member).isObject()) {
            throw refusal(member, CallsFile.quote(member) + " must be an object.");
        }
        return Optional.of(new Section(file, place.appendProperty(member))).filter(any -> json().has(member));
    }

    List<Section> items(String member) {
        if (json().has(member) && !json().path(member).isArray()) {
            throw refusal(member, CallsFile.quote(member) + " must be an array, in [ and ].");
        }
        return IntStream.range(0, json().path(member).size())
                .mapToObj(at -> new Section(file, place.appendProperty(member).appendIndex(at)))
                .toList();
    }

    /** One of these words, in any letter case. */
    <T extends Enum<T>> Optional<T> choice(String member, List<T> choices) {
        return text(member)
                .map(word -> choices.stream()
                        .filter(choice -> choice.name().equalsIgnoreCase(word.strip()))
                        .findFirst()
                        .orElseThrow(() -> refusal(
                                member,
                                CallsFile.quote(member) + " must be one of "
                                        + listed(choices.stream()
                                                .map(choice -> choice.name().toLowerCase(Locale.ROOT))) + " here.")));
    }

    /** The text stands in or for this member. */
    JsonPointer pointer(String member, String text) {
        if (!text.isEmpty() && !text.startsWith("/")) {
            throw refusal(
                    member,
                    CallsFile.quote(text)
                            + " is not a JSON pointer. One starts with a slash, as in \"/content/0/text\".");
        }
        return JsonPointer.compile(text);
    }

    private static String listed(Stream<String> words) {
        return words.map(CallsFile::quote).collect(Collectors.joining(", "));
    }
}
