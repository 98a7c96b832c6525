package dev.mcpconformance.internal.run.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.JsonReader;
import dev.mcpconformance.internal.wire.SecretSigns;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Collects the values to mask, also from inside a header, a URL, a connection string or JSON. */
final class SecretValues {
    private static final int SHORTEST_SUSPECTED = 6;
    private static final int SHORTEST_KEY_IN_A_URL = 20;
    private static final Pattern URL = Pattern.compile(UrlParts.SCHEME + "[^\\s\"']+");
    private static final Pattern NAME = Pattern.compile("(?<![\\w./-])([\\w.-]{1,80})[\"']?\\s*([=:])\\s*");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'|\\{([^}]*)}");

    /** Where a bare value ends depends on the syntax, which is not known: a connection string's, or a list's. */
    private static final List<Pattern> BARE = List.of(Pattern.compile("[^;\\r\\n]+"), Pattern.compile("[^\\s;&,\"']+"));

    private static final Pattern SCHEME = Pattern.compile("(?i)^(bearer|basic|token)\\s+");
    private static final Pattern PIECE = Pattern.compile("[\\w+/.~-]{12,}=*");

    /** Such as a tool's name, which the server has reason to repeat. */
    private static final Pattern IDENTIFIER =
            Pattern.compile("[a-z]{3,12}((_[a-z]{1,12}){1,8}|(-[a-z]{2,12}){1,2}|([A-Z][a-z]{2,12}){1,8})");

    private final Set<String> known = new LinkedHashSet<>();
    private final Set<String> suspected = new LinkedHashSet<>();
    private final Set<String> phrases = new LinkedHashSet<>();

    /** Those that a name or a place shows to be secrets. */
    Stream<String> known() {
        return known.stream();
    }

    /** Those that were hidden only because they are not plainly harmless. */
    Stream<String> suspected() {
        return suspected.stream();
    }

    /** Secrets with what stands beside them, as in {@code Pwd=abc}, since alone they are too short or too common. */
    Stream<String> phrases() {
        return phrases.stream();
    }

    /** The value of a header, or of a flag or a variable with a secret-looking name. */
    void addNamed(String value) {
        if (Harmless.isReference(value)) {
            return;
        }
        Optional<JsonNode> json = json(value);
        if (json.isPresent()) {
            eachLeaf(json.get(), this::addInner);
            return;
        }
        String token = SCHEME.matcher(value).replaceFirst("");
        known.addAll(List.of(value, token));
        value.lines().map(String::strip).forEach(known::add);
        if (value.regionMatches(true, 0, "Basic ", 0, 6)
                && token.matches("([A-Za-z0-9+/]{4})*+([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")) {
            String both = new String(Base64.getDecoder().decode(token), UTF_8);
            addInner(both.substring(both.indexOf(':') + 1));
        }
        search(value);
        // The values of a Cookie header, whatever their names.
        keysIn(value).forEach(suspected::add);
    }

    void addSuspected(String value) {
        search(value);
        Optional<JsonNode> json = json(value);
        if (json.isPresent()) {
            // Masking the whole would take the structure out of a message that holds the same JSON.
            eachLeaf(json.get(), leaf -> keysIn(leaf).forEach(suspected::add));
        } else if (value.length() >= SHORTEST_SUSPECTED
                && (!IDENTIFIER.matcher(value).matches() || SecretSigns.isSecretName(value))) {
            suspected.addAll(List.of(value, decoded(value)));
            keysIn(value).forEach(suspected::add);
        }
    }

    private static Stream<String> keysIn(String text) {
        return Stream.concat(Stream.of(text), PIECE.matcher(text).results().map(MatchResult::group))
                .filter(piece -> SecretSigns.looksLikeAKey(piece) && !Harmless.isWordOrNumber(piece))
                .filter(piece -> !Harmless.isPackage(piece) && !piece.startsWith("/") && !piece.contains("://"));
    }

    /** Adds the secrets inside a text that is not itself one. */
    void search(String text) {
        json(text).ifPresentOrElse(this::search, () -> {
            // A whole value may have a space or a quote in its password, which would end a URL within a text.
            UrlParts.of(text).ifPresent(this::search);
            URL.matcher(text).results().forEach(url -> UrlParts.of(url.group()).ifPresent(this::search));
            for (Matcher name = NAME.matcher(text); name.find(); ) {
                if (SecretSigns.isSecretMember(name.group(1))) {
                    addValueAfter(name, text);
                }
            }
        });
    }

    void search(JsonNode json) {
        if (json.isTextual()) {
            search(json.asText());
        } else if (json.isArray()) {
            json.forEach(this::search);
        }
        json.properties().forEach(member -> {
            if (member.getKey().matches("(?i)keys?")) {
                // As often as not, that is what a tool looks up.
                eachLeaf(member.getValue(), leaf -> keysIn(leaf).forEach(suspected::add));
            } else if (SecretSigns.isSecretMember(member.getKey())) {
                eachLeaf(member.getValue(), this::addInner);
            }
            search(member.getValue());
        });
    }

    private void search(UrlParts url) {
        String secret = url.password().isEmpty() && SecretSigns.looksLikeAKey(url.user()) ? url.user() : url.password();
        if (!secret.isEmpty() && !Harmless.isReference(secret)) {
            phrases.add(url.userInfo() + "@");
            if (!url.password().equals(url.user())) {
                Stream.of(secret, decoded(secret)).forEach(this::addInner);
            }
        }
        Stream.of(url.rest().split("[/?&=#]"))
                .filter(part -> part.length() >= SHORTEST_KEY_IN_A_URL && SecretSigns.looksLikeAKey(part))
                .filter(part -> !url.scheme().equals("file://") && !Harmless.isPackage(part))
                .forEach(key -> suspected.addAll(List.of(key, decoded(key))));
    }

    private void addValueAfter(MatchResult name, String text) {
        Matcher quoted = QUOTED.matcher(text).region(name.end(), text.length());
        if (quoted.lookingAt()) {
            addInner(text.substring(quoted.start() + 1, quoted.end() - 1));
            return;
        }
        for (Pattern syntax : BARE) {
            Matcher bare = syntax.matcher(text).region(name.end(), text.length());
            // A colon also follows a word of a sentence, or a folder in a search path.
            if (bare.lookingAt()
                    && (name.group(2).equals("=")
                            || SCHEME.matcher(bare.group()).find()
                            || (SecretSigns.looksLikeAKey(bare.group())
                                    && !bare.group().startsWith("/")))) {
                Stream.of(bare.group(), decoded(bare.group())).forEach(this::addInner);
                phrases.add(text.substring(name.start(), bare.end()));
            }
        }
    }

    /** A part of a larger value. One that is an everyday word is masked only where it stands in that value. */
    private void addInner(String value) {
        String token = SCHEME.matcher(value).replaceFirst("").strip();
        if (!Harmless.isReference(token) && !CommonWords.isWeakPassword(token)) {
            known.add(token);
            token.lines().map(String::strip).forEach(known::add);
        }
    }

    private static void eachLeaf(JsonNode json, Consumer<String> action) {
        if (json.isValueNode()) {
            action.accept(json.asText());
        }
        json.forEach(child -> eachLeaf(child, action));
    }

    private static Optional<JsonNode> json(String text) {
        String stripped = text.strip();
        return stripped.startsWith("{") || stripped.startsWith("[")
                ? JsonReader.DEFAULT.tryRead(stripped)
                : Optional.empty();
    }

    private static String decoded(String text) {
        return URLDecoder.decode(text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
    }
}
