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
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.rules.Judge;
import dev.mcpconformance.internal.rules.Rules;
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
    private final Selection selection;
    private final Recorder recorder;
    private final List<Task> tasks = new ArrayList<>();
    private final List<Outcome> outcomes = new ArrayList<>();
    private final Tally betweenChecks = new Tally();
    private final List<Finding> mishaps = new ArrayList<>();

    private int done;

    Plan(Client client, Settings settings, Recorder recorder) {
        this.client = client;
        this.recorder = recorder;
        this.selection = settings.selection();
        for (Check check : Checks.ALL) {
            if (applies(check.info()) && selection.runs(check)) {
                Tally tally = new Tally();
                boolean reported = selection.includes(check.info());
                Probe probe = new Probe(
                        client,
                        tally,
                        new Random(31 * settings.seed() + check.info().id().hashCode()),
                        reported);
                check.steps().forEach(step -> tasks.add(new Task(check.info(), step, probe, tally)));
                if (reported) {
                    outcomes.add(new Outcome(check.info(), tally));
                }
            }
        }
    }

    private boolean applies(CheckInfo check) {
        return check.appliesTo(client.revision(), client.transport());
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
        List<Judge> judges = client.connections().stream().map(Outcome::judgeOf).toList();
        Rules.ALL.stream()
                .filter(rule -> applies(rule.info()) && selection.includes(rule.info()))
                .forEach(rule -> outcomes.add(Outcome.of(rule, judges)));
        addErrors();
        recorder.attributeTo(client.revision(), List.of());
        return outcomes;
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
            task.tally().skipped("The run could not go on. " + mishaps.get(0).cause());
        } else if (!task.tally().hasFailed()) {
            long start = System.nanoTime();
            guarded(task.tally(), () -> {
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
            tally.skipped(halt.reason());
        } catch (RuntimeException | StackOverflowError e) {
            Finding mishap = Mishaps.explain(e);
            mishaps.add(mishap);
            tally.add(mishap);
            client.dropSession();
        }
    }

    /** Each error is also offered here, in case no reported check tells it. */
    private void addErrors() {
        Tally limits = new Tally();
        mishaps.forEach(limits::add);
        client.overflow().map(Mishaps::explain).ifPresent(limits::add);
        outcomes.add(new Outcome(Catalogue.LIMIT, limits));
        client.failedRestart()
                .ifPresent(session -> outcomes.add(Outcome.of(Catalogue.START, new Unopened(session).notAgain())));
        Tally named = new Tally();
        client.survey().tools().problems().forEach(named::add);
        outcomes.add(new Outcome(Catalogue.NAMED_TOOL, named));
    }
}
