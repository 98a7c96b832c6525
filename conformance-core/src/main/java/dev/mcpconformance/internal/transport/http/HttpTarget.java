package dev.mcpconformance.internal.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.oauth.Login;
import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.Site;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.transport.TransportLimits;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Origin;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A server at a URL.
 *
 * @param url may hold {@value #PORT} if there is a command
 * @param command what starts the server, unless it is running
 */
public record HttpTarget(
        String url, Headers headers, Login login, @Nullable CommandTarget command) implements Target {
    static final String ISSUER = "{issuer}";
    static final String PORT = "{port}";
    private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Pattern KEPT_BY_THE_KIT = Pattern.compile(
            "(?i)content-length|content-type|transfer-encoding|connection|last-event-id|mcp-(session-id|protocol-version|method|name)");
    private static final Pattern LONG_PATH_SEGMENT = Pattern.compile("(?=.*\\d)(?=.*[A-Za-z])[\\w=%~-]{20,}");

    public static HttpTarget of(String url) {
        HttpTarget target =
                new HttpTarget(url.strip().replaceAll("(?i)%7Bport%7D", PORT), Headers.NONE, Login.NONE, null);
        URI parsed = target.uriWithPort(1);
        if (!"http".equalsIgnoreCase(parsed.getScheme()) && !"https".equalsIgnoreCase(parsed.getScheme())) {
            throw new IllegalArgumentException(
                    "The URL must start with http:// or https://, as in http://127.0.0.1:3000/mcp.");
        }
        if (Origin.of(parsed).isEmpty()) {
            throw new IllegalArgumentException(
                    "The URL has no valid host and port. Write it as in http://127.0.0.1:3000/mcp.");
        }
        return target;
    }

    /** No message repeats the value, which may be a credential. */
    public HttpTarget withHeader(String name, String value) {
        if (!TOKEN.matcher(name).matches()) {
            throw new IllegalArgumentException("A header's name is one word, such as Authorization.");
        }
        if (isKeptByTheKit(name)) {
            throw new IllegalArgumentException("The kit sets the header " + name + " itself.");
        }
        if (!value.strip().matches("[\t -~]*")) {
            throw new IllegalArgumentException("The value of the header " + name
                    + " has a line break, or a character that is not printable ASCII.");
        }
        return new HttpTarget(url, headers.with(name, value.strip()), login, command);
    }

    /** Whether {@link #withHeader} refuses this header, because the kit sets it. */
    public static boolean isKeptByTheKit(String header) {
        return KEPT_BY_THE_KIT.matcher(header).matches();
    }

    public HttpTarget startedBy(CommandTarget other) {
        return new HttpTarget(url, headers, login, other);
    }

    public HttpTarget loggingIn(UnaryOperator<Login> change) {
        return new HttpTarget(url, headers, change.apply(login), command);
    }

    /** Whether the run has to start an issuer. */
    boolean needsOwnIssuer() {
        return command != null && wantsIssuer(command) && login.issuer().isEmpty();
    }

    public static boolean wantsIssuer(CommandTarget command) {
        return command.mentions(ISSUER);
    }

    /** Fails if the URL and the command disagree on who chooses the port, or the options on how to get a token. */
    private HttpTarget requireConsistent() {
        login.requireConsistent(needsOwnIssuer(), allHeaders().has(Headers.AUTHORIZATION));
        boolean told = command != null && command.mentions(PORT);
        if (url.contains(PORT) && !told) {
            throw new IllegalArgumentException(
                    "The URL has " + PORT + ", so give a command that starts the server, with " + PORT
                            + " in an argument or in the value of an environment variable.");
        }
        if (told && !url.contains(PORT)) {
            throw new IllegalArgumentException(
                    "The command has " + PORT + ", so the URL needs it too, as in http://127.0.0.1:" + PORT + "/mcp.");
        }
        return this;
    }

    @Override
    public Site open(TransportLimits limits) {
        return new HttpSite(requireConsistent(), limits);
    }

    @Override
    public List<String> description() {
        return command == null
                ? List.of(url)
                : Stream.concat(Stream.of(url, "--"), command.description().stream())
                        .toList();
    }

    @Override
    public Optional<CommandTarget> process() {
        return Optional.ofNullable(command);
    }

    @Override
    public Map<String, String> environment() {
        return command == null ? System.getenv() : command.environment();
    }

    /** The headers' values, the client's secret, and what a URL can hide a key in: a password, a value in its query, a long part of its path. */
    @Override
    public List<String> credentials() {
        URI uri = uriWithPort(1);
        Stream<String> inQuery = Stream.ofNullable(uri.getRawQuery())
                .flatMap(Pattern.compile("&")::splitAsStream)
                .map(pair -> pair.substring(pair.indexOf('=') + 1))
                .filter(value -> value.length() >= 8)
                .flatMap(value -> Stream.of(value, URLDecoder.decode(value, UTF_8)));
        Stream<String> inPath =
                Pattern.compile("/").splitAsStream(uri.getRawPath()).filter(LONG_PATH_SEGMENT.asMatchPredicate());
        Stream<String> password = userInfo(uri).stream().map(both -> both.substring(both.indexOf(':') + 1));
        Stream<String> inHeaders = allHeaders().fields().stream().map(Headers.Field::value);
        return Stream.of(inQuery, inPath, password, inHeaders, login.clientSecret().stream())
                .flatMap(values -> values)
                .toList();
    }

    /** The user's headers, with those that the URL implies. */
    Headers allHeaders() {
        return basicCredentials(uriWithPort(1))
                .map(basic -> Headers.NONE.with(Headers.AUTHORIZATION, basic))
                .orElse(Headers.NONE)
                .withAll(headers);
    }

    static Optional<String> basicCredentials(URI uri) {
        return userInfo(uri)
                .map(both -> "Basic "
                        + Base64.getEncoder().encodeToString((both.contains(":") ? both : both + ":").getBytes(UTF_8)));
    }

    private static Optional<String> userInfo(URI uri) {
        return Optional.ofNullable(uri.getAuthority())
                .filter(authority -> authority.contains("@"))
                .map(authority -> authority.substring(0, authority.lastIndexOf('@')));
    }

    URI uriWithPort(int port) {
        try {
            return new URI(new URI(url.replace(PORT, Integer.toString(port))).toASCIIString());
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(
                    "The URL is malformed: " + e.getReason() + " at index " + e.getIndex() + ".");
        }
    }
}
