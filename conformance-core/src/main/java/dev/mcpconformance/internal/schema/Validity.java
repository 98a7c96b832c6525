package dev.mcpconformance.internal.schema;

/** What holding a value against a schema showed. */
public sealed interface Validity {
    /** The value fits. */
    record Valid() implements Validity {}

    /** The value does not fit, at this JSON pointer. */
    record Invalid(String pointer, String problem) implements Validity {}

    /** The kit cannot tell, which is never the server's fault. */
    record Undecided(String reason) implements Validity {}
}
