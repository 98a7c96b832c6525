package dev.mcpconformance.internal.checks.auth;

import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Obstacle;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.oauth.AuthDiscovery;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.wire.Document;
import dev.mcpconformance.internal.wire.Urls;
import java.util.Optional;

/** A document that was not served for a reason that says nothing of what it holds. */
final class Unanswered {
    private Unanswered() {}

    /** Ends the check if the kit may not go where it is, or must not ask again. No response, or a gateway's error, is a warning. */
    static Optional<Finding> in(Document document, AuthDiscovery discovery) {
        document.redirect().filter(target -> !discovery.mayContact(target)).ifPresent(target -> {
            throw onAnotherOrigin(
                    "The metadata has moved to", Urls.originOf(target).toString());
        });
        if (document.response().isRateLimit()) {
            throw Halt.by(Obstacle.rateLimit(Exhibits.of(document)));
        }
        if (document.status() == 0) {
            return Optional.of(Finding.warn(
                            "A request for metadata got no HTTP response. Answer every request, with 404 if there is nothing.",
                            Exhibits.of(document))
                    .breaking()
                    .showing(Symptom.NO_RESPONSE));
        }
        return Optional.of(Finding.warn(
                                "A request for metadata got status " + document.status()
                                        + ", as from a gateway that cannot reach the server behind it. No client can log in meanwhile.",
                                Exhibits.of(document))
                        .breaking()
                        .showing(Symptom.GATEWAY, Integer.toString(document.status())))
                .filter(any -> document.status() >= 502 && document.status() <= 504);
    }

    /** Completes {@code what}, as in "The authorization server is on". */
    static Halt onAnotherOrigin(String what, String url) {
        return Halt.notAllowed(
                what + " another origin, and the kit goes there only if you name it: " + AuthDiscovery.optionFor(url));
    }
}
