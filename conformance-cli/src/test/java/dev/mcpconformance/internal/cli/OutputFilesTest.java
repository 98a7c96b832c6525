package dev.mcpconformance.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputFilesTest {
    private static final Map<String, String> INPUTS = Map.of(
            "c.json",
                    "{\"servers\": {\"a\": {\"command\": \"sh\", \"args\": [\"s.sh\"], \"cwd\": \".\", \"envFile\": \"vars\"}}}",
            "vars", "A=b",
            "s.sh", "exit 3",
            "known.txt", "# None.",
            "calls.jsonl", "A recording.");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            run --config ~/c.json --json ~/c.json                   | the file of --config and the file of --json
            run --config ~/c.json --html ~/soft                     | the file of --config and the file of --html
            run --config ~/soft --junit-xml ~/hard                  | the file of --config and the file of --junit-xml
            run --config ~/c.json --record ~/here/c.json            | the file of --config and the file of --record
            run --config ~/c.json --write-baseline ~/new/../vars    | the envFile of --config and the file of --write-baseline
            run --config ~/c.json --json ~/s.sh                     | in the server's command and the file of --json
            run --json ~/s.sh -- sh --script=~/s.sh                 | in the server's command and the file of --json
            run --json ~/vars --env DB=~/vars -- sh                 | in the server's variable DB and the file of --json
            run --baseline ~/known.txt --html ~/here/known.txt sh   | the file of --baseline and the file of --html
            run --json ~/new/a --html ~/here/new/a -- sh            | the file of --json and the file of --html
            run --json ~/dangling --write-baseline ~/absent -- sh   | the file of --write-baseline and the file of --json
            run --record ~/calls.jsonl --json ~/calls.2.jsonl -- sh | the file of --record and the file of --json
            audit ~/c.json --otlp ~/hard                            | the recording itself and the file of --otlp
            audit ~/calls.jsonl --otlp ~/a --json ~/here/a          | the file of --json and the file of --otlp
            audit ~/calls.jsonl --baseline ~/vars --otlp ~/vars     | the file of --baseline and the file of --otlp
            trace --out ~/a --log ~/s.sh -- sh ~/s.sh               | in the server's command and the file of --log
            trace --out ~/a --log ~/here/a -- sh                    | the file of --out and the file of --log
            """)
    void outputThatWouldReplaceAnotherFileIsRefusedAtOnce(String line, String says) throws IOException {
        for (Map.Entry<String, String> input : INPUTS.entrySet()) {
            Files.writeString(folder.resolve(input.getKey()), input.getValue());
        }
        Files.createSymbolicLink(folder.resolve("soft"), Path.of("c.json"));
        Files.createSymbolicLink(folder.resolve("here"), Path.of("."));
        Files.createSymbolicLink(folder.resolve("dangling"), Path.of("absent"));
        Files.createLink(folder.resolve("hard"), folder.resolve("c.json"));
        String[] before = folder.toFile().list();

        Invocation run = Invocation.of(Stream.of(line.split(" "))
                .map(word -> word.replace("~", folder.toString()))
                .toArray(String[]::new));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out() + run.err()).hasLineCount(1).contains(says);
        INPUTS.forEach((name, text) -> assertThat(folder.resolve(name)).hasContent(text));
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--junit-xml", "--json", "--html", "--record"})
    void outputOnAFullDiskCostsNoOther(String full) throws IOException {
        try (HttpServer http = ReferenceServer.of().listen()) {
            Invocation run = run(
                    http,
                    Stream.of("--junit-xml", "--json", "--html", "--record")
                            .flatMap(flag -> Stream.of(
                                    flag,
                                    flag.equals(full)
                                            ? "/dev/full"
                                            : folder.resolve(flag).toString())));

            assertThat(run.status()).isEqualTo(2);
            assertThat(run.out()).contains("PASS id.zero", "1 passed");
            assertThat(run.out() + run.err()).contains("Cannot write /dev/full: No space left on device.");
            assertThat(folder.toFile().listFiles()).hasSize(3).allMatch(file -> file.length() > 0);
        }
    }

    @Test
    void folderThatIsRemovedInMidRunLosesOnlyTheRecordingAndSaysSo() throws IOException {
        File recording = folder.resolve("out/calls.jsonl").toFile();
        Path json = folder.resolve("out/report.json");
        try (HttpServer http = ReferenceServer.of()
                .listen(server -> server.exchanges()
                        .divert(
                                exchange -> {
                                    recording.delete();
                                    recording.getParentFile().delete();
                                    return false;
                                },
                                exchange -> {}))) {
            Invocation run = run(http, Stream.of("--record", recording.toString(), "--json", json.toString()));

            assertThat(run.status()).isEqualTo(2);
            assertThat(json).content().contains("id.zero", "calls.jsonl: it was removed.");
        }
    }

    private static Invocation run(HttpServer http, Stream<String> outputs) {
        return Invocation.of(Stream.concat(
                        Stream.of(
                                "run", "--url", http.url().toString(), "--only", "id.zero", "--revision", "2025-11-25"),
                        outputs)
                .toArray(String[]::new));
    }
}
