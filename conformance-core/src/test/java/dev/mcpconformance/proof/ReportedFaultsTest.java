package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mcpconformance.fixtures.reference.Variant;
import dev.mcpconformance.fixtures.reference.Variants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each fixture that docs/reported-faults.md names is backed by a test that runs it. */
class ReportedFaultsTest {
    private static final Path PAGE = Path.of("../docs/reported-faults.md");
    private static final Pattern ROW =
            Pattern.compile("\\| \\[[^]]+]\\S+ \\| `(?<fixture>[^`]+)` \\|(?: `(?<check>[^`]+)` \\|)?");

    @Test
    void eachFaultHasItsProofAndEachFalseAlarmItsVariant() throws IOException {
        List<String> variants = Stream.concat(Variants.all().stream(), Variants.httpOnly().stream())
                .map(Variant::name)
                .toList();

        assertThat(rows())
                .isNotEmpty()
                .allMatch(row -> row.group("check") == null
                        ? variants.contains(row.group("fixture"))
                        : ProofTest.proofs()
                                .anyMatch(proof -> proof.fault().equals(row.group("fixture"))
                                        && proof.check().equals(row.group("check"))));
    }

    @Test
    void noCollectedReportIsLeftOut() throws IOException {
        Path collected = Path.of("../../shared/reported-faults.tsv");
        assumeTrue(Files.exists(collected), "The collection of reports is not beside this checkout");
        String page = Files.readString(PAGE);

        assertThat(Files.readAllLines(collected).stream()
                        .skip(1)
                        .map(line -> line.split("\t", -1)[1])
                        .filter(kind -> !kind.startsWith("client-habit/")))
                .allSatisfy(kind -> assertThat(page).contains("| [" + kind + "]("));
    }

    private static List<Matcher> rows() throws IOException {
        return Files.readAllLines(PAGE).stream()
                .map(ROW::matcher)
                .filter(Matcher::matches)
                .toList();
    }
}
