package dev.mcpconformance.internal.engine;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.survey.Route;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Packs the steps of checks onto as few connections as their needs allow. It sends nothing. */
final class Scheduler {
    /** One step of one check. */
    record Task(Check check, Check.Step step) {}

    /**
     * The work of one connection.
     *
     * @param openers the tasks that share its opening; none for the connection of the survey
     */
    record Turn(List<Task> openers, List<Task> others) {}

    private Scheduler() {}

    static List<Turn> plan(List<Check> checks, Opening plain, TransportKind transport) {
        List<Task> tasks = checks.stream()
                .flatMap(check -> check.steps().stream().map(step -> new Task(check, step)))
                .sorted(Comparator.comparing((Task task) -> task.step().need())
                        .thenComparing(
                                task -> task.step().route().map(Route::ordinal).orElse(-1)))
                .toList();
        List<Turn> turns = new ArrayList<>(List.of(new Turn(new ArrayList<>(), new ArrayList<>())));
        tasks.stream()
                .filter(task -> task.step().need() == Need.OPENING)
                .forEach(task -> addOpener(turns, task, plain, transport));
        if (turns.size() == 1 && tasks.stream().anyMatch(task -> task.step().need() == Need.ANOTHER_CONNECTION)) {
            turns.add(new Turn(List.of(), new ArrayList<>()));
        }
        for (Task task : tasks) {
            switch (task.step().need()) {
                case OPENING -> {}
                case TIME_TO_LISTEN, NOTHING, EACH_ROUTE, TIME_AFTER_LISTING, CHANGE_OF_STATE, LAST_TURN ->
                    turns.get(0).others().add(task);
                case ANOTHER_CONNECTION, ODD_INPUT, REOPENING ->
                    turns.get(turns.size() - 1).others().add(task);
                case IDLE_SERVER ->
                    turns.get(Math.min(1, turns.size() - 1)).others().add(task);
            }
        }
        return turns;
    }

    private static void addOpener(List<Turn> turns, Task task, Opening plain, TransportKind transport) {
        if (task.step().opening().apply(plain).equals(plain)) {
            turns.get(0).others().add(task);
            return;
        }
        // Over HTTP a session costs little, and what goes before its opening would be another client's request.
        Predicate<Task> goesAlone = opener -> transport != TransportKind.STDIO
                && opener.step().opening().apply(plain).hasPrelude();
        Optional<Turn> shared = turns.stream()
                .skip(1)
                .filter(turn -> !goesAlone.test(task)
                        && turn.openers().stream()
                                .allMatch(other -> !goesAlone.test(other) && commute(task, other, plain)))
                .findFirst();
        shared.ifPresentOrElse(
                turn -> turn.openers().add(task),
                () -> turns.add(new Turn(new ArrayList<>(List.of(task)), new ArrayList<>())));
    }

    /** Two changes can share an opening if neither undoes the other. */
    private static boolean commute(Task one, Task other, Opening plain) {
        return opening(List.of(one, other), plain).equals(opening(List.of(other, one), plain));
    }

    static Opening opening(List<Task> openers, Opening plain) {
        Opening opening = plain;
        for (Task task : openers) {
            opening = task.step().opening().apply(opening);
        }
        return opening;
    }
}
