package dev.mcpconformance.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.stream.StreamSource;
import javax.xml.validation.SchemaFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.Document;

/** The table in docs/real-servers.md is what the packaged kit finds. */
@Execution(ExecutionMode.CONCURRENT)
class RealServersIT {
    /** Jenkins's schema, as an npm package ships it. */
    private static final Path JUNIT_SCHEMA =
            Checkout.ROOT.resolve("fixtures/node/node_modules/mocha-junit-reporter/test/resources/jenkins-junit.xsd");

    record Row(RealServer server, String transport, List<String> failures, List<String> warnings) {

        @Override
        public String toString() {
            return server + " over " + transport;
        }
    }

    @TempDir
    Path folder;

    static List<Row> rows() throws IOException {
        return Files.readAllLines(Checkout.ROOT.resolve("docs/real-servers.md")).stream()
                .dropWhile(line -> !line.startsWith("| Server | Transport |"))
                .skip(2)
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> line.split("\\s*\\|\\s*", -1))
                .map(cells -> new Row(named(cells[1]), cells[2], quoted(cells[3]), quoted(cells[4])))
                .toList();
    }

    @Test
    void everyServerIsInTheTable() throws IOException {
        assertThat(rows()).extracting(Row::server).contains(RealServer.values());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("rows")
    void kitFindsWhatTheTableSays(Row row) throws Exception {
        List<Object> command = new ArrayList<>(List.of(
                Checkout.ROOT.resolve("mcp-conformance"), "run", "--json", "report.json", "--junit-xml", "report.xml"));
        row.server().environment().forEach((name, value) -> command.addAll(List.of("--env", name + "=" + value)));
        command.addAll(target(row));

        Shell.Ran ran = Shell.in(folder)
                .run("\"$@\"", command.toArray())
                .expect(row.failures().isEmpty() ? 0 : 1);

        List<String> failed = checks("fail");
        assertThat(failed).as(ran.output()).hasSameElementsAs(row.failures());
        assertThat(checks("warn")).as(ran.output()).containsAll(row.warnings());
        assertThat(checks("pass")).hasSizeGreaterThan(50);
        assertXmlIsValidAndHas(failed.size());
        if (row.server().asks()) {
            assertThat(report().path("tools"))
                    .as(ran.output())
                    .isNotEmpty()
                    .allMatch(tool -> tool.path("succeeded").asInt() > 0);
        }
    }

    private static List<String> target(Row row) {
        return switch (row.transport()) {
            case "stdio" ->
                Stream.concat(Stream.of("--"), row.server().stdioCommand().stream())
                        .toList();
            case "http" -> arguments(row.server().streamableHttp().orElseThrow());
            case "sse" -> arguments(row.server().httpWithSse().orElseThrow());
            default -> throw new IllegalArgumentException("Unknown transport: " + row.transport());
        };
    }

    private static List<String> arguments(RealServer.HttpLaunch launch) {
        return Stream.concat(Stream.of("--url", launch.url(), "--"), launch.command().stream())
                .toList();
    }

    private void assertXmlIsValidAndHas(int failures) throws Exception {
        File xml = folder.resolve("report.xml").toFile();
        SchemaFactory.newInstance(XMLConstants.W3C_XML_SCHEMA_NS_URI)
                .newSchema(JUNIT_SCHEMA.toFile())
                .newValidator()
                .validate(new StreamSource(xml));
        Document report =
                DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(xml);
        assertThat(report.getElementsByTagName("failure").getLength()).isEqualTo(failures);
        assertThat(report.getDocumentElement().getAttribute("failures")).isEqualTo(Integer.toString(failures));
    }

    private List<String> checks(String verdict) throws IOException {
        return results(verdict).map(result -> result.path("check").asText()).toList();
    }

    private Stream<JsonNode> results(String verdict) throws IOException {
        return report().path("results")
                .valueStream()
                .filter(result -> result.path("verdict").asText().equals(verdict));
    }

    private JsonNode report() throws IOException {
        return new ObjectMapper().readTree(folder.resolve("report.json").toFile());
    }

    private static RealServer named(String name) {
        return Stream.of(RealServer.values())
                .filter(server -> server.toString().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> quoted(String cell) {
        return Pattern.compile("`([^`]+)`")
                .matcher(cell)
                .results()
                .map(found -> found.group(1))
                .toList();
    }
}
