package dev.mcpconformance.internal.ledger;

import org.jspecify.annotations.Nullable;

/** Input that may upset a correct server. It excuses the silence that follows it, until the server has gone on serving. */
final class OddInput {
    private Exchange latest;
    private @Nullable Exchange answeredSince;

    OddInput(Exchange first) {
        this.latest = first;
    }

    Exchange latest() {
        return latest;
    }

    /** More such input, before the server was seen to survive this. */
    void extendTo(Exchange more) {
        latest = more;
    }

    /** A server may refuse odd input and then fall over, so only a success of that very request counts. */
    void noteAnswered(Exchange request) {
        boolean showsService = request.number() > latest.number() || (request.equals(latest) && request.isSuccess());
        if (answeredSince == null && showsService) {
            answeredSince = request;
        }
    }

    boolean isSurvived() {
        return answeredSince != null;
    }

    /** The first request to be answered keeps its excuse, since the odd input may be why it was late. */
    boolean excuses(Exchange later) {
        return answeredSince == null || answeredSince.equals(later);
    }
}
