package dev.mcpconformance.internal.oauth;

/** The one thing that is wrong with a token. */
public enum TokenFlaw {
    /** By more than the minutes that servers allow for a clock's drift. */
    EXPIRED("a token that expired an hour ago"),
    NOT_YET_VALID("a token that is not valid for another hour"),
    OTHER_AUDIENCE("a token for another service"),
    NEIGHBOURING_AUDIENCE("a token whose audience only begins like the server's resource"),
    NO_AUDIENCE("a token with no audience"),
    OTHER_ISSUER("a token from another issuer"),
    UNKNOWN_KEY("a token that an unknown key had signed"),
    WRONG_SIGNATURE("a token that names the issuer's key, and was signed with another"),
    UNSIGNED("a token with no signature (alg: none)");

    private final String description;

    TokenFlaw(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }
}
