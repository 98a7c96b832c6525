package dev.mcpconformance.internal.checks;

import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Description;
import dev.mcpconformance.internal.survey.Route;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A way to provoke a server, in one step or several.
 *
 * @param reportsRaces whether its bursts have nothing but plain requests, so that any such check may report a race
 * @param steersCalls whether what it sends depends on what the server asks or answers, so that no script can stand for it
 */
public record Check(CheckInfo info, List<Step> steps, boolean reportsRaces, boolean steersCalls) {

    /**
     * One step of a check.
     *
     * @param route the one that it runs on, if the check runs on each
     * @param opening what it needs changed in how its connection opens
     * @param body gets the session that was last opened, even if the server refused it
     */
    public record Step(
            Need need, Optional<Route> route, UnaryOperator<Opening> opening, BiConsumer<Probe, Session> body) {
        static Step of(Need need, Consumer<Probe> body) {
            return new Step(need, Optional.empty(), UnaryOperator.identity(), (server, opened) -> body.accept(server));
        }
    }

    public static Builder check(String id, String title) {
        return new Builder(id, title);
    }

    @Override
    public int hashCode() {
        return info.hashCode();
    }

    /** The same with one more step. */
    public Check then(Need need, Consumer<Probe> body) {
        return new Check(
                info,
                Stream.concat(steps.stream(), Stream.of(Step.of(need, body))).toList(),
                reportsRaces,
                steersCalls);
    }

    /** Describes a check, and ends with what it does. */
    public static final class Builder extends Description<Builder> {
        private Need need = Need.NOTHING;
        private boolean reportsRaces;
        private boolean steersCalls;

        private Builder(String id, String title) {
            super(id, title);
        }

        @Override
        protected Builder self() {
            return this;
        }

        public Builder needs(Need what) {
            need = what;
            return this;
        }

        public Builder reportsRaces() {
            reportsRaces = true;
            return this;
        }

        /** Unless it needs more, it runs on the survey's connection, after the calls that find out which tools ask for input or run as tasks. */
        public Builder steersCalls() {
            steersCalls = true;
            return needs(Need.CHANGE_OF_STATE);
        }

        public Check run(Consumer<Probe> body) {
            return of(Stream.of(Step.of(need, body)));
        }

        /** Runs on a session that was opened with this change, and perhaps with those of other checks. */
        public Check afterOpening(UnaryOperator<Opening> change, BiConsumer<Probe, Session> body) {
            return of(Stream.of(new Step(Need.OPENING, Optional.empty(), change, body)));
        }

        /** Runs with a plain question of each route that the server has. */
        public Check onEachRoute(BiConsumer<Probe, Sample> body) {
            Need ofSteps = need == Need.NOTHING ? Need.EACH_ROUTE : need;
            return of(Stream.of(Route.values())
                    .map(route -> new Step(
                            ofSteps,
                            Optional.of(route),
                            UnaryOperator.identity(),
                            (server, opened) ->
                                    body.accept(server, server.survey().require(route)))));
        }

        private Check of(Stream<Step> steps) {
            return new Check(info(), steps.toList(), reportsRaces, steersCalls);
        }
    }
}
