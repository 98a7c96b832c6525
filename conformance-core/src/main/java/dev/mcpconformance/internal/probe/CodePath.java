package dev.mcpconformance.internal.probe;

/** The routes that a reply takes through a server. A fault often sits in only one. */
public enum CodePath {
    RESULT,
    ERROR,
    TOOL_RESULT,
    TOOL_ERROR
}
