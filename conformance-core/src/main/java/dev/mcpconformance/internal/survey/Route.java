package dev.mcpconformance.internal.survey;

import dev.mcpconformance.internal.inputs.ListKind;
import dev.mcpconformance.internal.wire.Label;

/** The routes that a reply takes through a server. A fault often sits in only one. */
public enum Route {
    /** {@code ping}, or {@code server/discover} in the stateless era. */
    BASIC("ping.reply"),
    UNKNOWN_METHOD("error.unknown-method"),
    TOOLS("tools.list"),
    TOOL_RESULT("tools.call"),
    UNKNOWN_TOOL("tools.unknown"),
    PROMPTS("prompts.list"),
    PROMPT("prompts.get"),
    UNKNOWN_PROMPT("prompts.unknown-name"),
    RESOURCES("resources.list"),
    TEMPLATES("resources.templates"),
    RESOURCE("resources.read"),
    UNKNOWN_RESOURCE("resources.not-found"),
    COMPLETION("completion.complete"),
    TOOL_ERROR(Label.BAD_ARGUMENTS);

    private final String check;

    Route(String check) {
        this.check = check;
    }

    /** The check that reports it if a plain request is lost on this path. */
    public String check() {
        return check;
    }

    static Route of(ListKind kind) {
        return valueOf(kind.name());
    }
}
