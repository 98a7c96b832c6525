package dev.mcpconformance.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.transport.NativeText;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Expands the variables of one entry as its client does, and notes what it took, so that outputs can mask that. */
final class Variables {
    /** Where a text stands in an entry. */
    enum Place {
        /** The program, an argument or a path. */
        COMMAND,
        /** A value of {@code env}. */
        ENVIRONMENT,
        /** The URL or a header. */
        REQUEST
    }

    private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^{}]+)}|\\$(\\w+)");
    private static final Pattern OF_ENVIRONMENT = Pattern.compile("(?s)(?:env:)?(?<name>\\w+)(?::-(?<fallback>.*))?");
    private static final String OF_FILE = "file:";

    private final Document file;
    private final ListedServer server;

    /** The members of {@code env} that are being expanded. One that refers to itself means the inherited value. */
    private final Set<String> expanding = new HashSet<>();

    private final Set<String> usedNames = new LinkedHashSet<>();
    private final Set<String> usedValues = new LinkedHashSet<>();
    private final Set<Path> usedFiles = new LinkedHashSet<>();

    Variables(Document file, ListedServer server) {
        this.file = file;
        this.server = server;
    }

    /** Whether a message may quote it. Anything else may be a secret, or a part of one. */
    static boolean isPlainName(String name) {
        return name.matches("[A-Z]{1,16}\\d{0,2}(_[A-Z]{0,16}\\d{0,2}){0,8}");
    }

    /**
     * Throws {@link IllegalArgumentException} for a variable that has no value.
     *
     * @param otherWay how else the user can give this value; may be empty
     */
    String expand(String text, Place place, String otherWay) {
        if (server.expansion() == Expansion.NONE) {
            return text;
        }
        String ending = otherWay.isEmpty() ? "." : ", or give " + otherWay + ".";
        return REFERENCE
                .matcher(text)
                .replaceAll(reference -> Matcher.quoteReplacement(
                        reference.group(1) != null
                                ? braced(reference.group(1), place, ending)
                                : bare(text, reference, place, ending)));
    }

    /** Expands the value of this member of {@code env}. */
    String expandOwn(String name, String text) {
        expanding.add(name);
        String value = expand(text, Place.ENVIRONMENT, "--env " + name + "=VALUE");
        expanding.remove(name);
        return value;
    }

    private String braced(String reference, Place place, String ending) {
        Path workspace = server.workspace().folder();
        return switch (reference) {
            case "workspaceFolder", "workspaceRoot" -> workspace.toString();
            case "workspaceFolderBasename" -> String.valueOf(workspace.getFileName());
            case "CLAUDE_PROJECT_DIR" -> ofEnvironment(reference).orElse(workspace.toString());
            case "extensionPath" -> Workspace.folderOf(file.path()).toString();
            case "workspacePath" -> file.surroundings().directory().toString();
            case "userHome" -> System.getProperty("user.home");
            case "pathSeparator", "/" -> File.separator;
            default ->
                reference.startsWith(OF_FILE)
                        ? ofFile(reference.substring(OF_FILE.length()))
                        : variable(reference, place, ending);
        };
    }

    private String variable(String reference, Place place, String ending) {
        Matcher variable = OF_ENVIRONMENT.matcher(reference);
        if (!variable.matches()) {
            String shown = reference.matches("[A-Za-z_]+[:.][\\w .-]+") ? reference : "…";
            throw new IllegalArgumentException(
                    "Only the client can supply ${" + shown + "}. Write ${env:NAME} in its place" + ending);
        }
        String name = variable.group("name");
        if (variable.group("fallback") != null) {
            return ofEnvironment(name).filter(value -> !value.isEmpty()).orElse(variable.group("fallback"));
        }
        boolean ownWins =
                server.expansion() == Expansion.BRACES_OR_SERVER && place == Place.COMMAND && reference.equals(name);
        return (ownWins
                        ? ofEntry(name).or(() -> ofEnvironment(name))
                        : ofEnvironment(name).or(() -> ofEntry(name)))
                .orElseThrow(() -> notSet(name, ending));
    }

    /** Gemini CLI leaves an unset one in a command, where a shell may read it, and empties it in {@code env}. */
    private String bare(String text, MatchResult reference, Place place, String ending) {
        if (server.expansion() != Expansion.BRACES_AND_BARE) {
            return reference.group();
        }
        String name = reference.group(2);
        Optional<String> value = ofEnvironment(name).or(() -> ofEntry(name));
        if (value.isPresent() || place == Place.ENVIRONMENT) {
            return value.orElse("");
        }
        boolean startsWord = reference.start() == 0 || " :/=".indexOf(text.charAt(reference.start() - 1)) >= 0;
        if (place == Place.REQUEST && startsWord && isPlainName(name)) {
            throw notSet(name, ending);
        }
        return reference.group();
    }

    private static IllegalArgumentException notSet(String name, String ending) {
        return new IllegalArgumentException("The environment variable " + name + " is not set. Set it" + ending);
    }

    Optional<String> ofEnvironment(String name) {
        return Optional.ofNullable(file.surroundings().givenVariables().get(name))
                .or(() -> Optional.ofNullable(file.surroundings().inherited().get(name)))
                .map(value -> NativeText.requireRead(value, "The environment variable " + name))
                .or(() -> dotEnv().map(EnvFile::read).map(variables -> variables.get(name)))
                .map(value -> used(name, value));
    }

    /** The file that Gemini CLI adds to its own environment. */
    private Optional<Path> dotEnv() {
        Optional<Path> found = Stream.of(
                        server.workspace().folder(), file.surroundings().home())
                .filter(any -> file.isIn(".gemini"))
                .flatMap(folder -> Stream.of(folder.resolve(".gemini/.env"), folder.resolve(".env")))
                .filter(Files::isRegularFile)
                .findFirst();
        found.ifPresent(usedFiles::add);
        return found;
    }

    private Optional<String> ofEntry(String name) {
        JsonNode own = server.json().path("env").path(name);
        boolean isOverridden = file.surroundings().givenVariables().containsKey(name);
        return own.isValueNode() && !own.isNull() && !isOverridden && !expanding.contains(name)
                ? Optional.of(used(name, expandOwn(name, own.asText())))
                : Optional.empty();
    }

    private String ofFile(String name) {
        Path path = server.workspace().resolve(name);
        String value = TextFile.read(path, "the file " + path).strip();
        usedFiles.add(path);
        usedValues.add(value);
        return value;
    }

    private String used(String name, String value) {
        usedNames.add(name);
        usedValues.add(value);
        return value;
    }

    Set<String> usedNames() {
        return Set.copyOf(usedNames);
    }

    List<String> usedValues() {
        return List.copyOf(usedValues);
    }

    List<Path> usedFiles() {
        return List.copyOf(usedFiles);
    }
}
