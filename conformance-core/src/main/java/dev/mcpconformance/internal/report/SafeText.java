package dev.mcpconformance.internal.report;

import java.util.regex.Pattern;

/** Keeps a server's text from acting on a terminal, an XML parser or a CI system. */
public final class SafeText {
    /** CI systems take {@code ##[error]} and its kin for a command wherever it stands in a line. */
    private static final Pattern CI_COMMAND = Pattern.compile("##(?=\\w{0,20}\\[)");

    private SafeText() {}

    /** One line, in which whatever does not print is a JSON escape. */
    public static String of(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        text.codePoints().forEach(point -> {
            if (prints(point)) {
                safe.appendCodePoint(point);
            } else {
                for (char unit : Character.toChars(point)) {
                    safe.append(String.format("\\u%04x", (int) unit));
                }
            }
        });
        return CI_COMMAND.matcher(safe).replaceAll("#\\\\u0023");
    }

    private static boolean prints(int point) {
        return switch (Character.getType(point)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            default -> point != 0xFFFE && point != 0xFFFF;
        };
    }
}
