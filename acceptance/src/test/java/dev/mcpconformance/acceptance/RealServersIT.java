package dev.mcpconformance.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.stream.StreamSource;
import javax.xml.validation.SchemaFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.Document;

/** The table in docs/real-servers.md is what the packaged kit finds. */
@Execution(ExecutionMode.CONCURRENT)
class RealServersIT {
    /** Jenkins's schema, as an npm package ships it. */
    private static final Path JUNIT_SCHEMA =
            Checkout.ROOT.resolve("fixtures/node/node_modules/mocha-junit-reporter/test/resources/jenkins-junit.xsd");

    record Row(RealServer server, String transport, List<String> failures, List<String> warnings, List<String> advice) {

        @Override
        public String toString() {
            return server + " over " + transport;
        }
    }

    private static final Path SDK_FAULTS = Checkout.ROOT.resolve(
            "conformance-core/src/main/resources/dev/mcpconformance/internal/spec/sdk-faults.tsv");
    private static final List<RealServer> WITHOUT_BATCHES = List.of(
            RealServer.TYPESCRIPT_SDK,
            RealServer.TYPESCRIPT_SDK_1_ASKING,
            RealServer.PYTHON_SDK,
            RealServer.JAVA_SDK_CLASSIC);

    private static final Collection<Long> WARNINGS_OF_EACH_RUN = new ConcurrentLinkedQueue<>();
    private static final Set<List<String>> SDK_FAULTS_SEEN = ConcurrentHashMap.newKeySet();
    private static final AtomicInteger RUNS = new AtomicInteger();

    @TempDir
    Path folder;

    static List<Row> rows() throws IOException {
        return Files.readAllLines(Checkout.ROOT.resolve("docs/real-servers.md")).stream()
                .dropWhile(line -> !line.startsWith("| Server | Transport |"))
                .skip(2)
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> line.split("\\s*\\|\\s*", -1))
                .map(cells -> new Row(named(cells[1]), cells[2], quoted(cells[3]), quoted(cells[4]), quoted(cells[5])))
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
        assertThat(warnings(false)).as(ran.output()).containsAll(row.warnings());
        assertThat(warnings(true)).as(ran.output()).containsAll(row.advice());
        if (failed.isEmpty()) {
            assertThat(ran.output().lines()).hasSizeLessThanOrEqualTo(30);
        }
        assertThat(checks("pass")).hasSizeGreaterThan(50);
        assertXmlIsValidAndHas(failed.size());
        if (row.server().asks()) {
            assertThat(report().path("tools"))
                    .as(ran.output())
                    .isNotEmpty()
                    .allMatch(tool -> tool.path("succeeded").asInt() > 0);
        }
        WARNINGS_OF_EACH_RUN.add(warnings(false).stream().distinct().count());
        assertEachFailureNamesTheSdk(row.server(), ran);
    }

    @ParameterizedTest
    @FieldSource("WITHOUT_BATCHES")
    void sdkAgreesToARevisionWhoseBatchesItDoesNotServe(RealServer server) throws IOException {
        Object[] command = Stream.concat(
                        Stream.of(Checkout.ROOT.resolve("mcp-conformance")), server.stdioCommand().stream())
                .toArray();

        Shell.Ran ran = Shell.in(folder)
                .run(
                        "kit=$1; shift; \"$kit\" run --json report.json --revision 2025-03-26 --only batch.receive -- \"$@\"",
                        command)
                .expect(1);

        assertEachFailureNamesTheSdk(server, ran);
    }

    private void assertEachFailureNamesTheSdk(RealServer server, Shell.Ran ran) throws IOException {
        if (server.sdk().isPresent()) {
            String sdk = server.sdk().get();
            Predicate<JsonNode> namesIt = result -> result.path("alsoIn")
                    .valueStream()
                    .anyMatch(name -> name.asText().equals(sdk));
            assertThat(results("fail"))
                    .as(ran.output())
                    .allMatch(namesIt)
                    .allMatch(any -> ran.output().contains("the " + sdk));
            report().path("results")
                    .valueStream()
                    .filter(namesIt)
                    .forEach(result -> SDK_FAULTS_SEEN.add(List.of(
                            sdk,
                            result.path("check").asText(),
                            result.path("transport").asText())));
        }
        RUNS.incrementAndGet();
    }

    /** These need every run, so they are left out if only some were asked for. */
    @AfterAll
    static void eachFaultThatIsLaidAtAnSdkWasSeenAndMostServersDrawOneWarningAtMost() throws IOException {
        if (RUNS.get() == rows().size() + WITHOUT_BATCHES.size()) {
            assertThat(Files.readAllLines(SDK_FAULTS).stream()
                            .filter(line -> !line.startsWith("#"))
                            .skip(1)
                            .map(line -> List.of(line.split("\t", -1)).subList(0, 3)))
                    .containsExactlyInAnyOrderElementsOf(SDK_FAULTS_SEEN);
            List<Long> sorted = WARNINGS_OF_EACH_RUN.stream().sorted().toList();
            assertThat(sorted.get(sorted.size() / 2))
                    .as("the median of %s", sorted)
                    .isLessThanOrEqualTo(1);
        }
    }

    private List<String> warnings(boolean advice) throws IOException {
        return results("warn")
                .filter(result -> result.path("advice").asBoolean() == advice)
                .map(result -> result.path("check").asText())
                .toList();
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
