package dev.mcpconformance.internal.schema;

/** What holding a value against a schema showed. */
public sealed interface Validity {
    /** The value fits. */
    record Valid() implements Validity {}

    /**
     * The value does not fit, at this JSON pointer.
     *
     * @param keyword the one that it breaks; may be empty
     * @param schemaPointer where the schema with that keyword stands
     */
    record Invalid(String pointer, String problem, String keyword, String schemaPointer) implements Validity {
        /** Whether another value of the same type could have fitted. */
        public boolean isOfTheValue() {
            return keyword.matches("pattern|enum|const|multipleOf|uniqueItems|(min|max|exclusiveM).*");
        }
    }

    /** The kit cannot tell, which is never the server's fault. */
    record Undecided(String reason) implements Validity {}
}
