package dev.mcpconformance.internal.config;

import dev.mcpconformance.internal.transport.NativeText;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands <code>${…}</code> as Claude Code, Cursor and VS Code do. */
record Variables(Workspace workspace, Map<String, String> environment) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^{}]+)}");
    private static final Pattern OF_ENVIRONMENT = Pattern.compile("(?s)(?:env:)?(?<name>\\w+)(?::-(?<fallback>.*))?");

    /**
     * Throws {@link IllegalArgumentException} for a variable that has no value.
     *
     * @param otherWay how else the user can give this value; may be empty
     */
    String expand(String text, String otherWay) {
        return REFERENCE
                .matcher(text)
                .replaceAll(reference -> Matcher.quoteReplacement(valueOf(reference.group(1), otherWay)));
    }

    /** The values of the environment variables that this text refers to, as far as they are set. */
    List<String> valuesIn(String text) {
        return REFERENCE
                .matcher(text)
                .results()
                .map(reference -> OF_ENVIRONMENT.matcher(reference.group(1)))
                .filter(Matcher::matches)
                .map(variable -> environment.get(variable.group("name")))
                .filter(Objects::nonNull)
                .toList();
    }

    private String valueOf(String reference, String otherWay) {
        return switch (reference) {
            case "workspaceFolder", "workspaceRoot" -> workspace.folder().toString();
            case "workspaceFolderBasename" -> String.valueOf(workspace.folder().getFileName());
            case "CLAUDE_PROJECT_DIR" ->
                environment.getOrDefault(reference, workspace.folder().toString());
            case "userHome" -> System.getProperty("user.home");
            case "pathSeparator", "/" -> File.separator;
            default -> fromEnvironment(reference, otherWay.isEmpty() ? "." : ", or give " + otherWay + ".");
        };
    }

    private String fromEnvironment(String reference, String ending) {
        Matcher variable = OF_ENVIRONMENT.matcher(reference);
        if (!variable.matches()) {
            throw new IllegalArgumentException(
                    "Only the client can supply ${" + reference + "}. Write ${env:NAME} in its place" + ending);
        }
        String name = variable.group("name");
        String value = environment.get(name);
        if (variable.group("fallback") != null && (value == null || value.isEmpty())) {
            return variable.group("fallback");
        }
        if (value == null) {
            throw new IllegalArgumentException("The environment variable " + name + " is not set. Set it" + ending);
        }
        return NativeText.requireRead(value, "The environment variable " + name);
    }
}
