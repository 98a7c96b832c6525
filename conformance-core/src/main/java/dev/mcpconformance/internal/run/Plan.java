package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Checks;
import dev.mcpconformance.internal.checks.Visit;
import dev.mcpconformance.internal.probe.Client;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.Opening;
import dev.mcpconformance.internal.probe.Prelude;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Skip;
import dev.mcpconformance.internal.result.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/** Runs the checks of one revision: visit by visit, each on a connection of its own, and within a visit stage by stage. */
final class Plan {
    private static final int MOST_MISHAPS = 2;

    /** One step of one check. */
    private record Task(CheckInfo check, Check.Step step, Probe probe, Tally tally) {}

    private final Client client;
    private final Recorder recorder;
    private final List<Task> tasks = new ArrayList<>();
    private final Conclusion conclusion;
    private final Tally betweenChecks = new Tally();
    private final List<Finding> mishaps = new ArrayList<>();

    private int done;

    Plan(Client client, Settings settings, Recorder recorder, Secrets secrets) {
        this.client = client;
        this.recorder = recorder;
        this.conclusion = new Conclusion(client, settings, secrets);
        Selection selection = settings.selection();
        for (Check check : Checks.ALL) {
            if (check.info().appliesTo(client.revision(), client.transport()) && selection.runs(check)) {
                Tally tally = new Tally();
                boolean reported = selection.includes(check.info());
                Probe probe = new Probe(
                        client,
                        tally,
                        new Random(31 * settings.seed() + check.info().id().hashCode()),
                        reported);
                check.steps().forEach(step -> tasks.add(new Task(check.info(), step, probe, tally)));
                conclusion.add(check.info(), tally);
            }
        }
    }

    List<Outcome> run() {
        for (Visit visit : Visit.values()) {
            List<Task> ofVisit =
                    tasks.stream().filter(task -> task.step().visit() == visit).toList();
            if (!ofVisit.isEmpty()) {
                visit(ofVisit);
            }
        }
        guarded(betweenChecks, client::endSession);
        recorder.attributeTo(client.revision(), List.of());
        return conclusion.outcomes(mishaps);
    }

    private void visit(List<Task> ofVisit) {
        for (Check.Stage stage : Check.Stage.values()) {
            List<Task> ofStage = ofVisit.stream()
                    .filter(task -> task.step().stage() == stage)
                    .toList();
            if (stage == Check.Stage.OPENING) {
                open(
                        ofStage,
                        ofVisit.stream()
                                .flatMap(task -> task.step().prelude().stream())
                                .collect(Collectors.toSet()));
                continue;
            }
            if (stage.mayUpset() && !ofStage.isEmpty()) {
                // What is overdue from valid input must not be excused by what follows.
                guarded(betweenChecks, client::settleValidInput);
            }
            ofStage.forEach(task -> perform(task, () -> {}));
            if (stage == Check.Stage.MAIN && !ofStage.isEmpty() && mishaps.size() < MOST_MISHAPS) {
                guarded(betweenChecks, client::confirmService);
            }
        }
        guarded(betweenChecks, client::leaveSession);
    }

    /** Checks share one opening, and get one each only if the server does not accept it. */
    private void open(List<Task> openers, Set<Prelude> prelude) {
        AtomicBoolean shared = new AtomicBoolean();
        if (openers.size() > 1 && mishaps.size() < MOST_MISHAPS) {
            recorder.attributeTo(
                    client.revision(), openers.stream().map(Task::check).toList());
            guarded(betweenChecks, () -> shared.set(client.openShared(opening(openers), prelude)));
        }
        for (Task task : openers) {
            perform(task, shared.get() ? () -> {} : () -> client.open(opening(List.of(task))));
        }
    }

    private Opening opening(List<Task> openers) {
        Opening opening = client.plainOpening();
        for (Task task : openers) {
            opening = task.step().opening().orElseThrow().apply(opening);
        }
        return opening;
    }

    private void perform(Task task, Runnable preparation) {
        recorder.progress().step(client.revision(), task.check(), done++, tasks.size());
        recorder.attributeTo(client.revision(), List.of(task.check()));
        if (mishaps.size() >= MOST_MISHAPS) {
            task.tally()
                    .skipped(Skip.blocked(
                            "The run could not go on. " + mishaps.get(0).cause()));
        } else if (!task.tally().hasFailed()) {
            long start = System.nanoTime();
            guarded(task.tally(), () -> {
                client.obstacles().requireNoOutage();
                preparation.run();
                task.step().body().accept(task.probe());
                task.tally().judged();
            });
            task.tally().spent(Durations.since(start));
        }
    }

    private void guarded(Tally tally, Runnable work) {
        try {
            work.run();
        } catch (Halt halt) {
            tally.skipped(halt.skip());
            halt.obstacle().ifPresent(client.obstacles()::add);
        } catch (RuntimeException | StackOverflowError e) {
            Finding mishap = Mishaps.explain(e);
            mishaps.add(mishap);
            tally.add(mishap);
            client.dropSession();
        }
    }
}
