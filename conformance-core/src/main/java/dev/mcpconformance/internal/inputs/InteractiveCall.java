package dev.mcpconformance.internal.inputs;

import dev.mcpconformance.internal.ledger.Interaction;

/**
 * A call that may be repeated, and that has elicited, sampled, taken rounds or run as a task.
 *
 * @param answers how the kit may answer it
 * @param usual how it went
 */
public record InteractiveCall(Question question, AnswerPolicy answers, Interaction usual) {
    /** Whether the kit may vary the call, and give any answer. */
    public boolean mayBeExplored() {
        return answers.improvises();
    }

    public boolean succeeds() {
        return usual.last().isSuccess();
    }

    /** Whether it asks for input by itself, and not as a task. */
    public boolean asks() {
        return usual.task().isEmpty() && !usual.requests().isEmpty() && !usual.isEndless();
    }

    /** The tool, the prompt or the resource. */
    public String subject() {
        return question.params().path("uri").asText(question.name());
    }
}
