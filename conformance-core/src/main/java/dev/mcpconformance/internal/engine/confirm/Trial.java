package dev.mcpconformance.internal.engine.confirm;

import dev.mcpconformance.internal.client.Journal;
import dev.mcpconformance.internal.client.Session;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One playing of a script, and what it showed.
 *
 * @param origins for each entry of the session, the one that it repeats
 */
record Trial(Script script, Session session, List<Suspect> found, Map<Journal.Entry, Journal.Entry> origins) {

    /** The same fault, wherever in the script it showed. */
    Optional<Suspect> showing(Suspect suspect) {
        return found.stream().filter(suspect::isRepeatedBy).findFirst();
    }

    /** The same fault, drawn by the suspect's own input. */
    Optional<Suspect> showingOnItsOwn(Suspect suspect) {
        boolean hasOwnStep = suspect.symptom().isOfPairing()
                && !suspect.symptom().isStop()
                && script.origins().contains(suspect.entry());
        return found.stream()
                .filter(suspect::isRepeatedBy)
                .filter(again -> !hasOwnStep || origins.get(again.entry()) == suspect.entry())
                .findFirst();
    }

    /** The step that the same fault showed on. */
    Optional<Journal.Entry> struck(Suspect suspect) {
        return showing(suspect).map(again -> origins.get(again.entry()));
    }

    /** What was sent for the steps of the script. */
    List<Journal.Entry> steps() {
        return session.journal().entries().stream().filter(origins::containsKey).toList();
    }

    /** Whether the server was still serving when it was sent this. */
    boolean reached(Journal.Entry origin) {
        return origins.containsValue(origin);
    }
}
