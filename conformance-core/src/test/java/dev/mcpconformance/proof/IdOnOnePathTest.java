package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.faults.IdFaults;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/** An id fault is found wherever it sits. */
class IdOnOnePathTest {
    /** A kind of id, as a pattern of its JSON, and the checks that try it. */
    record Kind(String pattern, String check, String openingCheck) {}

    static final List<Kind> KINDS = List.of(
            new Kind("0", "id.zero", "id.opening-zero"),
            new Kind("\"\"", "id.empty-string", "id.opening-string"),
            new Kind("-\\d{1,3}", "id.negative", "id.opening-integer"),
            new Kind("\\d{10}", "id.around-2-31", "id.opening-integer"),
            new Kind("\"\\d{1,3}\"", "id.string-of-digits", "id.opening-digits"),
            new Kind("\"0\\d+\"", "id.leading-zeros", "id.opening-digits"),
            new Kind("\"(true|null)\"", "id.look-alikes", "id.opening-string"),
            new Kind("\" .* \"", "id.outer-spaces", "id.opening-string"),
            new Kind(".*é.*", "id.non-ascii", "id.opening-string"),
            new Kind(".{300,1000}", "id.long-string", "id.opening-string"));

    record Case(Kind kind, String path, IdFaults.Damage damage) {}

    @Property(tries = 1, seed = "12", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void isCaughtWithAShortScript(@ForAll("cases") List<Case> cases) {
        Reference.eachAtOnce(cases, each -> assertCaught(each.kind(), each.path(), each.damage()));
    }

    static void assertCaught(Kind kind, String path, IdFaults.Damage damage) throws IOException {
        ReferenceServer server = ReferenceServer.of()
                .with(IdFaults.onOnePath(path, Pattern.compile(kind.pattern()).asMatchPredicate(), damage));

        List<JsonNode> failures = Reference.reportedFailures(
                ServerUnderTest.streams(server::serve),
                Reference.OPTIONS.revisions("2025-11-25").only(kind.check(), kind.openingCheck()));

        assertThat(failures).singleElement().satisfies(failure -> {
            assertThat(failure.path("check").asText())
                    .isEqualTo(path.equals("opening") ? kind.openingCheck() : kind.check());
            assertThat(failure.path("reproduced").asText()).isEqualTo("always");
            assertThat(failure.path("script")).hasSizeBetween(1, 4);
        });
    }

    @Provide
    Arbitrary<List<Case>> cases() {
        return Combinators.combine(
                        Arbitraries.of(KINDS), Arbitraries.of(IdFaults.paths()), Arbitraries.of(IdFaults.Damage.class))
                .as(Case::new)
                .list()
                .ofSize(24);
    }
}
