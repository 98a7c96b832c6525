package dev.mcpconformance;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.api.Facade;
import dev.mcpconformance.internal.api.Facades;
import dev.mcpconformance.internal.oauth.Login;
import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.StreamsTarget;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.transport.http.HttpTarget;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/** The server to test, and how to reach it. Values are immutable. */
public final class ServerUnderTest extends Facade<Target> {
    private ServerUnderTest(Target target) {
        super(target);
    }

    /**
     * A server that speaks over stdio. It is started several times, one process at a time, and inherits this JVM's environment.
     *
     * @param command the program and each of its arguments; no shell reads them
     */
    public static ServerUnderTest command(String... command) {
        return new ServerUnderTest(CommandTarget.of(List.of(command)));
    }

    /** A server that speaks over stdio, in a new JVM on the test classpath. */
    public static ServerUnderTest mainClass(Class<?> mainClass, String... arguments) {
        return new ServerUnderTest(CommandTarget.ofMainClass(mainClass.getName(), List.of(arguments)));
    }

    /** A server in this JVM, started afresh for each connection. */
    public static ServerUnderTest streams(StreamServer server) {
        return new ServerUnderTest(new StreamsTarget(requireNonNull(server, "server")));
    }

    /**
     * A running server that speaks Streamable HTTP or HTTP+SSE; the kit finds out which.
     *
     * @throws IllegalArgumentException if this is no HTTP or HTTPS URL
     */
    public static ServerUnderTest url(URI url) {
        return url(url.toString());
    }

    /** The same from text, which may have <code>{port}</code> for a server that is {@linkplain #startedBy started by} the kit. */
    public static ServerUnderTest url(String url) {
        return new ServerUnderTest(HttpTarget.of(url));
    }

    /**
     * Sends a header with every request. Its value is masked in every output.
     *
     * @throws IllegalStateException if this server has no URL
     */
    public ServerUnderTest withHeader(String name, String value) {
        return new ServerUnderTest(overHttp().withHeader(name, requireNonNull(value, name)));
    }

    /**
     * Names the one other origin that the kit may contact, to judge its metadata and to log in.
     *
     * @throws IllegalStateException if this server has no URL, as for each of the ways to log in
     */
    public ServerUnderTest withAuthorizationServer(String url) {
        return loggingIn(login -> login.at(url));
    }

    /** Logs in with client credentials. The secret and the tokens are masked in every output. */
    public ServerUnderTest withClientCredentials(String clientId, String clientSecret) {
        return loggingIn(login -> login.asClient(clientId).withSecret(requireNonNull(clientSecret, "clientSecret")));
    }

    /** Prints a URL at which a person logs in, once for each run and each {@code McpConnection}. The kit registers itself unless it has client credentials. */
    public ServerUnderTest withBrowserLogin() {
        return loggingIn(Login::throughBrowser);
    }

    /** The same as a public client that is already registered. */
    public ServerUnderTest withBrowserLogin(String clientId) {
        return loggingIn(login -> login.asClient(clientId).throughBrowser());
    }

    /** Adds a scope to ask for. A login asks for those that the server names only if none is given. */
    public ServerUnderTest withScope(String scope) {
        return loggingIn(login -> login.withScope(scope));
    }

    /** Says that the server trusts this issuer, so that the kit signs its own tokens, good and flawed. */
    public ServerUnderTest trusting(TokenIssuer issuer) {
        return loggingIn(login -> login.issuedBy(Facades.behind(issuer)));
    }

    private ServerUnderTest loggingIn(UnaryOperator<Login> change) {
        return new ServerUnderTest(overHttp().loggingIn(change));
    }

    /**
     * Starts the server with this command, waits until it listens at the URL, and ends it after the run. A free port replaces
     * <code>{port}</code> in the URL, in the command and in the values of added environment variables. In the last two,
     * <code>{issuer}</code> stands for the URL of a {@link TokenIssuer} that the kit runs, and that the server is to trust.
     *
     * @throws IllegalStateException if this server has no URL
     */
    public ServerUnderTest startedBy(String... command) {
        return new ServerUnderTest(overHttp().startedBy(CommandTarget.of(List.of(command))));
    }

    /**
     * Adds a variable to the environment of the server's process.
     *
     * @throws IllegalStateException if the kit starts no process for this server
     */
    public ServerUnderTest withEnvironment(String name, String value) {
        return withProcess(command -> command.withEnvironment(name, requireNonNull(value, name)));
    }

    /**
     * Sets the working directory of the server's process.
     *
     * @throws IllegalStateException if the kit starts no process for this server
     */
    public ServerUnderTest withWorkingDirectory(Path directory) {
        return withProcess(command -> command.withDirectory(requireNonNull(directory, "directory")));
    }

    private HttpTarget overHttp() {
        if (Facades.behind(this) instanceof HttpTarget http) {
            return http;
        }
        throw new IllegalStateException("Only a server at a URL has headers, a login, or a command to start it by.");
    }

    private ServerUnderTest withProcess(UnaryOperator<CommandTarget> change) {
        if (Facades.behind(this) instanceof CommandTarget command) {
            return new ServerUnderTest(change.apply(command));
        }
        if (Facades.behind(this) instanceof HttpTarget http && http.command() != null) {
            return new ServerUnderTest(http.startedBy(change.apply(http.command())));
        }
        throw new IllegalStateException(
                "Only a server that the kit starts as a process has an environment and a working directory.");
    }
}
