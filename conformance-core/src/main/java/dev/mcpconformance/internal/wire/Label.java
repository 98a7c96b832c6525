package dev.mcpconformance.internal.wire;

/**
 * Why the kit sent a frame. The frames of other clients have no label.
 *
 * @param check the id of the check that sent it; empty for what the client sends of its own accord
 */
public record Label(String check, Intent intent) {}
