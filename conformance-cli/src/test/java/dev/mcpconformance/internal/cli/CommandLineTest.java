package dev.mcpconformance.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;

class CommandLineTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            run --frobnicate -- server          | Unknown option '--frobnicate'
            frobnicate                          | Unknown argument 'frobnicate'
            run                                 | Name the server to test
            run -- no-such-program              | Cannot start 'no-such-program'
            run --cwd no-such-folder -- java    | no-such-folder does not exist
            run --tool echo={text} -- server    | --tool: The arguments of the tool 'echo' are not a JSON object
            run --timeout 10 -- server          | --timeout: '10' is not a duration
            run --timeout 0s -- server          | between 1 ms and a day
            run --max-in-flight 0 -- server     | at least 1
            run --max-message 9GiB -- server    | up to 1GiB
            run --revision 2020 -- server       | '2020' is not a revision
            run --only nothing.* -- server      | No check matches 'nothing.*'
            run --env NAME -- server            | --env takes NAME=VALUE
            run --seed                          | --seed
            demo --json pom.xml/report.json     | Cannot write pom.xml/report.json
            demo --json target                  | it is a directory
            demo --json a --junit-xml ./a       | a is the file of --junit-xml and the file of --json, which would replace that report
            demo --fault nonesuch               | no fault named 'nonesuch'
            explain nonesuch                    | nonesuch
            """)
    void badInputGetsOneLine(String line, String says) {
        Invocation run = Invocation.of(line.split(" "));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out() + run.err())
                .hasLineCount(1)
                .startsWith("mcp-conformance: ")
                .contains(says);
    }

    @Test
    void failureIsInEveryReportAndItsRerunLineRepeatsIt() throws Exception {
        Path xml = folder.resolve("new/report.xml");
        Path json = folder.resolve("report.json");

        Invocation run = Invocation.of(
                "demo",
                "--fault",
                "digits-coerced",
                "--only",
                "id.zero,id.string-*",
                "--revision",
                "2025-06-18",
                "--junit-xml",
                xml.toString(),
                "--json",
                json.toString());

        assertThat(run.status()).isEqualTo(1);
        JsonNode report = new ObjectMapper().readTree(json.toFile());
        assertThat(report.path("format").asInt()).isEqualTo(1);
        assertThat(report.path("results").findValuesAsText("verdict")).containsExactly("pass", "fail");
        String failure = report.at("/results/1/message").asText();
        assertThat(failure)
                .startsWith("FAIL id.string-of-digits  [2025-06-18, stdio]  MUST  ")
                .containsSubsequence(
                        "\n  sent      {",
                        "\n  received  {",
                        "\n  cause     ",
                        "\n  spec      https:",
                        "\n  rerun     ");
        assertThat(run.out()).contains(failure, "Seed " + report.path("seed"));
        assertThat(parse(xml).getElementsByTagName("failure").item(0).getTextContent())
                .isEqualTo(failure);

        Invocation again =
                Invocation.of(failure.substring(failure.indexOf("mcp-conformance demo") + "mcp-conformance ".length())
                        .split(" "));
        assertThat(again.status()).isEqualTo(1);
        assertThat(again.out()).contains("FAIL id.string-of-digits");
    }

    @Test
    void reportsAreWrittenWhenTheServerCannotStart() throws Exception {
        Path xml = folder.resolve("report.xml");

        Invocation run = Invocation.of(
                "run",
                "--junit-xml",
                xml.toString(),
                "--env",
                "API_KEY=sesame-123",
                "--",
                "no-such-program",
                "--db",
                "pg://me:sesame-456@db");

        assertThat(run.status()).isEqualTo(2);
        assertThat(parse(xml).getDocumentElement().getAttribute("errors")).isEqualTo("1");
        assertThat(Files.readString(xml) + run.out() + run.err())
                .contains("no-such-program")
                .doesNotContain("sesame");
    }

    @Test
    void listAndExplainDescribeTheChecks() {
        assertThat(Invocation.of("list").out()).contains("id.zero", "stdio.stdout-clean");
        assertThat(Invocation.of("list", "--requirements").out())
                .containsPattern("ping.reply +MUST +2024-11-05 to 2025-11-25 +ping.reply")
                .containsPattern("resources.no-traversal .* not judged: The kit does not");
        assertThat(Invocation.of("list", "--faults").out()).contains("digits-coerced");
        assertThat(Invocation.of("explain", "ID.Zero").out())
                .contains("MUST id.echo", "https://modelcontextprotocol.io/specification/");
        assertThat(Invocation.of("--version").out()).matches("mcp-conformance \\d\\S+\\R");
    }

    private static Document parse(Path xml) throws Exception {
        return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(xml.toFile());
    }
}
