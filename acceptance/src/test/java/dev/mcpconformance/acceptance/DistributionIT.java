package dev.mcpconformance.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Builds the packages in a clone, installs them elsewhere, and uses them as someone who has no Java. */
@ExtendWith(Installation.Shared.class)
@Execution(ExecutionMode.SAME_THREAD)
class DistributionIT {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** The ways to install, each with the folder that then has the command. */
    enum Installed {
        ARCHIVE("my links"),
        NPM("my project/node_modules/.bin"),
        NPM_GLOBAL("my prefix/bin");

        private final String commands;

        Installed(String commands) {
            this.commands = commands;
        }
    }

    @TempDir
    static Path home;

    private static Path dist;

    @TempDir
    Path folder;

    @BeforeAll
    static void buildAndInstall(Installation kit) {
        dist = kit.clonedKit().resolve("conformance-cli/target/dist");
        // The folder in which the runtime was made goes, so that nothing can depend on it.
        kit.shell(kit.clonedKit()).run("""
                mvn -B -q -Pdist -Dquick -Dmaven.test.skip -pl conformance-cli -am package
                rm -rf conformance-cli/target/dist-work
                """).expect(0);
        npmUser(home).run("""
                mkdir 'my tools' 'my links' 'my project' 'only node'
                ln -s "$(node -p process.execPath)" 'only node/node'
                tar -xzf "$1"/*.tar.gz -C 'my tools'
                ln -s "$PWD/my tools"/*/bin/mcp-conformance 'my links'
                npm install --global --prefix 'my prefix' "$1"/*.tgz
                cd 'my project'
                echo '{}' >package.json
                npm install --package-lock-only "$1"/*.tgz
                npm ci --ignore-scripts
                """, dist).expect(0);
    }

    private static Shell npmUser(Path folder) {
        return Shell.in(folder).with("npm_config_offline", true).with("npm_config_cache", home.resolve("npm cache"));
    }

    /** Its PATH has the kit and Node.js, and nothing else. */
    private Shell user(Installed installed) {
        return Shell.in(folder)
                .with("PATH", home.resolve("only node"))
                .withOnPath(home.resolve(installed.commands))
                .with("JAVA_HOME", "/no/such/java")
                .with("SERVER", Checkout.ROOT.resolve("acceptance/projects/node/server.js"));
    }

    private static Path runtime() {
        return home.resolve("my tools").toFile().listFiles()[0].toPath().resolve("runtime");
    }

    @ParameterizedTest
    @EnumSource
    void faultyServerFailsAndTheKitStartsFromItsArchiveOfClasses(Installed installed) throws IOException {
        Shell.Ran ran = user(installed)
                .with("MCP_CONFORMANCE_JAVA_OPTS", "-Xshare:on -Xlog:class+load:file=classes.log")
                .run("""
                        if command -v java || command -v mvn; then exit 9; fi
                        mcp-conformance run --html report.html -- node "$SERVER"
                        """);

        assertThat(ran.expect(1).output()).contains("FAIL id.string-of-digits", "Results: 1 failed");
        assertThat(Files.readString(folder.resolve("report.html"))).contains("<mark>42</mark>");
        assertThat(Files.readAllLines(folder.resolve("classes.log")))
                .anyMatch(line -> line.endsWith(".internal.cli.Main source: shared objects file"));
    }

    @ParameterizedTest
    @EnumSource
    void tracePassesOnStdinArgumentsAndTheExitStatus(Installed installed) {
        Shell.Ran ran = user(installed).run("""
                echo 'a line' | mcp-conformance trace --out traffic.jsonl -- \\
                    /bin/sh -c 'read -r line; printf "[%s]" "$line" "$@"; exit 7' sh 'two words' '' '*' @scope/name 2>stderr.txt
                """);

        assertThat(ran.expect(7).output()).isEqualTo("[a line][two words][][*][@scope/name]");
    }

    @ParameterizedTest
    @EnumSource(names = {"ARCHIVE", "NPM"})
    void serverGetsTheUsersEnvironmentEvenInAnAsciiLocale(Installed installed) throws IOException {
        user(installed).run("""
                export LC_ALL=C root=mine java=mine script=mine WORD="$(printf 'caf\\303\\251')"
                /usr/bin/env >direct.txt
                mcp-conformance trace --out traffic.jsonl --log view.txt -- /usr/bin/env >traced.txt
                """).expect(0);

        // The shell itself sets these two for each command.
        assertThat(Files.readAllLines(folder.resolve("traced.txt")))
                .filteredOn(line -> !line.matches("(_|SHLVL)=.*"))
                .contains("WORD=café")
                .containsExactlyInAnyOrderElementsOf(Files.readAllLines(folder.resolve("direct.txt")).stream()
                        .filter(line -> !line.matches("(_|SHLVL)=.*"))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"ARCHIVE, TERM", "ARCHIVE, INT", "ARCHIVE, HUP", "NPM, TERM", "NPM, INT", "NPM, HUP"})
    void tracePassesASignalToTheServer(Installed installed, String signal) throws IOException {
        assertThat(statusAfter(
                        signal,
                        installed,
                        "trace --out traffic.jsonl",
                        "process.on('SIG%s', () => process.exit(42))".formatted(signal)))
                .isEqualTo(42);
    }

    @ParameterizedTest
    @CsvSource({"ARCHIVE, INT", "NPM, TERM"})
    void interruptedRunLeavesNoServer(Installed installed, String signal) throws IOException {
        assertThat(statusAfter(signal, installed, "run --startup-timeout 300s", ""))
                .isGreaterThan(1);
    }

    /** Signals only the command's own process, and waits for it and for a server that would never end by itself. */
    private int statusAfter(String signal, Installed installed, String command, String setUp) throws IOException {
        Path pid = folder.resolve("pid");
        Files.writeString(folder.resolve("waits.js"), setUp + """
                ;setInterval(() => {}, 1000);
                require('fs').writeFileSync('pid', process.pid + '\\n');
                """);
        // A job in the background inherits ignored signals.
        Process kit = user(installed)
                .prepare("exec /usr/bin/env --default-signal mcp-conformance " + command + " -- node waits.js")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output.txt").toFile())
                .start();
        try {
            await().atMost(PATIENCE)
                    .until(() -> Files.exists(pid) && Files.readString(pid).endsWith("\n"));
            ProcessHandle server = ProcessHandle.of(
                            Long.parseLong(Files.readString(pid).strip()))
                    .orElseThrow();
            try {
                Shell.in(folder).run("kill -s \"$1\" \"$2\"", signal, kit.pid()).expect(0);
                await().atMost(PATIENCE).until(() -> !kit.isAlive() && !server.isAlive());
                return kit.exitValue();
            } finally {
                server.destroyForcibly();
            }
        } finally {
            kit.destroyForcibly();
        }
    }

    @ParameterizedTest
    @CsvSource({"digits-coerced, id.string-of-digits", "expiry-unchecked, auth.*"})
    void demoStartsItsServerOnTheRuntime(String fault, String checks) {
        Shell.Ran ran = user(Installed.NPM)
                .run("mcp-conformance demo --revision 2025-11-25 --fault \"$1\" --only \"$2\"", fault, checks);

        assertThat(ran.expect(1).output()).containsPattern("FAIL " + checks).contains("Results: 1 failed");
    }

    @Test
    void serverIsTestedOverTlsWithAnEllipticCurve() throws IOException {
        try (HttpServer server = ReferenceServer.of("--fault", "digits-coerced").listen()) {
            Files.writeString(folder.resolve("tls.js"), """
                    const identity = { pfx: require('fs').readFileSync('server.p12'), passphrase: 'changeit' };
                    require('tls').createServer(identity, (client) => {
                      const server = require('net').connect(process.argv[3], '127.0.0.1');
                      require('stream').pipeline(client, server, client, () => {});
                    }).listen(process.argv[2], '127.0.0.1');
                    """);

            Shell.Ran ran = user(Installed.NPM)
                    .with(
                            "MCP_CONFORMANCE_JAVA_OPTS",
                            "-Djavax.net.ssl.trustStore=server.p12 -Djavax.net.ssl.trustStorePassword=changeit")
                    .run("""
                            "$1" -genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -keystore server.p12 -storepass changeit
                            mcp-conformance run --only id.string-of-digits --url 'https://127.0.0.1:{port}/mcp' -- node tls.js '{port}' "$2"
                            """, runtime().resolve("bin/keytool"), server.url().getPort());

            assertThat(ran.expect(1).output()).contains("FAIL id.string-of-digits");
        }
    }

    @Test
    void auditJudgesATraceAndExportsItsSpans() throws IOException {
        List<String> exports = new CopyOnWriteArrayList<>();
        var collector =
                com.sun.net.httpserver.HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        collector.createContext("/v1/traces", exchange -> {
            exports.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        collector.start();
        try {
            Shell.Ran ran =
                    user(Installed.ARCHIVE).run("""
                    echo '{"jsonrpc":"2.0","id":"42","method":"ping"}' | mcp-conformance trace --out traffic.jsonl -- node "$SERVER"
                    mcp-conformance audit traffic.jsonl --otlp spans.jsonl --otlp-endpoint "http://127.0.0.1:$1"
                    """, collector.getAddress().getPort());

            assertThat(ran.expect(1).output()).contains("came back as the number 42");
            assertThat(folder.resolve("spans.jsonl")).content().contains("mcp.method.name");
            assertThat(exports).singleElement().asString().contains("mcp.method.name");
        } finally {
            collector.stop(0);
        }
    }

    @Test
    void runtimeHasEachModuleThatTheJarUses() {
        String used = Shell.in(folder)
                .run(
                        "\"$1\"/bin/jdeps --print-module-deps --ignore-missing-deps \"$2\"",
                        System.getProperty("java.home"),
                        Checkout.JAR)
                .expect(0)
                .output();

        assertThat(Shell.in(folder)
                        .run("\"$1\"/bin/java --list-modules", runtime())
                        .expect(0)
                        .output()
                        .lines())
                .map(module -> module.replaceFirst("@.*", ""))
                .contains(used.strip().split(","));
    }

    @Test
    void archiveHasOneTopFolderAndNoLinks() throws Exception {
        assertThat(dist.toFile().list()).hasSize(3).allMatch(name -> name.matches(".+\\.(tar\\.gz|tgz)"));
        assertThat(home.resolve("my tools").toFile().list()).hasSize(1);
        assertThat(Shell.in(home).run("find 'my tools' -type l").expect(0).output())
                .isEmpty();
        assertThat(KeyStore.getInstance(
                                runtime().resolve("lib/security/cacerts").toFile(), (char[]) null)
                        .size())
                .as("trusted authorities")
                .isPositive();
    }

    @Test
    void npmKeepsTheWholeRuntimeAndItsPackagesHaveNoScriptsAndNoLicence() throws IOException {
        Path scope = home.resolve("my project/node_modules/@mcp-conformance");
        Shell.in(scope).run("diff -r \"$1\" */runtime", runtime()).expect(0);
        assertThat(runtime().resolve("legal/java.sql")).isNotEmptyDirectory();

        assertThat(new ObjectMapper()
                        .readTree(scope.resolve("cli/package.json").toFile())
                        .path("optionalDependencies")
                        .fieldNames())
                .toIterable()
                .singleElement()
                .satisfies(name -> assertThat(scope.resolveSibling(name)).isDirectory());
        assertThat(scope.toFile().listFiles()).hasSize(2).allSatisfy(installed -> {
            JsonNode manifest = new ObjectMapper()
                    .readTree(installed.toPath().resolve("package.json").toFile());
            assertThat(manifest.path("version").asText()).isEqualTo(Checkout.VERSION);
            assertThat(manifest.fieldNames()).toIterable().doesNotContain("scripts", "license");
        });
    }

    @Test
    void npxFindsTheInstalledCommand() {
        assertThat(npmUser(home.resolve("my project"))
                        .run("npx mcp-conformance --version")
                        .expect(0)
                        .output())
                .contains("mcp-conformance " + Checkout.VERSION);
    }

    @Test
    void commandWithoutItsPlatformsPackageNamesIt() {
        Shell.Ran ran = npmUser(folder).run("""
                echo '{}' >package.json
                npm install "$1"/mcp-conformance-cli-*.tgz
                node_modules/.bin/mcp-conformance --version
                """, dist);

        assertThat(ran.expect(2).output()).containsPattern("The package @mcp-conformance/\\w+-\\w+ is missing");
    }

    @Test
    void smokeTestOfTheReleaseWorkflowPasses(Installation kit) {
        assertThat(Shell.in(kit.clonedKit())
                        .run(".github/smoke-test.sh")
                        .expect(0)
                        .output())
                .contains("FAIL id.string-of-digits");
    }
}
