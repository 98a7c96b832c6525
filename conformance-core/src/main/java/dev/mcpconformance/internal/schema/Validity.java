package dev.mcpconformance.internal.schema;

import java.util.Set;

/** What holding a value against a schema showed. */
public sealed interface Validity {
    /** The value fits. */
    record Valid() implements Validity {}

    /**
     * The value does not fit, at this JSON pointer.
     *
     * @param keyword the one that it breaks; may be empty
     */
    record Invalid(String pointer, String problem, String keyword) implements Validity {
        /** Whether another string could have fitted. */
        public boolean isOfText() {
            return Set.of("pattern", "enum", "const", "minLength", "maxLength").contains(keyword);
        }
    }

    /** The kit cannot tell, which is never the server's fault. */
    record Undecided(String reason) implements Validity {}
}
