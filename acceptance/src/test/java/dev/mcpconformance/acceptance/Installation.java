package dev.mcpconformance.acceptance;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * The kit as a user gets it: cloned into a path with spaces, and installed into a Maven repository that held nothing of
 * the kit before. It is made once for all tests, and leaves the kit out of the real {@code ~/.m2}.
 */
final class Installation implements AutoCloseable {
    /** What docs/junit.md tells users to run. */
    static final String INSTALL = "mvn install -Dquick -Dmaven.test.skip -pl conformance-junit -am";

    /** Most of these JVMs end before the optimising compiler pays off. */
    private static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    /** Gives tests the installation as a parameter. */
    static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Installation.class;
        }

        @Override
        public Installation resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .getOrComputeIfAbsent(
                            Installation.class,
                            key -> Assertions.assertDoesNotThrow(Installation::new),
                            Installation.class);
        }
    }

    private final Path home = Files.createTempDirectory("mcp-conformance-user");

    private Installation() throws IOException {
        shareDownloads();
        // The working tree is committed afresh, so that changes are tested before their commit.
        Shell.in(Checkout.ROOT)
                .run("""
                git init -q --bare "$1"
                git --git-dir="$1" --work-tree=. add -A
                git --git-dir="$1" --work-tree=. -c user.name=test -c user.email=test@example.com \\
                    -c commit.gpgsign=false commit -q -m snapshot
                git clone -q "file://$1" "$2"
                """, home.resolve("origin.git"), clonedKit())
                .expect(0);
        shell(clonedKit()).run(INSTALL).expect(0);
    }

    /** Links to all other groups in the real repository, so that nothing is downloaded twice. */
    private void shareDownloads() throws IOException {
        Path real = Path.of(System.getProperty("maven.repository"));
        for (String folder : List.of("", "dev")) {
            Files.createDirectories(repository().resolve(folder));
            for (File group :
                    Objects.requireNonNullElse(real.resolve(folder).toFile().listFiles(), new File[0])) {
                if (!Set.of("dev", "mcpconformance").contains(group.getName())) {
                    Files.createSymbolicLink(repository().resolve(folder).resolve(group.getName()), group.toPath());
                }
            }
        }
    }

    Path clonedKit() {
        return home.resolve("my projects/mcp conformance");
    }

    Path repository() {
        return home.resolve("repository");
    }

    /** A shell whose Maven and Gradle find the installed kit. Gradle leaves no daemon behind. */
    Shell shell(Path folder) {
        String options = "-Dmaven.repo.local=" + repository();
        return Shell.in(folder)
                .withOnPath(Checkout.TOOLS)
                .with("JDK_JAVA_OPTIONS", QUICK_JVM)
                .with("MAVEN_OPTS", options)
                .with("GRADLE_OPTS", options + " -Dorg.gradle.daemon=false")
                .with("GRADLE_USER_HOME", Checkout.ROOT.resolve("acceptance/target/gradle-home"));
    }

    /** A shell in a copy of one of {@code acceptance/projects}. */
    Shell project(String name, Path folder) {
        Shell shell = shell(folder);
        shell.run(
                        "cp -R \"$1\"/. .",
                        Checkout.ROOT.resolve("acceptance/projects").resolve(name))
                .expect(0);
        return shell;
    }

    @Override
    public void close() {
        Shell.in(home.getParent()).run("rm -rf \"$1\"", home).expect(0);
    }
}
