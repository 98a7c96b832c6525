package dev.mcpconformance.internal.rules;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;

/** What a rule knows of its connection, and where it reports. */
public final class RuleContext {
    private final Negotiated negotiated;
    private final Answers answers;
    private final Tally tally = new Tally();
    private String place = "";

    RuleContext(Negotiated negotiated, Answers answers) {
        this.answers = answers;
        this.negotiated = negotiated;
    }

    Negotiated negotiated() {
        return negotiated;
    }

    Answers answers() {
        return answers;
    }

    Tally tally() {
        return tally;
    }

    /** The rule has seen something that it applies to, so it can pass. */
    void judged() {
        tally.judged();
    }

    /** The same, and what it reports next shows in this {@linkplain Places place}. */
    void judging(String next) {
        if (!next.equals(place)) {
            place = next;
            tally.lookedAt(next);
        }
        tally.judged();
    }

    void report(Finding finding) {
        tally.add(finding.key().subject().isEmpty() ? finding.at(place) : finding);
    }

    void fail(Message message, String cause) {
        report(Finding.fail(cause, negotiated.exhibits(message)));
    }

    /** A finding on something that the server asked, with the tool, prompt or resource that asked it as its subject. */
    Finding about(InputRequest request, Verdict verdict, String cause) {
        return Finding.of(verdict, cause, exhibits(request))
                .about(request.call().flatMap(Answer::subjectOf).orElse(null));
    }

    List<Evidence> exhibits(InputRequest request) {
        return request.call()
                .map(call -> List.of(Exhibits.sent(call.sent()), Exhibits.received(call, request.message())))
                .orElseGet(() -> negotiated.exhibits(request.message()));
    }

    void fail(Frame frame, String cause) {
        report(Finding.fail(cause, List.of(Exhibits.received(frame))));
    }
}
