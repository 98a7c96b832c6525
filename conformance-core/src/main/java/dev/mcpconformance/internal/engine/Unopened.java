package dev.mcpconformance.internal.engine;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.checks.lifecycle.LifecycleChecks;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Skip;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.rules.Judge;
import dev.mcpconformance.internal.rules.Rules;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.run.Outcome;
import dev.mcpconformance.internal.run.Selection;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.http.Absence;
import dev.mcpconformance.internal.wire.Flaw;
import dev.mcpconformance.internal.wire.Message;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What to say of a connection that ended without a session. */
record Unopened(Session session) {
    Revision revision() {
        return session.opening().revision();
    }

    private Exchange request() {
        return session.handshake();
    }

    /** The server sent nothing like a JSON-RPC message. */
    Finding neverSpoke() {
        if (session.transport() != TransportKind.STDIO) {
            return Finding.error(
                    request()
                            .refusal()
                            .map(Absence::noMessage)
                            .orElse(
                                    "The server sent no JSON-RPC message in answer to "
                                            + request().method()
                                            + ". Check that the URL is its MCP endpoint. If it is only slow, raise --startup-timeout."),
                    session.openingExhibits());
        }
        String cause = request().fate() instanceof Fate.Died died
                ? "The server " + died.ending().how()
                        + " without sending a JSON-RPC message. Check that its command works by itself, and that it serves MCP over stdio."
                : "The server sent no JSON-RPC message. Check that it serves MCP over stdio. If it is only slow to start, raise --startup-timeout.";
        return Finding.error(cause, session.openingExhibits());
    }

    Finding notSpoken() {
        String instead = session.isAccepted() ? " It answered with " + session.revision() + "." : "";
        return Finding.error(
                "The server does not speak " + revision() + "." + instead
                        + " Without --revision, the kit tests what the server speaks.",
                Exhibits.of(request()));
    }

    /** The server neither accepted nor declined the revision in a way that a client could use. */
    boolean isAnsweredWrongly() {
        boolean choseAnother = session.isAccepted() && session.revision() != revision();
        return !choseAnother
                && request()
                        .reply()
                        .filter(reply -> !reply.isError())
                        .filter(reply -> session.isAccepted() || !reply.result().isObject())
                        .isPresent();
    }

    /** The opening's own failure and any faults of its frames, selected or not. All other checks are skipped. */
    List<Outcome> failure(Selection selection) {
        Judge judge = session.judge();
        Map<CheckInfo, Tally> failed = new LinkedHashMap<>();
        failed.put(openingCheck(), Outcome.of(openingCheck(), refusal()).tally());
        Rules.OF_SINGLE_FRAMES.stream()
                .filter(rule -> judge.tally(rule).hasFailed())
                .forEach(rule -> failed.put(rule.info(), judge.tally(rule)));
        return Catalogue.selectable().stream()
                .filter(check -> check.appliesTo(revision(), session.transport())
                        && (failed.containsKey(check) || selection.includes(check)))
                .map(check -> failed.containsKey(check)
                        ? new Outcome(check, failed.get(check))
                        : Outcome.skipped(
                                check,
                                Skip.blocked("No session could be opened. Fix "
                                        + openingCheck().id() + ", and this check will run.")))
                .toList();
    }

    /** The server lists an older revision in {@code server/discover}, and does not open it. */
    Outcome advertisedInVain() {
        return Outcome.of(
                openingCheck(),
                Finding.warn(
                        "server/discover lists a revision that opens with initialize, but initialize did not succeed, so that era went untested. List only what the server speaks.",
                        Exhibits.of(request())));
    }

    private CheckInfo openingCheck() {
        return (revision().era() == Era.HANDSHAKE ? LifecycleChecks.INITIALIZE : LifecycleChecks.DISCOVER).info();
    }

    private Finding refusal() {
        return Faults.silence(request())
                .filter(finding -> finding.verdict() == Verdict.FAIL)
                .orElseGet(() -> Finding.fail(cause(), session.openingExhibits())
                        .breaking("lifecycle.initialize-answer", "discover.implemented"));
    }

    private String cause() {
        Message reply = request().reply().orElse(null);
        if (reply == null) {
            return "The server sent messages, but no reply to " + request().method() + ".";
        }
        if (reply.frame().has(Flaw.UNTERMINATED)) {
            return "The reply to " + request().method()
                    + " has no newline after it, so a client waits for ever. End each message with one.";
        }
        if (reply.isError()) {
            return "The server refused a valid " + request().method()
                    + " request, and no other way to open a session worked. Its error may say why.";
        }
        return session.isAccepted()
                ? "The server does not answer a request that is one line of JSON. It waits for a Content-Length header, which MCP does not have. Read a message up to its newline."
                : "The answer to " + request().method()
                        + " is not a reply with a result that a client can use. Send {\"jsonrpc\":\"2.0\",\"id\":…,\"result\":{…}}.";
    }
}
