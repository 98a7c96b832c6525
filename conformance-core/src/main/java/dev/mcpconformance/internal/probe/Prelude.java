package dev.mcpconformance.internal.probe;

/** What a check would like sent before {@code initialize}, on a process that is started anyway. */
public enum Prelude {
    DISCOVER,
    BYTE_ORDER_MARK
}
