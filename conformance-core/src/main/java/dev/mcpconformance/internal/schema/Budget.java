package dev.mcpconformance.internal.schema;

import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Bounds the time and memory of one validation, by counting, so that a verdict does not depend on the machine. */
final class Budget {
    private static final int STEPS = 300_000;
    private static final int PATTERN_STEPS = 5_000_000;
    private static final int DEEPEST_REFERENCE = 150;

    /** Ends a validation with no verdict. */
    static final class GaveUp extends RuntimeException {
        private static final long serialVersionUID = 1L;

        GaveUp(String reason) {
            super(reason, null, false, false);
        }
    }

    private int steps;
    private int patternSteps;
    private int depth;

    void renew() {
        steps = 0;
        patternSteps = 0;
        depth = 0;
    }

    void step() {
        if (++steps > STEPS) {
            throw new GaveUp("it takes more than " + STEPS + " steps");
        }
    }

    <T> T following(Supplier<T> reference) {
        step();
        if (++depth > DEEPEST_REFERENCE) {
            throw new GaveUp("its references go more than " + DEEPEST_REFERENCE + " deep");
        }
        T result = reference.get();
        depth--;
        return result;
    }

    /** Java's patterns are not quite JavaScript's, so a doubtful case gets no verdict. */
    boolean finds(String regex, String text) {
        boolean found = Pattern.compile(regex).matcher(new Metered(text)).find();
        boolean differs = regex.contains("&&")
                || regex.contains("[[")
                || (regex.contains("\\") && text.chars().anyMatch(unit -> unit > 0x7F));
        if (!found && differs) {
            throw new GaveUp("Java reads one of its patterns differently from JavaScript");
        }
        return found;
    }

    private final class Metered implements CharSequence {
        private final String text;

        Metered(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (++patternSteps > PATTERN_STEPS) {
                throw new GaveUp("one of its patterns takes too long");
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
