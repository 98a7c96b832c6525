package dev.mcpconformance.internal.diagnosis;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.wire.Challenge;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.ShellWords;
import java.util.List;
import java.util.Optional;

/** The finding for a valid request whose HTTP response held no reply. */
public final class HttpFaults {
    private static final String ANSWER_EACH_POST = "Catch what a handler throws, and answer with a JSON-RPC error.";

    private HttpFaults() {}

    static Optional<Finding> refused(Exchange request, Fate.Refused fate) {
        HttpExchange http = fate.http();
        String what = "A valid " + request.method() + " request got status " + http.status() + " and no JSON-RPC reply";
        if (http.status() == 429 || http.status() == 401) {
            // Each is an error of the run.
            return Optional.empty();
        }
        if (http.response().filter(HttpResponse::suggestsGateway).isPresent()) {
            return Optional.of(gateway(what, http, Exhibits.of(request)));
        }
        if (http.response().filter(HttpResponse::endsSession).isPresent()) {
            Finding lost = Faults.failure(
                            what
                                    + ", which tells its client that the session is gone. If several instances serve the URL, keep each session on one. Otherwise answer every request of a session with a result or an error.",
                            request)
                    .showing(Symptom.SESSION_LOST)
                    .breaking("response.one-per-request");
            // A server may end a session, but then it serves no more of it.
            return Optional.of(fate.overtaken() && !request.isSilenceTolerable() ? lost : lost.asWarning());
        }
        String detail = http.status() == 0
                ? "closed the connection with no HTTP response"
                : "gave status " + http.status() + " and no JSON-RPC reply";
        return Optional.of(Faults.lost(request, Symptom.NO_REPLY, detail, cause(request, http, what), ""));
    }

    /** Completes {@code what}, which says which request got which status. */
    public static Finding gateway(String what, HttpExchange http, List<Evidence> evidence) {
        Optional<String> lackedScope = http.response().flatMap(HttpFaults::lackedScope);
        return Finding.warn(
                        what + ". "
                                + lackedScope.orElse(
                                        "A gateway, a firewall or a limit on size in front of the server may have stopped it."),
                        evidence)
                .showing(Symptom.GATEWAY, lackedScope.orElse(Integer.toString(http.status())));
    }

    /** What to say if this response is no gateway's, and asks for a scope. */
    public static Optional<String> lackedScope(HttpResponse refusal) {
        if (!refusal.wantsMoreScope()) {
            return Optional.empty();
        }
        String needed = String.join(" ", Challenge.of(refusal).scopes());
        return Optional.of(
                "The kit's token lacks a scope, and the server is within its rights to refuse it. Get a token that has the scope"
                        + (needed.isEmpty()
                                ? ", with --scope."
                                : ", as with " + ShellWords.join(List.of("--scope", Excerpts.cut(needed, 200))) + "."));
    }

    private static String cause(Exchange request, HttpExchange http, String what) {
        if (http.status() == 0) {
            return "The connection of a valid " + request.method() + " request ended with no HTTP response. "
                    + ANSWER_EACH_POST;
        }
        if (http.isEventStream()) {
            return "The event stream of " + request.method()
                    + " ended without its reply, and with no event id to resume it by. Keep the stream open until the reply is sent.";
        }
        return what
                + (http.isSuccess()
                        ? ". Send the reply in the response to the request's own POST."
                        : ". Answer every request with a result, or with a JSON-RPC error that has its id.");
    }

    /**
     * A message that needs no reply, and got neither an empty 202 nor an error status.
     *
     * @param what names it, as in "A notification"
     */
    public static Optional<Finding> notAccepted(HttpExchange http, String what) {
        if (http.status() >= 400 || (http.status() == 202 && http.body().isBlank())) {
            return Optional.empty();
        }
        return Optional.of(Finding.fail(
                        what + " got status " + http.status() + (http.body().isBlank() ? "" : " and a body")
                                + ", and some clients close the connection on that. Answer 202 with no body, or refuse it with an error status.",
                        Exhibits.of(http))
                .showing(Symptom.NOT_202));
    }

    public static Finding heldGet(HttpExchange get) {
        return Finding.warn(
                        "A GET was held open with no status and no headers, and the connector of Claude Desktop waits for them before it connects. Flush the headers of a stream at once, or answer 405.",
                        Exhibits.of(get))
                .showing(Symptom.GET_HELD);
    }

    public static Finding failure(String cause, HttpExchange http) {
        return Finding.fail(cause, Exhibits.of(http));
    }

    public static Finding warning(String cause, HttpExchange http) {
        return Finding.warn(cause, Exhibits.of(http));
    }
}
