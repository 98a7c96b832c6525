package dev.mcpconformance.internal.shape;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One member that does not have its shape.
 *
 * @param problem completes a sentence that starts with the pointer
 * @param subject the tool, prompt or resource that the member belongs to
 */
public record Mismatch(
        String requirement,
        Kind kind,
        String pointer,
        String problem,
        String habit,
        @Nullable String subject) {
    private static final Pattern INDEX = Pattern.compile("/\\d++(?=/|$)");

    /** What sort of mistake it is. */
    public enum Kind {
        /** {@code null} for an absent member. */
        NULL,
        /** {@code []} for an empty object. */
        EMPTY_ARRAY,
        MISSING,
        WRONG_VALUE,
        /** The type is right, and the content breaks a rule that the specification gives in prose. */
        FORMAT,
        /** The same, where no MUST plainly covers it. */
        DOUBTFUL_FORMAT,
        /** The same, where no client minds. */
        UNUSUAL_FORMAT,
        /** The text has a MUST for a member that the schema leaves optional. */
        DISPUTED;

        public boolean isOfSyntax() {
            return this == FORMAT || this == DOUBTFUL_FORMAT || this == UNUSUAL_FORMAT;
        }
    }

    /** The fault that a wrong value at this place stands for. Nulls and empty arrays are a serializer's habit, wherever they are. */
    public static String habit(String pointer, JsonNode value) {
        if (value.isNull()) {
            return "null";
        }
        return value.isArray() && value.isEmpty()
                ? "empty array"
                : INDEX.matcher(pointer).replaceAll("/*");
    }

    public String describe() {
        return pointer + " " + problem;
    }
}
