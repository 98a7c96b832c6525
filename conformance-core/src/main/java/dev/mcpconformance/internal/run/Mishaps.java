package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Obstacle;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.wire.LimitExceeded;
import dev.mcpconformance.internal.wire.Unreachable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** Puts into words what stopped a run or a check. None of it is the server's failure. */
public final class Mishaps {
    private static final int STACK_LINES = 6;

    private Mishaps() {}

    public static Finding explain(Throwable thrown) {
        String message = String.valueOf(thrown.getMessage());
        if (thrown instanceof Unreachable absence) {
            List<Evidence> received =
                    absence.received().isEmpty() ? List.of() : List.of(Evidence.of("response", absence.received()));
            return Finding.error(message, Exhibits.join(received, Exhibits.stderr(absence.output())))
                    .showing(Symptom.MISHAP, message);
        }
        if (thrown instanceof Halt halt) {
            return Finding.error(
                    message, halt.obstacle().map(Obstacle::evidence).orElse(List.of()));
        }
        if (thrown instanceof LimitExceeded || thrown instanceof UncheckedIOException) {
            return Finding.error(message, List.of()).showing(Symptom.MISHAP, message);
        }
        List<Evidence> stack = Stream.of(thrown.getStackTrace())
                .limit(STACK_LINES)
                .map(at -> Evidence.of("at", at.toString()))
                .toList();
        return Finding.error("This is a defect of the kit, not of the server. Please report it: " + thrown, stack)
                .showing(Symptom.MISHAP, thrown.toString());
    }

    /** What a run needs and did not get, if this was thrown outside any check. */
    public static CheckInfo precondition(RuntimeException thrown) {
        if (thrown instanceof Halt) {
            return Catalogue.INCOMPLETE;
        }
        if (thrown instanceof Unreachable absence && absence.isOfLogin()) {
            return Catalogue.LOGIN;
        }
        return thrown instanceof LimitExceeded ? Catalogue.LIMIT : Catalogue.START;
    }
}
