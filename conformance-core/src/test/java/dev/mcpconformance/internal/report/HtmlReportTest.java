package dev.mcpconformance.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Transcript.Flight;
import dev.mcpconformance.internal.result.Transcript.Landing;
import dev.mcpconformance.proof.Reference;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What needs no browser. The acceptance module tests the page in Chromium. */
class HtmlReportTest {
    private static final long MS = 1_000_000;

    @Test
    void pageHasTheFramesOfChecksThatPassAndOfThoseThatFail(@TempDir Path folder) {
        Path page = folder.resolve("report.html");

        Reference.run(
                Reference.OPTIONS
                        .revisions("2025-11-25")
                        .only("id.zero", "id.string-of-digits", "concurrency.one-write")
                        .html(page),
                "--fault",
                "digits-coerced");

        assertThat(page)
                .content(UTF_8)
                .contains(
                        "<mark>&quot;42&quot;</mark>",
                        "<mark>42</mark>",
                        "&quot;id&quot;:0,",
                        "<svg",
                        "basic#responses")
                .doesNotContain("{{");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"id":1}             | {"result":{"id":1},"id":"1"}    | 1         | "1"
            {"id":"a\\"}"}       | {"x":"\\"id\\":2","id":null}    | "a\\"}"   | null
            {"method":"m"}       | {"id" : 0 }                     | ''        | 0
            {"id":7}             | {"id":7,"result":{"id":8}}      | ''        | ''
            {"id":7}             | no reply                        | ''        | ''
            """)
    void onlyTheEnvelopesIdIsMarkedAndOnlyIfItDiffers(String sent, String received, String inSent, String inReceived) {
        List<MarkedLine> lines =
                MarkedLine.withDifferingIds(List.of(Evidence.of("sent", sent), Evidence.of("received", received)));

        assertThat(lines).extracting(MarkedLine::marked).containsExactly(inSent, inReceived);
        assertThat(lines)
                .map(line -> line.before() + line.marked() + line.after())
                .containsExactly(sent, received);
    }

    @Test
    void timelineTellsOvertakingFromLossAndLeavesOutALoneRequest() {
        Timeline timeline = Timeline.of(List.of(
                        new Flight("1", 0, 10 * MS, Landing.ANSWERED),
                        new Flight("2", MS, 2 * MS, Landing.ANSWERED),
                        new Flight("\"x\"", 5 * MS, 5 * MS, Landing.LOST),
                        new Flight("3", 900 * MS, 901 * MS, Landing.ANSWERED)))
                .orElseThrow();

        assertThat(timeline.span()).isEqualTo("10 ms");
        assertThat(timeline.strands())
                .extracting(Timeline.Strand::caption, Timeline.Strand::path)
                .containsExactly(
                        tuple("1 answered in order", "M0 5.0H997"),
                        tuple("1 overtook an earlier request", "M100 13.0H199"),
                        tuple("1 got no reply (\"x\")", "M499 21.0H1000"));
    }
}
