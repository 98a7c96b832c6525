package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.wire.LimitExceeded;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** Puts into words what stopped a run or a check. None of it is the server's failure. */
final class Mishaps {
    private static final int STACK_LINES = 6;

    private Mishaps() {}

    static Finding explain(Throwable thrown) {
        String message = String.valueOf(thrown.getMessage());
        if (thrown instanceof LimitExceeded || thrown instanceof UncheckedIOException) {
            return Finding.error(message, List.of()).telling("mishap/" + message);
        }
        List<Evidence> stack = Stream.of(thrown.getStackTrace())
                .limit(STACK_LINES)
                .map(at -> Evidence.of("at", at.toString()))
                .toList();
        return Finding.error("This is a defect of the kit, not of the server. Please report it: " + thrown, stack)
                .telling("mishap/" + thrown);
    }
}
