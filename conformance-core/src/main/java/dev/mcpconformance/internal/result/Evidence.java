package dev.mcpconformance.internal.result;

/**
 * One labelled line of a failure, such as a frame that was sent.
 *
 * @param note what to know about it, such as how long it took; may be empty
 */
public record Evidence(String label, String text, String note) {
    public static Evidence of(String label, String text) {
        return new Evidence(label, text, "");
    }
}
