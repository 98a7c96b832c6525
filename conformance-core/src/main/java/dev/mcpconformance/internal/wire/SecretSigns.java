package dev.mcpconformance.internal.wire;

import com.fasterxml.jackson.core.JsonPointer;
import java.util.regex.Pattern;

/** What suggests a secret: the name that a value has, or its own look. */
public final class SecretSigns {
    private static final Pattern NAME = Pattern.compile(
            "(?i)secret|token|passw|passphrase|credential|authorization(?![-_]servers?$)|cookie|bearer|private|keys?(?![a-z])|(?<![a-z])(auth|pass|pat|dsn|jwt|sig|signature|pwd)(?![a-z])|[_-]pw$");
    private static final Pattern HUMP = Pattern.compile("(?<=[a-z])(?=[A-Z])");

    /** These are evidence: the protocol's own token, and what OAuth's metadata says about tokens. */
    private static final Pattern PUBLIC_MEMBER = Pattern.compile("progressToken|.*_(endpoint|method|type)");

    private static final Pattern KEY = Pattern.compile("(?=.*\\d)(?=.*[A-Za-z])[!-~&&[^\"\\\\]]{8,}");

    private SecretSigns() {}

    /** For the name of a flag, a variable or a header. */
    public static boolean isSecretName(String name) {
        return NAME.matcher(HUMP.matcher(name).replaceAll("_")).find();
    }

    /** For the name of a member of a JSON object. */
    public static boolean isSecretMember(String name) {
        return isSecretName(name) && !PUBLIC_MEMBER.matcher(name).matches();
    }

    /** For a value that stands here, outside of any frame that would show its name. */
    public static boolean isSecretPlace(JsonPointer place) {
        return place.last() != null && isSecretMember(place.last().getMatchingProperty());
    }

    /** A long mix of letters and digits, which is unlikely to occur in a message by chance. */
    public static boolean looksLikeAKey(String value) {
        return KEY.matcher(value).matches();
    }
}
