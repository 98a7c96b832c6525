package dev.mcpconformance.internal.checks;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.probe.Sample;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Ruling;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.util.Optional;
import java.util.regex.Pattern;

/** What the fate of a request says about its id. */
final class IdVerdict {
    private static final Pattern MENTIONS_ID = Pattern.compile("(?i)\\bid\\b");

    private static final int LONGEST_ORDINARY_ID = 1024;

    private IdVerdict() {}

    /** Only an error that is about the request itself counts, since a busy server may refuse any request. */
    static boolean looksRefused(Exchange request, Sample sample) {
        return request.reply()
                .filter(reply -> reply.id().equals(request.id()) && reply.isError() && !isAsUsual(reply, sample))
                .filter(reply -> reply.hasErrorCode(ErrorCode.INVALID_REQUEST)
                        || reply.hasErrorCode(ErrorCode.PARSE_ERROR)
                        || reply.hasErrorCode(ErrorCode.INVALID_PARAMS)
                        || MENTIONS_ID
                                .matcher(reply.error().path("message").asText())
                                .find())
                .isPresent();
    }

    static boolean isAsUsual(Message reply, Sample sample) {
        return reply.isError() == sample.isError()
                && (!reply.isError()
                        || reply.error().path("code").equals(sample.answer().path("code")));
    }

    static Finding refusal(Exchange request) {
        Finding refused = Finding.fail(
                        "The server refused this request, and serves the same one with another id. Any string or integer is a valid id, in any order.",
                        Exhibits.of(request))
                .asFailureBy(Ruling.VALID_ID_REFUSED)
                .telling(Faults.idStory(request, "refused"));
        boolean isVeryLong =
                request.id() instanceof Id.Text text && text.value().length() > LONGEST_ORDINARY_ID;
        return isVeryLong
                ? refused.withCause(
                                "The server refused an id of over " + LONGEST_ORDINARY_ID
                                        + " characters, under that id. The specification sets no limit, and no known client sends one so long.")
                        .asAdvice()
                : Faults.tolerating(request, refused);
    }

    static Optional<Finding> ofOpening(Exchange opening) {
        return of(opening).or(() -> opening.reply().filter(Message::isError).map(reply -> refusal(opening)));
    }

    static Optional<Finding> of(Exchange request) {
        if (request.reply()
                .filter(reply -> !reply.frame().isJson() && !reply.id().equals(request.id()))
                .isPresent()) {
            return Optional.of(Finding.fail(
                            "The reply to this id is not valid JSON. Let the JSON library write the id, so that it is escaped.",
                            Exhibits.of(request))
                    .telling(Faults.idStory(request, "unescaped")));
        }
        return Faults.changedId(request).or(() -> Faults.silence(request).map(finding -> silence(finding, request)));
    }

    /** The server lost this request in company, and served the same id alone. */
    static Optional<Finding> lostInCompany(Exchange request, int inFlight) {
        return Faults.silence(request)
                .map(general -> HttpFaults.isExcused(request)
                        ? general
                        : general.withCause("With " + inFlight + " requests in flight together, this one got no reply."
                                        + " It is served when it is sent alone, so its id is not the cause. "
                                        + Burst.USUAL_ADVICE)
                                .asSymptomOf(Faults.LOST_IN_COMPANY));
    }

    private static Finding silence(Finding general, Exchange request) {
        if (request.isAnswered() || HttpFaults.isExcused(request)) {
            return general;
        }
        if (HttpFaults.wasDropped(request)) {
            return general.withCause(general.cause() + " Its id, "
                    + request.id().describe() + ", may or may not be what made it throw.");
        }
        String outcome = request.fate() instanceof Fate.Died died
                ? "The server " + died.ending().how() + " on"
                : "No reply came to";
        Finding lost = general.withCause(outcome + " a request whose id is "
                        + request.id().describe() + ", though the same request works with another id."
                        + " Any string or integer is a valid id: test that it is present, and keep it as a JSON value.")
                .telling(Faults.idStory(request, "unanswered"));
        return lost.showsServiceLost() ? lost.breaking("id.echo", "response.one-per-request") : lost;
    }
}
