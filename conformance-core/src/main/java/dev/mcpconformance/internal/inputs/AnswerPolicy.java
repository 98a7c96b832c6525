package dev.mcpconformance.internal.inputs;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * How the kit answers what the server asks in the course of one call.
 *
 * @param written the user's answers to its elicitations, in order
 * @param otherwise how it answers when those have run out
 * @param text what it types into forms, and what its model says
 */
public record AnswerPolicy(List<JsonNode> written, Choice otherwise, String text) {
    /** What the user and the model do. */
    public enum Choice {
        DECLINE,
        CANCEL,
        /** The client answers with a JSON-RPC error. */
        FAIL,
        /** The user accepts each form, with values from its schema. */
        ACCEPT,
        /** The same, and the model calls a tool whenever it is offered one. */
        ACCEPT_AND_USE_TOOLS,
        /** The user accepts each form, with values that break its schema. */
        ACCEPT_INVALID,
        /** Nobody answers until the check that made the call does. */
        HOLD
    }

    /** After so many turns the model stops calling tools. It is less than the most rounds that a call may take. */
    public static final int MOST_TOOL_TURNS = 30;

    /** For any call that the kit may not explore. */
    public static final AnswerPolicy DECLINING = of(Choice.DECLINE);

    public static final AnswerPolicy ACCEPTING = of(Choice.ACCEPT);

    public static AnswerPolicy of(Choice choice) {
        return new AnswerPolicy(List.of(), choice, Arguments.TEXT);
    }

    public AnswerPolicy after(List<JsonNode> answers) {
        return new AnswerPolicy(answers, otherwise, text);
    }

    public AnswerPolicy saying(String other) {
        return new AnswerPolicy(written, otherwise, other);
    }

    /** Whether it makes up answers, which only the consent to explore allows. */
    public boolean improvises() {
        return otherwise == Choice.ACCEPT
                || otherwise == Choice.ACCEPT_AND_USE_TOOLS
                || otherwise == Choice.ACCEPT_INVALID;
    }

    public boolean holds() {
        return otherwise == Choice.HOLD;
    }
}
