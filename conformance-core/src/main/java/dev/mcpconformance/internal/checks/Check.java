package dev.mcpconformance.internal.checks;

import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Opening;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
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
        CLOSING;

        public boolean mayUpset() {
            return this == DEMANDING || this == INVALID;
        }
    }

    /**
     * One step of a check.
     *
     * @param visit which connection it runs on. A session may use an id only once, so there is one for each code path.
     * @param opening what the step needs changed in how that connection opens
     */
    public record Step(CodePath visit, Stage stage, Optional<UnaryOperator<Opening>> opening, Consumer<Probe> body) {}

    static Builder check(String id, String title) {
        return new Builder(CheckInfo.of(id, title));
    }

    /** Describes a check, and ends with what it does. */
    static final class Builder {
        private CheckInfo info;
        private CodePath visit = CodePath.RESULT;
        private Stage stage = Stage.MAIN;
        private Optional<UnaryOperator<Opening>> opening = Optional.empty();

        private Builder(CheckInfo info) {
            this.info = info;
        }

        Builder detail(String detail) {
            info = info.withDetail(detail);
            return this;
        }

        Builder verifies(String... requirements) {
            info = info.withRequirements(requirements);
            return this;
        }

        /** The page to read where no requirement applies. */
        Builder see(String source) {
            info = info.withSource(source);
            return this;
        }

        /** Verifies these requirements, in just the revisions that have one of them. */
        Builder enforces(String... requirements) {
            info = info.enforcing(requirements);
            return this;
        }

        Builder in(Era era) {
            return in(revision -> revision.era() == era);
        }

        Builder in(Predicate<Revision> revisions) {
            info = info.withRevisions(revisions);
            return this;
        }

        Builder over(TransportKind... transports) {
            info = info.withTransports(transports);
            return this;
        }

        Builder at(Stage stage) {
            this.stage = stage;
            if (stage == Stage.INVALID || stage == Stage.CLOSING) {
                visit = CodePath.TOOL_ERROR;
            }
            return this;
        }

        Builder during(CodePath visit) {
            this.visit = visit;
            return this;
        }

        /** Shares the opening of that visit with other checks, which must change other parts of it. */
        Builder opening(CodePath visit, UnaryOperator<Opening> change) {
            this.opening = Optional.of(change);
            return at(Stage.OPENING).during(visit);
        }

        Check run(Consumer<Probe> body) {
            return new Check(info, List.of(new Step(visit, stage, opening, body)));
        }

        Check onEachPath(BiConsumer<Probe, CodePath> body) {
            return onPaths(body, CodePath.values());
        }

        Check onPaths(BiConsumer<Probe, CodePath> body, CodePath... paths) {
            return new Check(
                    info,
                    Stream.of(paths)
                            .map(path -> new Step(path, stage, opening, server -> body.accept(server, path)))
                            .toList());
        }
    }
}
