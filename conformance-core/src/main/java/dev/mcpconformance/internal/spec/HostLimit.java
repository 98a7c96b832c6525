package dev.mcpconformance.internal.spec;

import java.time.LocalDate;
import java.util.List;
import java.util.Locale;

/**
 * What one host, or one model's API, does not take of a tool that the specification allows.
 *
 * @param value its meaning depends on the kind
 * @param outcome what becomes of the tool, as a passive clause that "by" and the host can follow
 * @param dated when the source was written, or the version that it describes
 * @param checked when the row was last held against its source
 * @param basis what kind of source it is, and what it leaves open
 */
public record HostLimit(
        Kind kind,
        String host,
        String value,
        Effect effect,
        String outcome,
        String dated,
        LocalDate checked,
        String basis,
        String source) {
    public enum Kind {
        /** The value is a regular expression that a tool's name must match. */
        NAME_PATTERN,
        /** The value is the longest name that fits beside the shortest prefix that the host can add. */
        NAME_LENGTH,
        /** The value is a regular expression that each top-level property's name must match. */
        PROPERTY_PATTERN,
        /** The value lists the keywords that may not stand at the root. */
        ROOT_KEYWORDS,
        /** An array has no items. For this and the next three, the value lists the keywords that the host looks below. */
        ITEMS_MISSING,
        /** The same, where "array" is one of a list of types. */
        ITEMS_MISSING_IN_TYPE_LIST,
        ITEMS_FALSE,
        /** A tuple as draft 7 writes it. */
        ITEMS_LIST,
        /** It has no value. */
        DESCRIPTION_MISSING,
        /** The value is the most characters. */
        DESCRIPTION_LENGTH,
        /** The value is the most bytes, in the keywords that {@link #SCHEMA_KEYWORDS} lists. */
        SCHEMA_SIZE,
        /** The value lists the keywords that the host passes on. Losing the others is too common to report. */
        SCHEMA_KEYWORDS,
        /** A property's schema is true. For this and the next, the value lists the keywords that the host looks below. */
        PROPERTY_TRUE,
        /** An object requires a name that is not among its properties. */
        REQUIRED_UNDEFINED,
        /** The value is the most tools in one request. */
        TOOL_COUNT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** From the gravest to the mildest. */
    public enum Effect {
        REFUSES,
        DROPS,
        REWRITES
    }

    public int number() {
        return Integer.parseInt(value);
    }

    public List<String> words() {
        return List.of(value.split(" "));
    }
}
