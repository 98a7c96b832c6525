package dev.mcpconformance.internal.oauth;

import dev.mcpconformance.internal.wire.Document;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpResponse;
import java.net.URI;

/** Makes the requests that are no part of a session. It reaches the server's origin, the one that the user named, and no other. */
public interface Web {
    boolean mayContact(URI url);

    /**
     * A GET of JSON, with no token.
     *
     * @throws Unreachable if the other origin gives no response
     */
    Document get(URI url);

    /** A POST. It throws {@link Unreachable} if no response comes, as do the next two. */
    Document post(URI url, Headers headers, String body);

    /** What the server answers to a new client with no token, over either transport. A session that this opens is ended. */
    HttpResponse openWithoutToken(Frame initialize);

    /** Shows whether the server takes this token. It opens no session, since a server looks at the token first. */
    int statusOfAPing(String token);
}
