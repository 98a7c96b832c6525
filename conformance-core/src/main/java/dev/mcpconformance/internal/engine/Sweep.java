package dev.mcpconformance.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Observations;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.engine.confirm.Suspect;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Skip;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.run.Mishaps;
import dev.mcpconformance.internal.survey.Survey;
import dev.mcpconformance.internal.wire.Unreachable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs checks on shared connections. What they and the rules find there are only suspects. */
final class Sweep {
    private static final int MOST_MISHAPS = 2;

    private final Client client;
    private final Survey survey;
    private final long seed;
    private final Progress progress;
    private final Map<Check, Observations> observations = new LinkedHashMap<>();
    private final List<Finding> mishaps = new ArrayList<>();
    private final List<Session> earlier;
    private boolean isShutOut;
    private int done;
    private int total;

    /** The sessions that were {@code earlier} are not this sweep's. */
    Sweep(Client client, Survey survey, List<Check> checks, long seed, Progress progress, List<Session> earlier) {
        this.client = client;
        this.survey = survey;
        this.seed = seed;
        this.progress = progress;
        this.earlier = earlier;
        checks.forEach(check -> observations.put(check, new Observations()));
    }

    void run() {
        List<Scheduler.Turn> turns = Scheduler.plan(
                List.copyOf(observations.keySet()), client.sessions().plainOpening(), client.transport());
        total = turns.stream()
                .mapToInt(turn -> turn.openers().size() + turn.others().size())
                .sum();
        for (Scheduler.Turn turn : turns) {
            open(turn.openers());
            Need previous = Need.OPENING;
            for (Scheduler.Task task : turn.others()) {
                if (task.step().need() == Need.ODD_INPUT && previous != Need.ODD_INPUT) {
                    // A late reply to valid input must not be excused by what follows.
                    guarded(new Tally(), client.current()::settle);
                }
                previous = task.step().need();
                perform(task, () -> prepare(task));
            }
            guarded(new Tally(), survey.tools()::finishAsides);
            guarded(new Tally(), client::showStillServing);
            guarded(new Tally(), client.sessions()::leave);
        }
        guarded(new Tally(), client.sessions()::end);
    }

    private void prepare(Scheduler.Task task) {
        Need need = task.step().need();
        if (need == Need.OPENING || need == Need.IDLE_SERVER) {
            if (need == Need.IDLE_SERVER && client.current().isBusy()) {
                client.sessions().end();
            }
            client.session();
        }
    }

    /** Checks share one opening. If the server does not take it, those with a prelude get their own, and then all do. */
    private void open(List<Scheduler.Task> openers) {
        Opening plain = client.sessions().plainOpening();
        if (openers.size() > 1 && openShared(openers, plain)) {
            openers.forEach(task -> perform(task, () -> {}));
            return;
        }
        Map<Boolean, List<Scheduler.Task>> byPrelude = openers.stream()
                .collect(Collectors.partitioningBy(
                        task -> task.step().opening().apply(plain).hasPrelude()));
        List<Scheduler.Task> withPrelude = requireNonNull(byPrelude.get(true));
        boolean hasItsAnswer = openers.size() > 1 && client.current().acceptedDiscover();
        for (Scheduler.Task task : withPrelude.isEmpty() ? openers : withPrelude) {
            perform(
                    task,
                    hasItsAnswer
                            ? () -> {}
                            : () -> client.sessions()
                                    .open(
                                            Scheduler.opening(List.of(task), plain),
                                            task.check().info().id()));
        }
        if (!withPrelude.isEmpty()) {
            open(requireNonNull(byPrelude.get(false)));
        }
    }

    private boolean openShared(List<Scheduler.Task> openers, Opening plain) {
        // The check that chose the id reports what befalls it.
        String check = openers.stream()
                .filter(task -> !task.step().opening().apply(plain).id().equals(plain.id()))
                .findFirst()
                .orElse(openers.get(0))
                .check()
                .info()
                .id();
        AtomicBoolean serves = new AtomicBoolean();
        if (mishaps.size() < MOST_MISHAPS) {
            guarded(new Tally(), () -> serves.set(client.openShared(Scheduler.opening(openers, plain), check)));
        }
        return serves.get();
    }

    private void perform(Scheduler.Task task, Runnable preparation) {
        CheckInfo check = task.check().info();
        Observations seen = observationsOf(task.check());
        Tally tally = seen.tally();
        progress.step(client.revision(), check, done++, total);
        if (mishaps.size() >= MOST_MISHAPS) {
            tally.skipped(
                    Skip.blocked("The run could not go on. " + mishaps.get(0).cause()));
        } else if (!tally.hasFailed()) {
            long start = System.nanoTime();
            guarded(tally, () -> {
                client.obstacles().requireNoOutage();
                preparation.run();
                task.step().body().accept(new Probe(client, survey, check.id(), seen, seed), client.current());
                tally.judged();
            });
            guarded(tally, client.sessions()::endThoseBeside);
            tally.spent(Durations.since(start));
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
            isShutOut |= e instanceof Unreachable;
            tally.add(mishap);
            client.sessions().drop();
        }
    }

    Set<Check> checks() {
        return observations.keySet();
    }

    Observations observationsOf(Check check) {
        return requireNonNull(observations.get(check));
    }

    List<Finding> mishaps() {
        return List.copyOf(mishaps);
    }

    /** Whether the server could no longer be reached, or no longer let the kit in. */
    boolean isShutOut() {
        return isShutOut;
    }

    /** Those whose traffic counts. */
    List<Session> sessions() {
        return client.sessions().counted().stream()
                .filter(session -> !earlier.contains(session))
                .toList();
    }

    /** What the checks have found, and then the rules. */
    List<Suspect> suspects() {
        Stream<Suspect> ofChecks = observations.entrySet().stream()
                .flatMap(entry -> entry.getValue().seen().stream()
                        .map(seen -> Suspect.ofCheck(entry.getKey().info(), seen, entry.getValue())));
        Stream<Suspect> ofRules = sessions().stream().flatMap(session -> Suspect.ofRules(session, client.revision()));
        return Stream.concat(ofChecks, ofRules).toList();
    }
}
