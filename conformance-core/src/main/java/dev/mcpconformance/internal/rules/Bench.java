package dev.mcpconformance.internal.rules;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;

/** What a rule knows of its connection, and where it reports. */
public final class Bench {
    private final Terms terms;
    private final Answers answers;
    private final Tally tally = new Tally();

    Bench(Terms terms, Answers answers) {
        this.answers = answers;
        this.terms = terms;
    }

    Terms terms() {
        return terms;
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

    void report(Finding finding) {
        tally.add(finding);
    }

    void fail(Message message, String cause) {
        report(Finding.fail(cause, terms.exhibits(message)));
    }

    void fail(Frame frame, String cause) {
        report(Finding.fail(cause, List.of(Exhibits.received(frame))));
    }
}
