package dev.mcpconformance.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Installation.Shared.class)
@Execution(ExecutionMode.SAME_THREAD)
class PackagingIT {
    /** The clone was built later, in another folder, and without the linters. */
    @ParameterizedTest
    @CsvSource({
        "conformance-core, dev.mcpconformance, ServerUnderTest",
        "conformance-junit, dev.mcpconformance.junit, McpConformanceTest"
    })
    void installedJarsAreReproducibleAndHaveSourcesJavadocAndAModuleName(
            String artifact, String module, String type, Installation kit) throws IOException {
        Path installed = kit.repository().resolve("dev/mcpconformance/" + artifact + "/" + Checkout.VERSION);
        String name = artifact + "-" + Checkout.VERSION;
        String path = module.replace('.', '/') + "/" + type;

        assertThat(ModuleFinder.of(installed.resolve(name + ".jar")).find(module))
                .isPresent();
        assertThat(entries(installed.resolve(name + "-sources.jar"))).contains(path + ".java");
        assertThat(entries(installed.resolve(name + "-javadoc.jar")))
                .contains(path + ".html")
                .noneMatch(entry -> entry.contains("/internal/"));
        for (String jar : List.of(name + ".jar", name + "-sources.jar", name + "-javadoc.jar")) {
            assertThat(Files.mismatch(installed.resolve(jar), Checkout.ROOT.resolve(artifact + "/target/" + jar)))
                    .as(jar)
                    .isEqualTo(-1);
        }
    }

    @Test
    void coreBringsNoCopyOfALibraryThatSpringHasToo(Installation kit) throws IOException {
        String core = "dev/mcpconformance/conformance-core/%1$s/conformance-core-%1$s".formatted(Checkout.VERSION);

        assertThat(entries(kit.repository().resolve(core + ".jar")))
                .filteredOn(entry -> entry.endsWith(".class"))
                .allMatch(entry -> entry.startsWith("dev/mcpconformance/"));
        assertThat(kit.repository().resolve(core + ".pom"))
                .content()
                .doesNotContain("<groupId>com.nimbusds", "<groupId>org.apache.httpcomponents");
    }

    @Test
    void scriptWorksThroughLinksAndItsJarIsReproducible(Installation kit, @TempDir Path folder) throws IOException {
        Files.createSymbolicLink(folder.resolve("first link"), kit.clonedKit().resolve("mcp-conformance"));
        Files.createSymbolicLink(
                Files.createDirectory(folder.resolve("bin")).resolve("mcpc"), Path.of("../first link"));

        assertThat(kit.shell(folder)
                        .withOnPath(folder.resolve("bin"))
                        .run("mcpc --version")
                        .expect(0)
                        .output())
                .contains("mcp-conformance " + Checkout.VERSION);
        assertThat(Files.mismatch(kit.clonedKit().resolve(Checkout.ROOT.relativize(Checkout.JAR)), Checkout.JAR))
                .isEqualTo(-1);
    }

    @Test
    void jarRunsAloneAndLoadsNoTemplateEngineAndNoOauthLibraryUnasked(@TempDir Path folder) throws IOException {
        Files.copy(Checkout.JAR, folder.resolve("the kit.jar"));

        Shell.in(folder)
                .run(
                        "java -Xlog:class+load:file=classes.log -jar 'the kit.jar' demo --transport http --only id.zero --revision 2025-11-25")
                .expect(0);

        assertThat(Files.readAllLines(folder.resolve("classes.log")))
                .anyMatch(line -> line.contains("picocli"))
                .noneMatch(line -> line.contains("mustache") || line.contains("nimbus"));
    }

    @Test
    void completionCompletesInBash(@TempDir Path folder) {
        Shell.Ran ran = Shell.in(folder).run("""
                java -jar "$1" completion >completion.bash
                bash -c '. ./completion.bash; COMP_WORDS=(mcp-conformance run --only id.ze); COMP_CWORD=3; COMP_LINE=${COMP_WORDS[*]}
                    _complete_mcp-conformance; echo "offered ${COMPREPLY[*]}"'
                """, Checkout.JAR);

        assertThat(ran.expect(0).output()).contains("offered id.zero");
    }

    private static List<String> entries(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }
}
