package dev.mcpconformance.internal.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.http.AuthorizationServer;
import dev.mcpconformance.fixtures.reference.http.Exchange;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.http.TokenGate;
import dev.mcpconformance.proof.Reference;
import java.net.URLDecoder;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A reference server, and its authorization server on another origin. Each keeps the requests that it gets. */
final class Protected implements AutoCloseable {
    static final ConformanceOptions FEW =
            Reference.OPTIONS.revisions("2025-11-25").only("auth.*", "tools.list");

    final List<Exchange> atServer = new CopyOnWriteArrayList<>();
    final List<Exchange> atIssuer = new CopyOnWriteArrayList<>();
    final HttpServer issuerHttp;
    final HttpServer http;
    AuthorizationServer issuer;

    Protected() {
        this(http -> {}, http -> {});
    }

    Protected(Consumer<HttpServer> ofServer, Consumer<HttpServer> ofIssuer) {
        issuerHttp = Reference.listen(server -> {
            server.exchanges().before(any -> true, atIssuer::add);
            ofIssuer.accept(server);
            issuer = AuthorizationServer.install(server);
        });
        http = Reference.listen(server -> {
            server.exchanges().before(any -> true, atServer::add);
            ofServer.accept(server);
            TokenGate.oauth(server, issuer);
        });
    }

    static Protected withIssuer(Consumer<HttpServer> decorator) {
        return new Protected(http -> {}, decorator);
    }

    /** Changes the body of each response at a path that has this part. */
    static Consumer<HttpServer> editing(String path, String pattern, String replacement) {
        return http -> http.responses(
                exchange -> exchange.path().contains(path),
                response -> response.withBody(response.body().replaceAll(pattern, replacement)));
    }

    static ServerUnderTest asClient(ServerUnderTest server) {
        return server.withClientCredentials(AuthorizationServer.CLIENT_ID, AuthorizationServer.CLIENT_SECRET);
    }

    ServerUnderTest server() {
        return ServerUnderTest.url(http.url());
    }

    ServerUnderTest named() {
        return server().withAuthorizationServer(issuer.url());
    }

    /** The bodies of the requests for a token. */
    List<String> tokenRequests() {
        return atIssuer.stream()
                .filter(exchange -> exchange.path().endsWith("/token"))
                .map(exchange -> URLDecoder.decode(exchange.message().text(), UTF_8))
                .toList();
    }

    /** The message of the run's one error, which is of this check. */
    static String onlyError(RunResults run, String check) {
        List<CheckResult> errors = run.results().stream()
                .filter(result -> result.verdict() == Verdict.ERROR)
                .toList();
        assertThat(errors).as("%s", run).extracting(CheckResult::check).containsExactly(check);
        return errors.get(0).message();
    }

    @Override
    public void close() {
        http.close();
        issuerHttp.close();
    }
}
