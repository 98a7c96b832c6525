package dev.mcpconformance.internal.transport;

import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Map;

/** Java converts arguments and variables by the locale, and silently replaces the characters that the locale lacks. */
public final class NativeText {
    /** The launcher script sets this to the user's {@code LC_ALL}, if it gave the kit another. */
    private static final String USERS_LOCALE = "mcp-conformance.users-locale";

    private static final String LOCALE_CHARSET = System.getProperty("sun.jnu.encoding");
    private static final String ADVICE =
            "Write it in UTF-8, and start the kit in a UTF-8 locale, as with LC_ALL=C.UTF-8.";
    private static final char UNREADABLE = '\uFFFD';

    private NativeText() {}

    /**
     * Throws {@link IllegalArgumentException} for text from the system that has lost a character.
     *
     * @param what names the text for users, and does not repeat it
     */
    public static String requireRead(String text, String what) {
        if (text.indexOf(UNREADABLE) >= 0) {
            throw new IllegalArgumentException(
                    what + " has a character that Java could not read as " + LOCALE_CHARSET + ". " + ADVICE);
        }
        return text;
    }

    /** Fails for text that a process would not get whole. Windows takes any. */
    static void requirePassable(String text, String what) throws IOException {
        if (File.separatorChar != '\\' && !charsetOfProcesses().newEncoder().canEncode(text)) {
            throw new IOException(
                    what + " has a character that Java cannot pass on as " + charsetOfProcesses() + ". " + ADVICE);
        }
    }

    private static Charset charsetOfProcesses() {
        return Runtime.version().feature() < 18 ? Charset.defaultCharset() : Charset.forName(LOCALE_CHARSET);
    }

    /** Gives a server's environment the locale that the user had. */
    static void restoreLocale(Map<String, String> environment) {
        String users = System.getProperty(USERS_LOCALE);
        if (users != null) {
            environment.compute("LC_ALL", (name, kits) -> users.isEmpty() ? null : users);
        }
    }
}
