package dev.mcpconformance.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Follows the README as a new user does. */
@ExtendWith(Installation.Shared.class)
@Execution(ExecutionMode.SAME_THREAD)
class ReadmeIT {
    @Test
    void serverInAnotherLanguageIsTestedAndItsFailureBaselined(Installation kit, @TempDir Path folder)
            throws Exception {
        Page readme = Page.read("README.md");
        Shell user = kit.project("node", folder).withOnPath(folder);
        Files.createSymbolicLink(
                folder.resolve("mcp-conformance"), kit.clonedKit().resolve("mcp-conformance"));
        List<String> runs = readme.blocks("sh").stream()
                .flatMap(String::lines)
                .filter(line -> line.endsWith("-- node server.js"))
                .toList();
        assertThat(runs).hasSize(4);

        Shell.Ran first = user.run(runs.get(0)).expect(1);

        assertThat(withoutWhatVaries(first.output()))
                .containsPattern(
                        withGaps(withoutWhatVaries(readme.blocks("text").get(0))));

        user.run(runs.get(1)).expect(1);

        assertThat(TestReport.read(folder.resolve("report.xml")).failed())
                .containsExactly("id.string-of-digits [2025-11-25, stdio]");
        assertThat(folder.resolve("report.html")).content(UTF_8).contains("<mark>42</mark>");

        user.run(runs.get(2)).expect(0);

        assertThat(user.run(runs.get(3)).expect(0).output()).contains("KNOWN id.string-of-digits", "0 failed");
    }

    @Test
    void demoPassesInAFreshClone(Installation kit) throws IOException {
        String demo =
                Page.read("README.md").blocks("sh").get(0).lines().findFirst().orElseThrow();

        assertThat(kit.shell(kit.clonedKit()).run(demo).expect(0).output())
                .containsPattern("Passed: \\d+ checks, 4 of 5 tools called.\n$");
    }

    /** {@link UsersBuildsIT} builds those projects. A class there may go on where the example ends. */
    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/junit.md", "docs/oauth.md"})
    void eachExampleIsPartOfATestedProject(String path) throws IOException {
        Page page = Page.read(path);
        List<String> sources = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Checkout.ROOT.resolve("acceptance/projects"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                sources.add(withoutSpace(Files.readString(file)));
            }
        }

        assertThat(Stream.of("java", "xml", "groovy", "properties").flatMap(language -> page.blocks(language).stream()))
                .isNotEmpty()
                .allMatch(
                        example -> sources.stream()
                                .anyMatch(source ->
                                        source.contains(withoutSpace(example).replaceFirst("}$", ""))),
                        "is in a project");
        assertThat(page.blocks("sh").stream().flatMap(String::lines).filter(line -> line.startsWith("mvn install")))
                .allMatch(Installation.INSTALL::equals);
    }

    private static String withoutWhatVaries(String text) {
        return text.replaceAll("after [\\d.]+ m?s|--seed \\d+|(?m)^  seen .*\n", "");
    }

    /** An ellipsis stands for any part of a line. */
    private static String withGaps(String text) {
        return Stream.of(text.split("…", -1)).map(Pattern::quote).collect(joining(".*"));
    }

    private static String withoutSpace(String text) {
        return text.replaceAll("\\s+", "");
    }
}
