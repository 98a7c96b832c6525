package dev.mcpconformance.internal.run.secrets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.inputs.ToolPolicy;
import dev.mcpconformance.internal.wire.SecretSigns;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Repeats a server's command, environment or URL, and hides each value in it that is not plainly harmless. */
public final class Disclosure {
    private static final Pattern PACKAGE_RUNNER =
            Pattern.compile("(.*/)?(npx|bunx|uvx|pipx|jbang)|dlx|exec|run|-m|--from|--with|--package|--");
    private static final Pattern HEADER_FLAG = Pattern.compile("(?i:-.*headers?)|-H");
    private static final Pattern HEADER = Pattern.compile("(?s)(?<name>[A-Za-z][\\w-]*)(?<colon>:\\s*)(?<value>.*)");
    private static final Pattern HOST = Pattern.compile("([\\w.-]*|\\[[\\p{XDigit}:.]+])(:(\\d{1,5}|\\{port}))?");

    /** Each is looked into in turn, as in {@code --env=NAME=value}, and this bounds the depth. */
    private static final int MOST_ASSIGNMENTS = 20;

    private final Harmless harmless;
    private final SecretValues hidden;

    /** {@code hidden} is told of what is left out, since the server may print it. */
    Disclosure(Path directory, SecretValues hidden) {
        this.harmless = new Harmless(directory);
        this.hidden = hidden;
    }

    /** For a server that runs in this directory. */
    public static Disclosure in(Path directory) {
        return new Disclosure(directory.toAbsolutePath(), new SecretValues());
    }

    /** A program and its arguments. */
    public List<String> command(List<String> words) {
        List<String> shown = new ArrayList<>();
        String previous = "";
        boolean secretIsNext = false;
        boolean programIsNext = true;
        for (String word : words) {
            boolean isFlag = Harmless.isFlag(word.split("=", 2)[0]);
            boolean namesVariable = (previous.equals("-e") || previous.equals("--env")) && word.matches("[A-Z_]{1,60}");
            if (secretIsNext && !(isFlag && word.startsWith("--"))) {
                shown.add(secret(word));
            } else if (namesVariable || (programIsNext && Harmless.mayBeAPackage(word))) {
                shown.add(word);
            } else if (word.contains(" ") && (shown.isEmpty() || previous.matches("-[a-z]?c"))) {
                shown.add(script(word));
            } else {
                shown.add(valueOf(previous, word));
            }
            secretIsNext = !namesVariable && !(programIsNext && !isFlag) && announcesSecret(word);
            programIsNext =
                    PACKAGE_RUNNER.matcher(word).matches() || (programIsNext && word.matches("-y|--yes|-i|--rm"));
            previous = word;
        }
        return List.copyOf(shown);
    }

    /** As {@code --token} does, and each word of an unquoted {@code Authorization: Bearer}. */
    private static boolean announcesSecret(String word) {
        return (Harmless.isFlag(word) || word.matches("[A-Za-z-]+:|(?i)bearer|password|token|api[-_]?key"))
                && SecretSigns.isSecretName(word);
    }

    /** A line for a shell. Its quotes are not understood, so it is shown whole or not at all. */
    private String script(String line) {
        List<String> words = List.of(line.strip().replaceAll("[\"';]", " ").split("\\s+"));
        return command(words).equals(words) ? line : suspect(line);
    }

    /** The value of a flag or a variable with this name. */
    public String setting(String name, String value) {
        return SecretSigns.isSecretName(name) ? secret(value) : valueOf(name, value);
    }

    /** A value that a config file refers to. The file keeps it out of sight, so even a plain word is masked. */
    void expanded(String value) {
        if (!harmless.isPath(value)) {
            valueOf("", value);
            hidden.addSuspected(value);
        }
    }

    private String valueOf(String name, String value) {
        Optional<UrlParts> url = UrlParts.of(value);
        if (url.isPresent()) {
            hidden.search(value);
            return url(url.get());
        }
        Matcher header = HEADER.matcher(value);
        if (header.matches()
                && Harmless.isName(header.group("name"))
                && (HEADER_FLAG.matcher(name).matches() || SecretSigns.isSecretName(header.group("name")))) {
            return header.group("name") + header.group("colon") + header(header.group("name"), header.group("value"));
        }
        if (Harmless.isFlag(value) || harmless.isValue(value)) {
            return value;
        }
        String[] assignment = value.split("=", 2);
        // Base64 ends in equals signs.
        if (assignment.length < 2 || assignment[1].equals("=")) {
            return suspect(value);
        }
        hidden.search(value);
        boolean hasName = Harmless.isFlag(assignment[0]) || Harmless.isName(assignment[0]);
        return hasName && assignment[1].chars().filter(c -> c == '=').count() <= MOST_ASSIGNMENTS
                ? assignment[0] + "=" + setting(assignment[0], assignment[1])
                : suspect(value);
    }

    /** The value of a header, which is never shown, whatever its name. */
    public String header(String name, String value) {
        return SecretSigns.isSecretName(name) || Harmless.isReference(value) ? secret(value) : suspect(value);
    }

    private String url(UrlParts url) {
        String path = Stream.of(url.path().split("/", -1))
                .map(segment ->
                        segment.matches("[a-z]{1,12}(-[a-z]{1,12}){0,2}|@[a-z-]{1,24}") ? segment : part(segment))
                .collect(Collectors.joining("/"));
        boolean isFile = url.scheme().equals("file://") && harmless.isValue(url.path());
        return url.scheme()
                + userInfo(url)
                + host(url.host())
                + (isFile ? url.path() : path)
                + url.parameters().stream().map(this::parameter).collect(Collectors.joining());
    }

    private String userInfo(UrlParts url) {
        if (url.userInfo().isEmpty()) {
            return "";
        }
        boolean holdsNoValue = Harmless.isWordOrNumber(url.user()) && Harmless.isReference(url.password());
        return (holdsNoValue ? url.userInfo() : suspect(url.userInfo())) + "@";
    }

    private String host(String host) {
        if (!HOST.matcher(host).matches() && !Harmless.isReference(host)) {
            return suspect(host);
        }
        // Some services issue a host name that is the key.
        return Stream.of(host.split("(?=[.:])|(?<=\\.)"))
                .map(label ->
                        label.matches("[A-Za-z0-9]{15,}") && SecretSigns.looksLikeAKey(label) ? suspect(label) : label)
                .collect(Collectors.joining());
    }

    private String parameter(String introduced) {
        String[] pair = introduced.substring(1).split("=", 2);
        if (pair.length < 2 || !Harmless.isName(pair[0])) {
            return introduced.charAt(0) + part(introduced.substring(1));
        }
        return introduced.charAt(0) + pair[0] + "="
                + (SecretSigns.isSecretName(pair[0]) ? mask(pair[1]) : part(pair[1]));
    }

    private String part(String part) {
        return Harmless.isWordOrNumber(part) || Harmless.isPackage(part) ? part : suspect(part);
    }

    /** The value of {@code --tool}, without what its secret-looking members hold. */
    public static String tool(String typed) {
        ToolPolicy.NamedTool tool = ToolPolicy.NamedTool.parse(typed);
        Optional<JsonNode> masked = tool.arguments().map(arguments -> maskMembers(arguments.deepCopy()));
        return masked.equals(tool.arguments()) ? typed : new ToolPolicy.NamedTool(tool.name(), masked).toString();
    }

    private static JsonNode maskMembers(JsonNode json) {
        if (json instanceof ObjectNode object) {
            object.properties().stream()
                    .filter(member -> SecretSigns.isSecretMember(member.getKey())
                            // Such as max_tokens.
                            && !member.getValue().toString().matches("\\d{1,5}|true|false|null"))
                    .toList()
                    .forEach(member -> object.put(member.getKey(), Secrets.MASK));
        }
        json.forEach(Disclosure::maskMembers);
        return json;
    }

    private String secret(String value) {
        hidden.addNamed(value);
        return mask(value);
    }

    private static String mask(String value) {
        return value.isEmpty() || Harmless.isReference(value) ? value : Secrets.MASK;
    }

    private String suspect(String value) {
        hidden.addSuspected(value);
        return Secrets.MASK;
    }
}
