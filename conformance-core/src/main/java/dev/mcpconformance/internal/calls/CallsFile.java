package dev.mcpconformance.internal.calls;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.JsonFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The calls that the user wrote.
 *
 * @param variables the environment variables that its entries read
 */
public record CallsFile(Path path, List<Example> examples, Map<String, String> variables) {
    public static final int FORMAT = 1;

    /** What is wrong with the file throws {@link IllegalArgumentException} with a message for users. */
    public static CallsFile read(Path path, Map<String, String> environment) {
        JsonFile file = JsonFile.read(path, "calls file");
        Section top = new Section(file, JsonPointer.empty());
        requireFormat(top);
        file.repeatedMember().ifPresent(place -> {
            throw file.refusal(place, quote(place.last().getMatchingProperty()) + " is given twice. Keep one.");
        });
        top.allowOnly(List.of("format", "calls", "$schema"));
        if (!file.json().path("calls").isArray()) {
            throw top.refusal("calls", "\"calls\" must be an array of entries.");
        }

        List<Example> examples = new ArrayList<>();
        Set<String> names = new HashSet<>();
        Set<String> kept = new HashSet<>();
        Map<String, String> variables = new HashMap<>();
        for (int at = 0; at < file.json().path("calls").size(); at++) {
            Section entry = new Section(file, JsonPointer.compile("/calls/" + at));
            Example example = new EntryReader(entry, path, names).read();
            for (String reference : example.skip().isEmpty() ? example.references() : List.<String>of()) {
                if (reference.startsWith(References.ENVIRONMENT)) {
                    String variable = reference.substring(References.ENVIRONMENT.length());
                    if (!environment.containsKey(variable)) {
                        throw entry.refusal("The environment variable " + quote(variable) + " is not set.");
                    }
                    variables.put(variable, requireNonNull(environment.get(variable)));
                } else if (!kept.contains(reference)) {
                    throw entry.refusal("No earlier entry keeps a value named " + quote(reference)
                            + ". For an environment variable write ${env:NAME}, and for plain text $${.");
                }
            }
            kept.addAll(example.keep().keySet());
            examples.add(example);
        }
        return new CallsFile(path, List.copyOf(examples), Map.copyOf(variables));
    }

    private static void requireFormat(Section top) {
        JsonNode format = top.json().path("format");
        if (format.isIntegralNumber() && format.asLong() > FORMAT) {
            throw top.refusal(
                    "format", "The file has format " + format.asText() + ", which needs a later version of the kit.");
        }
        if (!format.isNumber() || format.asDouble() != FORMAT) {
            throw top.refusal(
                    "format",
                    "\"format\" must be the number " + FORMAT + ". A calls file is an object like {\"format\": "
                            + FORMAT + ", \"calls\": []}.");
        }
    }

    static String quote(String text) {
        return Json.quote(Excerpts.cut(text, 60));
    }

    /** What references can stand for before any call is made. */
    public Map<String, JsonNode> initialValues() {
        return variables.entrySet().stream()
                .collect(Collectors.toMap(
                        variable -> References.ENVIRONMENT + variable.getKey(),
                        variable -> TextNode.valueOf(variable.getValue())));
    }
}
