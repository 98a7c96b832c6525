package dev.mcpconformance.internal.result;

import java.util.Set;

/**
 * How much of a check a run sent. It decides whether a pass shows that a known failure is fixed.
 *
 * @param complete whether all was sent that could show the check a fault
 * @param grants what the user allowed the run to call, each as an option with its value
 * @param unusedSubjects the tools, prompts and resources that are listed, and whose results the check did not see
 */
public record Reach(boolean complete, Set<String> grants, Set<String> unusedSubjects) {
    public static final Reach PARTIAL = new Reach(false, Set.of(), Set.of());

    /** Whether the run would have shown a fault of this subject, which is empty for a fault that has none. */
    public boolean covers(String subject) {
        return complete && !unusedSubjects.contains(subject);
    }
}
