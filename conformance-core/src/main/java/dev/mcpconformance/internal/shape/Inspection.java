package dev.mcpconformance.internal.shape;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What came of holding one message against its shape. It stays small however many members are wrong. */
public final class Inspection {
    private static final int MOST_FOR_A_REQUIREMENT = 50;

    private final Map<String, List<Mismatch>> byRequirement = new LinkedHashMap<>();
    private String requirement = "";
    private @Nullable String subject;

    private Inspection() {}

    public static Inspection none() {
        return new Inspection();
    }

    static Inspection of(Shape shape, JsonNode message) {
        Inspection inspection = new Inspection();
        shape.inspect(Place.root(message), inspection);
        return inspection;
    }

    /** Whether the message had a member that this requirement is about. */
    public boolean covers(String key) {
        return byRequirement.containsKey(key);
    }

    public List<Mismatch> mismatches(String key) {
        return byRequirement.getOrDefault(key, List.of());
    }

    public List<Mismatch> mismatches() {
        return byRequirement.values().stream().flatMap(List::stream).toList();
    }

    void under(String key, Runnable inspect) {
        String outer = requirement;
        requirement = key;
        byRequirement.computeIfAbsent(key, unseen -> new ArrayList<>());
        inspect.run();
        requirement = outer;
    }

    void about(@Nullable String name, Runnable inspect) {
        String outer = subject;
        subject = name;
        inspect.run();
        subject = outer;
    }

    /** The value is not what it must be, as in "a string". */
    void expected(Place place, String what) {
        JsonNode value = place.value();
        String problem = "is " + Json.describe(value) + ". It must be " + what + ".";
        if (value.isNull()) {
            add(Mismatch.Kind.NULL, place, problem + " Leave out an optional member that has no value.");
        } else if (value.isArray() && value.isEmpty() && what.equals(Shape.AN_OBJECT)) {
            add(Mismatch.Kind.EMPTY_ARRAY, place, problem + " Write an empty object as {}, not as [].");
        } else {
            add(value.isMissingNode() ? Mismatch.Kind.MISSING : Mismatch.Kind.WRONG_VALUE, place, problem);
        }
    }

    void add(Mismatch.Kind kind, Place place, String problem) {
        List<Mismatch> found = requireNonNull(byRequirement.get(requirement), "A shape names no requirement");
        if (found.size() < MOST_FOR_A_REQUIREMENT) {
            String pointer = place.pointer();
            found.add(new Mismatch(
                    requirement,
                    kind,
                    pointer,
                    problem,
                    kind.isOfSyntax() ? "format/" + requirement : Mismatch.habit(pointer, place.value()),
                    subject));
        }
    }
}
