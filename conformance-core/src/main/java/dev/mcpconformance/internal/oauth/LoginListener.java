package dev.mcpconformance.internal.oauth;

import java.net.URI;

/** Is told what a login has for the run and for its user. Any thread may call it. */
public interface LoginListener {
    /** A token, a code or a secret has arrived, and must reach no output from now on. */
    void secret(String value);

    /** Whether this text holds no secret. */
    boolean mayShow(String text);

    /** The user is to open this address in a browser. */
    void visit(URI url);
}
