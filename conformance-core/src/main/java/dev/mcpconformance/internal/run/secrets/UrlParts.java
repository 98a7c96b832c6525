package dev.mcpconformance.internal.run.secrets;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A URL as people write it. {@link java.net.URI} refuses a password with an unescaped slash, or takes it for the path.
 *
 * @param scheme with its {@code ://}
 * @param userInfo what precedes the {@code @}; may be empty
 * @param rest the path, the query and the fragment
 */
record UrlParts(String scheme, String userInfo, String host, String rest) {
    static final String SCHEME = "[A-Za-z][A-Za-z0-9+.:-]{0,30}://";

    private static final Pattern URL = Pattern.compile("(?s)(?<scheme>" + SCHEME + ")(?<authority>[^/?#]*)(?<rest>.*)");
    private static final Pattern CERTAIN_HOST =
            Pattern.compile("(localhost|[\\w-]+(\\.[\\w-]+){1,20}|\\[[\\p{XDigit}:.]+])(:(\\d{1,5}|\\{port}))?");

    static Optional<UrlParts> of(String text) {
        Matcher url = URL.matcher(text);
        if (!url.matches()) {
            return Optional.empty();
        }
        String authority = url.group("authority");
        String host = authority.substring(authority.lastIndexOf('@') + 1);
        // An @ in the path of an ordinary URL is the path's own. After anything else, it ends a password.
        boolean passwordMayGoOn =
                authority.contains(":") && !CERTAIN_HOST.matcher(host).matches();
        int at = text.lastIndexOf('@', passwordMayGoOn ? text.length() : url.end("authority"));
        int hostStart = Math.max(at + 1, url.end("scheme"));
        String found = text.substring(hostStart).split("[/?#]", 2)[0];
        return Optional.of(new UrlParts(
                url.group("scheme"),
                at < 0 ? "" : text.substring(url.end("scheme"), at),
                found,
                text.substring(hostStart + found.length())));
    }

    String user() {
        return userInfo.split(":", 2)[0];
    }

    /** Empty if there is none. */
    String password() {
        return userInfo.contains(":") ? userInfo.substring(userInfo.indexOf(':') + 1) : "";
    }

    String path() {
        return rest.split("[?#]", 2)[0];
    }

    /** The parameters of the query and the fragment, each with the character that introduces it. */
    List<String> parameters() {
        String all = rest.substring(path().length());
        return all.isEmpty() ? List.of() : List.of(all.split("(?=[&#])"));
    }
}
