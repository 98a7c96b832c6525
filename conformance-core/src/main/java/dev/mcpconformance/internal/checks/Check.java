package dev.mcpconformance.internal.checks;

import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Opening;
import dev.mcpconformance.internal.probe.Prelude;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Description;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A way to provoke a server, in one step or several. */
public record Check(CheckInfo info, List<Step> steps) {
    /** When a step runs within its visit. Whatever may upset a correct server comes last. */
    public enum Stage {
        OPENING,
        /** Notifications go early, so that other checks fill the wait for a late reply. */
        EARLY,
        MAIN,
        /** Valid input that a correct server may be unable to take. */
        DEMANDING,
        INVALID,
        /** Takes long enough to fill the quiet window after invalid input. */
        OVERSIZED,
        /** Opens once more, which spoils the session for anything else. */
        REOPENING,
        CLOSING;

        public boolean mayUpset() {
            return this == DEMANDING || this == INVALID || this == OVERSIZED;
        }
    }

    /**
     * One step of a check.
     *
     * @param visit which connection it runs on
     * @param opening what the step needs changed in how that connection opens
     * @param prelude what the step would like sent before that
     */
    public record Step(
            Visit visit,
            Stage stage,
            Optional<UnaryOperator<Opening>> opening,
            Optional<Prelude> prelude,
            Consumer<Probe> body) {}

    static Builder check(String id, String title) {
        return new Builder(id, title);
    }

    /** Describes a check, and ends with what it does. */
    static final class Builder extends Description<Builder> {
        private Visit visit = Visit.FIRST;
        private Stage stage = Stage.MAIN;
        private Optional<UnaryOperator<Opening>> opening = Optional.empty();

        private Optional<Prelude> prelude = Optional.empty();

        private Builder(String id, String title) {
            super(id, title);
        }

        @Override
        protected Builder self() {
            return this;
        }

        /** Has this sent before the shared opening of the check's visit, if there is one. */
        Builder savesAStartBy(Prelude prelude) {
            this.prelude = Optional.of(prelude);
            return this;
        }

        Builder at(Stage stage) {
            this.stage = stage;
            if (stage.compareTo(Stage.INVALID) >= 0) {
                visit = Visit.LAST;
            }
            return this;
        }

        Builder during(Visit visit) {
            this.visit = visit;
            return this;
        }

        /** Shares the opening of that visit with other checks, which must change other parts of it. */
        Builder opening(Visit visit, UnaryOperator<Opening> change) {
            this.opening = Optional.of(change);
            return at(Stage.OPENING).during(visit);
        }

        Check run(Consumer<Probe> body) {
            return new Check(info(), List.of(step(visit, body)));
        }

        Check onEachPath(BiConsumer<Probe, CodePath> body) {
            return onEachPath(Visit::of, body);
        }

        Check onEachPath(Function<CodePath, Visit> visits, BiConsumer<Probe, CodePath> body) {
            return onPaths(visits, body, CodePath.values());
        }

        Check onPaths(BiConsumer<Probe, CodePath> body, CodePath... paths) {
            return onPaths(Visit::of, body, paths);
        }

        private Check onPaths(Function<CodePath, Visit> visits, BiConsumer<Probe, CodePath> body, CodePath... paths) {
            return new Check(
                    info(),
                    Stream.of(paths)
                            .map(path -> step(visits.apply(path), server -> body.accept(server, path)))
                            .toList());
        }

        Check onVisits(BiConsumer<Probe, Visit> body, Visit... visits) {
            return new Check(
                    info(),
                    Stream.of(visits)
                            .map(each -> step(each, server -> body.accept(server, each)))
                            .toList());
        }

        private Step step(Visit during, Consumer<Probe> body) {
            return new Step(during, stage, opening, prelude, body);
        }
    }
}
