package dev.mcpconformance.internal.run.secrets;

import dev.mcpconformance.internal.wire.SecretSigns;
import java.io.File;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells the values that are plainly no secret. All others are hidden, so a doubt is settled by leaving a shape out.
 *
 * @param directory what relative paths start from
 */
record Harmless(Path directory) {
    private static final int LONGEST = 200;

    /** One word of a name, such as {@code server}, {@code WeatherServer}, {@code API}, {@code neo4j} or {@code 256m}. */
    private static final String PART =
            "(?:(?:[A-Z]?[a-z]{1,24}(?:[A-Z][a-z]{2,20})*|[A-Z]{1,14})(?:\\d{1,2}[a-z]?)?|\\d{1,5}[a-z]{0,2})";

    private static final String NAME = PART + "(?:[-_.]" + PART + ")*";
    private static final String VERSION = "(?:[v^~]?\\d{1,5}(?:\\.\\d{1,5}){1,3}(?:-" + NAME + ")?|latest|next)";
    private static final String VARIABLE = "\\$\\{[A-Za-z_][\\w:]*}";

    private static final Pattern ANY_NAME = Pattern.compile("_*" + NAME);
    private static final Pattern FLAG = Pattern.compile(
            "--|--" + NAME + "|-D" + NAME
                    + "|-[A-Za-z]{1,3}|-[a-z]{1,12}(?:-[a-z]{1,12})*|-X[a-z]{2,8}(?:\\d{1,5}[kmgKMG])?|-XX:[-+]?[A-Za-z]{1,40}\\d?[A-Z]{0,2}");
    private static final Pattern NUMBER = Pattern.compile(
            "-?\\d{1,9}|\\d{1,5}(?:[a-z]{1,2}|[KMG]i?B?)|v\\d{1,3}|\\d{4}-\\d\\d-\\d\\d|\\{port}|" + VERSION);
    private static final Pattern ADDRESS = Pattern.compile(
            "(?:(?:localhost|\\d{1,3}(?:\\.\\d{1,3}){3}|\\[[:\\d]+]|\\d{1,5}|\\{port})?:){1,2}(?:\\d{1,5}|\\{port})");
    private static final Pattern WORD = Pattern.compile(
            "(?=.{1,16}$)[a-z]{1,12}(?:[-_.][a-z]{1,12}|[A-Z][a-z]{3,11})?|[A-Z][a-z]{1,11}|[A-Z]{1,8}|\\p{Punct}{0,2}|python[\\d.]{1,4}");
    private static final Pattern REFERENCE = Pattern.compile("(?:(?i:bearer|basic|token)\\s+)?(?:(?:" + VARIABLE
            + ")+|\\$[A-Z]+(?:_[A-Z]+)*)|\\{issuer}(?:/\\.?[a-z]{1,16}(?:[-_.][a-z]{1,16}){0,2}){0,4}/?");
    private static final Pattern PATH =
            Pattern.compile("(?:\\.{0,2}|~|" + VARIABLE + ")(?:/(?:\\.\\.|\\.?" + NAME + "))+/?\\*?|(?:\\.?" + NAME
                    + "/)*" + NAME + "\\.(?:[cm]?[jt]s|py|jar|rb|php|sh|dll|exe|json|ya?ml|toml|db)");
    private static final Pattern PACKAGE =
            Pattern.compile("@?" + NAME + "(?:/" + NAME + ")*(?:\\[[a-z,]{1,30}])?(?:(?:@|==|:)" + VERSION + ")?");

    /** A scope, a registry, a version, a class, or a word that few passwords have. */
    private static final Pattern SIGN_OF_A_PACKAGE = Pattern.compile(
            "^@.+/|^[a-z.]+\\.(?:io|com)/|.(?:@|==|:)|^(?:[a-z]+\\.)+[A-Z][a-z]|(?<![a-z])(?:mcp|server)(?![a-z])");

    boolean isValue(String value) {
        return isSingle(value)
                || (value.contains(",") && Stream.of(value.split(",", -1)).allMatch(this::isSingle))
                || (value.contains(File.pathSeparator) && isListOfPaths(value.split(File.pathSeparator, -1)));
    }

    /** A class path, or a container's volume with its mode. */
    private boolean isListOfPaths(String[] items) {
        return isPath(items[0]) && Stream.of(items).allMatch(this::isSingle);
    }

    private boolean isSingle(String value) {
        return isWordOrNumber(value) || matches(ADDRESS, value) || isPath(value) || isPackage(value);
    }

    /** {@link File}, because {@link Path} throws on the stray characters that an argument may hold. */
    boolean isPath(String value) {
        File file = new File(value.replaceFirst("/\\*$", "/"));
        return matches(PATH, value)
                || (!value.isEmpty()
                        && (file.isAbsolute() ? file : new File(directory.toFile(), file.getPath())).exists());
    }

    static boolean isWordOrNumber(String value) {
        return matches(NUMBER, value)
                || isReference(value)
                || (matches(WORD, value) && !(value.length() > 8 && SecretSigns.isSecretName(value)));
    }

    static boolean isPackage(String value) {
        return mayBeAPackage(value)
                && SIGN_OF_A_PACKAGE.matcher(value).find()
                && (value.startsWith("@") || !SecretSigns.isSecretName(value));
    }

    /** Enough where a program or a package is expected. */
    static boolean mayBeAPackage(String value) {
        return matches(PACKAGE, value);
    }

    /** Of a variable, a header or a parameter. */
    static boolean isName(String value) {
        return matches(ANY_NAME, value);
    }

    static boolean isFlag(String value) {
        return matches(FLAG, value);
    }

    /** A variable that has not been expanded, as in <code>Bearer ${TOKEN}</code> or <code>{issuer}/jwks</code>. */
    static boolean isReference(String value) {
        return matches(REFERENCE, value);
    }

    private static boolean matches(Pattern pattern, String value) {
        return value.length() <= LONGEST && pattern.matcher(value).matches();
    }
}
