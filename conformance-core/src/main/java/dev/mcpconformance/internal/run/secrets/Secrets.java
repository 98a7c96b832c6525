package dev.mcpconformance.internal.run.secrets;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.inputs.Consent;
import dev.mcpconformance.internal.recording.Redaction;
import dev.mcpconformance.internal.recording.Spellings;
import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.SecretSigns;
import dev.mcpconformance.internal.wire.ShellWords;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Keeps a run's secrets out of its outputs. {@link Disclosure} decides what is shown, and this masks the rest elsewhere. */
public final class Secrets {
    public static final String MASK = "***";

    /** A server may set a new cookie with every response, and each one slows the masking. */
    private static final int MOST_COOKIES = 1000;

    private final List<String> known;
    private final List<String> suspected;
    private final List<String> forms;
    /** Those that the server has given out. */
    private final Set<String> issued = ConcurrentHashMap.newKeySet();

    private final Set<String> ofLogin = ConcurrentHashMap.newKeySet();

    private Secrets(SecretValues values) {
        this.known = inText(values.known());
        this.suspected = inText(values.suspected());
        this.forms = maskable(Stream.of(values.known(), values.suspected(), values.phrases())
                        .flatMap(all -> all))
                .flatMap(Spellings::of)
                .distinct()
                .toList();
    }

    /** For a command that is not a server's, such as the kit's own. */
    public static Secrets of(Map<String, String> environment, List<String> command) {
        SecretValues values = inherited(environment);
        new Disclosure(Path.of("").toAbsolutePath(), values).command(command);
        return new Secrets(values);
    }

    /** For what a peer says after it was sent headers with these values. */
    public static Secrets ofHeaders(Collection<String> headerValues) {
        SecretValues values = new SecretValues();
        headerValues.forEach(values::addNamed);
        return new Secrets(values);
    }

    public static Secrets of(Target target) {
        return new Secrets(valuesOf(target));
    }

    /** With those in the calls that the user wrote. */
    public static Secrets of(Target target, Consent consent) {
        SecretValues values = valuesOf(target);
        Stream.concat(
                        consent.policy().allNamed().flatMap(tool -> tool.arguments().stream()),
                        consent.examples().stream()
                                .flatMap(example ->
                                        Stream.concat(example.arguments().stream(), example.answers().stream())))
                .forEach(values::search);
        Disclosure disclosure = new Disclosure(directoryOf(target), values);
        consent.file().ifPresent(file -> file.variables().values().forEach(disclosure::expanded));
        return new Secrets(values);
    }

    private static SecretValues valuesOf(Target target) {
        SecretValues values = inherited(target.environment());
        target.credentials().forEach(values::addNamed);
        // What an output would hide is masked wherever else it shows, since a server may print its arguments.
        Disclosure disclosure = new Disclosure(directoryOf(target), values);
        disclosure.command(target.description());
        target.process().ifPresent(process -> {
            disclosure.command(process.command());
            process.addedEnvironment().forEach(disclosure::setting);
        });
        target.configEntry().ifPresent(entry -> entry.expanded().forEach(disclosure::expanded));
        return values;
    }

    private static SecretValues inherited(Map<String, String> environment) {
        SecretValues values = new SecretValues();
        environment.forEach((name, value) -> {
            if (SecretSigns.isSecretName(name) && !name.equals("PWD")) {
                values.addNamed(value);
            } else {
                values.search(value);
            }
        });
        return values;
    }

    private static Path directoryOf(Target target) {
        return target.process().map(CommandTarget::workingDirectory).orElse(Path.of(""));
    }

    private static Stream<String> maskable(Stream<String> values) {
        return values.filter(value -> value.length() >= Occurrences.SHORTEST && !CommonWords.includes(value));
    }

    private static List<String> inText(Stream<String> values) {
        return maskable(values)
                .flatMap(value -> Stream.concat(Spellings.of(value), Spellings.inBase64(value)))
                .distinct()
                .toList();
    }

    /** The server, as outputs show it: its command or address, or its place in a config file. */
    public String describe(Target target) {
        return mask(target.configEntry()
                .map(entry -> entry.file() + ", server '" + entry.name() + "'")
                .orElseGet(
                        () -> ShellWords.join(Disclosure.in(directoryOf(target)).command(target.description()))));
    }

    /** Each secret in each way that it may be written, for a recording. */
    public List<String> forms() {
        return forms;
    }

    /** From now on, also masks the cookies that these headers set. */
    public void addCookies(Headers headers) {
        if (issued.size() < MOST_COOKIES) {
            Redaction.cookies(headers).flatMap(Spellings::of).forEach(issued::add);
        }
    }

    /** From now on, also masks this value, which the server gave to an entry of the calls file. */
    public void addKept(JsonNode value) {
        issued.addAll(inText(Json.leaves(value).map(JsonNode::asText)));
    }

    /** From now on, also masks this token, code or secret of a login. */
    public void addOfLogin(String value) {
        ofLogin.addAll(inText(Stream.of(value)));
    }

    public String mask(String text) {
        return new Occurrences(text)
                .of(known)
                .of(suspected)
                .of(issued)
                .of(ofLogin)
                .inTellingPlaces()
                .masked();
    }

    /** Masks no value on suspicion alone, so that a baseline's entry still matches after the server's command has changed. */
    public String maskSubject(String subject) {
        return new Occurrences(subject).of(known).of(ofLogin).inTellingPlaces().masked();
    }

    /** For a refusal in the kit's own words, which has to quote the value that it refuses. */
    public String maskKnown(String message) {
        return new Occurrences(message).of(known).masked();
    }
}
