package dev.mcpconformance.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.ids.IdChecks;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.survey.Route;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SchedulerTest {
    private static final Opening PLAIN = Opening.plain(Era.HANDSHAKE.newest(), Id.of(1));

    private static Check needing(String id, Need need) {
        return Check.check(id, id).needs(need).run(server -> {});
    }

    private static Check opening(String id, UnaryOperator<Opening> change) {
        return Check.check(id, id).afterOpening(change, (server, opened) -> {});
    }

    /** The checks on each connection, in order. */
    private static List<List<String>> plan(Check... checks) {
        return Scheduler.plan(List.of(checks), PLAIN, TransportKind.STDIO).stream()
                .map(turn -> Stream.concat(turn.openers().stream(), turn.others().stream())
                        .map(task -> task.check().info().id())
                        .toList())
                .toList();
    }

    @Test
    void oddInputComesAfterAllValidInput() {
        assertThat(plan(
                        needing("a.odd", Need.ODD_INPUT),
                        needing("a.plain", Need.NOTHING),
                        needing("a.late", Need.TIME_TO_LISTEN)))
                .containsExactly(List.of("a.late", "a.plain", "a.odd"));
    }

    @Test
    void openingsShareAConnectionUnlessOneUndoesTheOther() {
        assertThat(plan(
                        opening("a.zero", plain -> plain.withId(Id.of(0))),
                        opening("a.text", plain -> plain.withId(Id.of("x"))),
                        opening("a.bare", plain -> plain.withCapabilities(Json.object()))))
                .containsExactly(List.of(), List.of("a.zero", "a.bare"), List.of("a.text"));
    }

    @Test
    void eachCheckThatTheEngineNamesExists() {
        assertThat(Catalogue.selectable())
                .extracting(CheckInfo::id)
                .containsAll(Stream.of(Route.values()).map(Route::check).toList())
                .contains(IdChecks.INTEGER, IdChecks.STRING, IdChecks.OUT_OF_ORDER);
    }
}
