package dev.mcpconformance.internal.result;

import java.util.List;

/**
 * What a warning or a failure has beyond its words. Its text is masked.
 *
 * @param advice whether it is a warning that no correct client in use suffers from
 * @param script the fewest frames found that show it
 * @param repro a line for a shell that shows it without the kit; empty if none can
 * @param alsoIn the official SDKs that have the same fault
 */
public record Fault(
        Key key, boolean advice, Reproduced reproduced, List<String> script, String repro, List<String> alsoIn) {
    /** That of a result which shows no fault of the server. */
    public static final Fault NONE = new Fault(Key.NONE, false, Reproduced.NOT_TRIED, List.of(), "", List.of());
}
