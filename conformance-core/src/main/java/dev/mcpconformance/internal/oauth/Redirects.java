package dev.mcpconformance.internal.oauth;

import com.nimbusds.oauth2.sdk.AuthorizationResponse;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.id.State;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.wire.Unreachable;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Where the user's browser comes back to after a login. */
final class Redirects implements AutoCloseable {
    static final String PATH = "/callback";
    private static final String LINK = "/login";
    private static final Duration TIME_TO_LOG_IN = Duration.ofMinutes(5);

    private final Loopback server = new Loopback();
    private final BlockingQueue<AuthorizationResponse> responses = new LinkedBlockingQueue<>(100);
    private final Duration afterAStranger;
    private volatile @Nullable URI linked;

    /** Once a response with another state has come, the right one has only {@code afterAStranger} left. */
    Redirects(Duration afterAStranger) {
        this.afterAStranger = afterAStranger;
        server.serve(this::page);
    }

    URI uri() {
        return URI.create(server.url() + PATH);
    }

    /** An address that leads to this one, and can be shown in its place. */
    URI linkTo(URI url) {
        linked = url;
        return URI.create(server.url() + LINK);
    }

    private Loopback.Page page(URI request) {
        URI target = linked;
        if (request.getPath().equals(LINK) && target != null) {
            return new Loopback.Page(302, Map.of("Location", target.toString()), "\n");
        }
        try {
            if (request.getPath().equals(PATH)
                    && responses.offer(AuthorizationResponse.parse(uri().resolve(request)))) {
                return Loopback.Page.text(
                        200, Kit.NAME + " has the answer. You can close this page, and go back to the terminal.");
            }
            return Loopback.Page.text(404, "There is nothing here.");
        } catch (ParseException malformed) {
            return Loopback.Page.text(400, "This is no answer to a login.");
        }
    }

    /** Waits for the response with this state, and discards all others. */
    AuthorizationResponse await(State state) {
        long deadline = System.nanoTime() + TIME_TO_LOG_IN.toNanos();
        String cause = "Nobody logged in within " + TIME_TO_LOG_IN.toMinutes()
                + " minutes. Open the printed URL in a browser on this machine. In CI, use --client-id and --client-secret.";
        try {
            for (AuthorizationResponse response;
                    (response = responses.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) != null; ) {
                if (state.equals(response.getState())) {
                    return response;
                }
                deadline = Math.min(deadline, System.nanoTime() + afterAStranger.toNanos());
                cause =
                        "The login came back with another state than the kit had sent, so the kit did not use it. The authorization server must return state as it got it.";
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            cause = "The run was interrupted during the login.";
        }
        throw Unreachable.ofLogin(cause);
    }

    @Override
    public void close() {
        server.close();
    }
}
