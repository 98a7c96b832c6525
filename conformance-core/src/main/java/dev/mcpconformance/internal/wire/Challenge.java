package dev.mcpconformance.internal.wire;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hc.client5.http.auth.ChallengeType;
import org.apache.hc.client5.http.impl.auth.AuthChallengeParser;
import org.apache.hc.core5.http.NameValuePair;
import org.apache.hc.core5.http.ParseException;
import org.apache.hc.core5.http.message.ParserCursor;

/** What the WWW-Authenticate header of a response asks for. It is empty if that header is missing or malformed. */
public final class Challenge {
    private final List<NameValuePair> parameters;

    private Challenge(List<NameValuePair> parameters) {
        this.parameters = parameters;
    }

    /** Those of the scheme Bearer come before any others. */
    public static Challenge of(HttpResponse response) {
        String header = response.headers().get(Headers.CHALLENGE).orElse("");
        try {
            return new Challenge(
                    AuthChallengeParser.INSTANCE
                            .parse(ChallengeType.TARGET, header, new ParserCursor(0, header.length()))
                            .stream()
                            .sorted(Comparator.comparing(
                                    challenge -> !challenge.getSchemeName().equalsIgnoreCase("Bearer")))
                            .flatMap(challenge ->
                                    Stream.ofNullable(challenge.getParams()).flatMap(List::stream))
                            .toList());
        } catch (ParseException malformed) {
            return new Challenge(List.of());
        }
    }

    /** Where the resource metadata is. A server that quotes it as JSON escapes its slashes. */
    public Optional<String> resourceMetadata() {
        return parameter("resource_metadata").map(address -> address.replace("\\/", "/"));
    }

    public List<String> scopes() {
        return parameter("scope").stream()
                .flatMap(Pattern.compile("\\s+")::splitAsStream)
                .toList();
    }

    public boolean saysInsufficientScope() {
        return parameter("error").filter("insufficient_scope"::equals).isPresent();
    }

    private Optional<String> parameter(String name) {
        return parameters.stream()
                .filter(parameter -> parameter.getName().equalsIgnoreCase(name))
                .map(parameter -> Objects.toString(parameter.getValue(), "").strip())
                .filter(value -> !value.isEmpty())
                .findFirst();
    }
}
