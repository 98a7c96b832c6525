package dev.mcpconformance.internal.wire;

/**
 * Why the kit sent a frame. The frames of other clients have no label.
 *
 * @param check the id of the check that sent it; empty for what the client sends of its own accord
 */
public record Label(String check, Intent intent) {
    /** The check that sends what the user wrote, so that no value in it is the kit's invention. */
    public static final String WRITTEN = "tools.example";

    /** The check whose calls break the tool's schema, so that what the tool makes of them is not judged. */
    public static final String BAD_ARGUMENTS = "tools.validate-input";
}
