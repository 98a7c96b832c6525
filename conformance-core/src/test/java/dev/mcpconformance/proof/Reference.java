package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mcpconformance.CheckResult;
import dev.mcpconformance.Conformance;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.TokenIssuer;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.Fault;
import dev.mcpconformance.fixtures.reference.Faults;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.http.TokenGate;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;

/** Runs the kit on the reference server, in this JVM. */
public final class Reference {
    /** Short enough that a lost reply costs little, and long enough for a loaded machine. */
    public static final ConformanceOptions OPTIONS = ConformanceOptions.defaults()
            .timeout(Duration.ofSeconds(3))
            .startupTimeout(Duration.ofSeconds(12))
            .silenceWindow(Duration.ofMillis(300));

    private Reference() {}

    public static ServerUnderTest server(String... arguments) {
        return ServerUnderTest.streams(ReferenceServer.of(arguments)::serve);
    }

    public static RunResults run(ConformanceOptions options, String... arguments) {
        return Conformance.run(server(arguments), options);
    }

    /** Over HTTP the kit is given the token, or is the issuer, if one of the arguments names a fault or variant that asks for it. */
    public static RunResults run(TransportKind transport, ConformanceOptions options, String... arguments) {
        if (transport == TransportKind.STDIO) {
            return run(options, arguments);
        }
        if (hasAFaultThat(Faults::needsIssuer, arguments)) {
            return runAsIssuer(transport, options, http -> {}, arguments);
        }
        try (HttpServer http = listen(arguments)) {
            ServerUnderTest server = at(http, transport);
            boolean needsToken = List.of(arguments).contains("oauth") || hasAFaultThat(Faults::needsToken, arguments);
            return Conformance.run(
                    needsToken ? server.withHeader("Authorization", "Bearer " + TokenGate.TOKEN) : server, options);
        }
    }

    static RunResults runAsIssuer(
            TransportKind transport, ConformanceOptions options, Consumer<HttpServer> decorator, String... arguments) {
        try (TokenIssuer issuer = TokenIssuer.start();
                HttpServer http = listen(
                        decorator,
                        Stream.concat(Stream.of(arguments), Stream.of("--issuer", issuer.url()))
                                .toArray(String[]::new))) {
            return Conformance.run(at(http, transport).trusting(issuer), options);
        }
    }

    private static ServerUnderTest at(HttpServer http, TransportKind transport) {
        return ServerUnderTest.url(transport == TransportKind.SSE ? http.sseUrl() : http.url());
    }

    private static boolean hasAFaultThat(Predicate<Fault> need, String... arguments) {
        return Faults.httpOnly().stream()
                .filter(fault -> List.of(arguments).contains(fault.name()))
                .anyMatch(need);
    }

    public static HttpServer listen(String... arguments) {
        return listen(http -> {}, arguments);
    }

    public static HttpServer listen(Consumer<HttpServer> decorator, String... arguments) {
        try {
            return ReferenceServer.of(arguments).listen(decorator);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The failures of a run, as its JSON report has them. */
    static List<JsonNode> reportedFailures(ServerUnderTest server, ConformanceOptions options) throws IOException {
        Path report = scratchFile();
        Conformance.run(server, options.json(report));
        return Json.elements(new ObjectMapper().readTree(report.toFile()).path("results"))
                .filter(result -> result.path("verdict").asText().equals("fail"))
                .toList();
    }

    /** A run mostly waits. So where tests go in turn, as the tries of jqwik do, one takes several cases side by side. */
    public static <T> void eachAtOnce(List<T> cases, ThrowingConsumer<T> test) {
        cases.stream()
                .map(each -> CompletableFuture.runAsync(
                        () -> assertThat(each).satisfies(test), work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    /** jqwik has no temporary folder, so the file is in the build's. It does not exist yet. */
    static Path scratchFile() throws IOException {
        return Files.createTempDirectory(Files.createDirectories(Path.of("target/scratch")), "run")
                .resolve("file");
    }

    /** Warnings, failures and errors. */
    public static List<CheckResult> problems(RunResults run) {
        return run.results().stream()
                .filter(result -> result.verdict() != Verdict.PASS && result.verdict() != Verdict.SKIP)
                .toList();
    }

    /** Speaking only a newer revision is legal, and still shuts out some clients. */
    static boolean isAboutOlderClients(CheckResult result) {
        return result.verdict() == Verdict.WARN && result.check().equals("version.older-client");
    }

    public static CheckResult result(RunResults run, String check) {
        return run.results().stream()
                .filter(result -> result.check().equals(check))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No result for " + check + " in:\n" + run));
    }

    /** Each problem as its verdict and its check, once. */
    public static List<String> summary(RunResults run) {
        return problems(run).stream()
                .map(result -> result.verdict() + " " + result.check())
                .distinct()
                .toList();
    }
}
