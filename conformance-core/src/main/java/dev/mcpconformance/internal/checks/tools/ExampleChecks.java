package dev.mcpconformance.internal.checks.tools;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.calls.CallsFile;
import dev.mcpconformance.internal.calls.Example;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.diagnosis.Unmet;
import dev.mcpconformance.internal.inputs.Consent;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Ruling;
import dev.mcpconformance.internal.result.Skip;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.survey.Examples;
import dev.mcpconformance.internal.wire.Label;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The calls that the user wrote. Each entry of the calls file is a result of its own. */
public final class ExampleChecks {
    public static final Check EXAMPLE = check(Label.WRITTEN, "A call that you wrote ends as you expect")
            .detail(
                    "Each entry of the calls file is a result. A tool that no tested revision lists fails, and a listed tool that the file does not mention warns.")
            .see("server/tools#calling-tools")
            // Before any input that could upset the server, since such a call cannot be made again.
            .needs(Need.TIME_TO_LISTEN)
            .run(ExampleChecks::run);

    private static final Skip UNANSWERED =
            new Skip(Skip.Reason.SAME_FAULT, "The call got no reply, for a fault that another result reports.");

    /** A tally holds only so many findings, and those of the entries come later. */
    private static final int MOST_UNMENTIONED = 1000;

    private ExampleChecks() {}

    private static void run(Probe server) {
        Consent consent = server.survey().consent();
        CallsFile file = consent.file()
                .orElseThrow(() -> Halt.notAllowed(
                        "There is no calls file. --write-calls FILE makes one, and --calls FILE runs it."));
        Tally tally = server.tally();

        for (Examples.Turn turn : server.survey().examples()) {
            String name = turn.example().name();
            if (turn instanceof Examples.Made made) {
                tally.item(
                        name, Optional.of(UNANSWERED).filter(any -> !made.call().isAnswered()));
                server.expect(made.call(), call -> judge(made, call).map(unmet -> ofEntry(unmet, made.example())));
            } else if (turn instanceof Examples.LeftOut out) {
                tally.item(name, Optional.of(out.skip()));
            } else {
                tally.item(name, Optional.empty());
                tally.add(ofEntry(unlisted(server, turn.example().target()), turn.example()));
            }
        }

        server.survey().listedTools().values().stream()
                .filter(tool -> !consent.mentions(tool))
                .limit(MOST_UNMENTIONED)
                .forEach(tool -> tally.add(Finding.warn(
                                "The server lists this tool, and " + file.path()
                                        + " does not mention it. Add an entry for it, with \"skip\" and a reason if it must not be called.",
                                List.of())
                        .about(tool.name())));
    }

    private static Finding ofEntry(Finding finding, Example example) {
        return finding.with(Evidence.of("entry", example.place())).about(example.name());
    }

    private static Finding unlisted(Probe server, String tool) {
        return Finding.fail(
                        Faults.noSuchTool(tool, server.survey().listedTools().keySet()), List.of())
                .asFailureBy(Ruling.EXPECTATION_UNMET)
                .showing(Symptom.UNLISTED, tool);
    }

    /** A reply that never comes is for the rules to find. */
    private static Optional<Finding> judge(Examples.Made made, Exchange call) {
        if (!call.isAnsweredInTime()) {
            return Faults.overdue(call);
        }
        Message reply = call.reply().orElseThrow();
        String restart = made.isAfterARestart()
                ? " An earlier entry ended the connection, so the server may have lost its state."
                : "";
        String declined = call.interaction().wasRefused()
                        && made.example().answers().stream()
                                .allMatch(
                                        answer -> answer.path("action").asText().equals("accept"))
                ? " The kit declined an elicitation that the entry has no answer for. Add one to \"answers\"."
                : "";
        return outcome(made.example(), call, reply)
                .or(() -> values(made.expected(), reply.answer()))
                .or(() -> kept(made.example().keep(), reply.answer()))
                .or(made::missedNotices)
                // A repeat that goes wrong in another way lacks what earlier entries did.
                .map(cause -> Unmet.by(call, cause + declined + restart).showing(Symptom.OTHER, cause));
    }

    private static Optional<String> outcome(Example example, Exchange call, Message reply) {
        if (reply.asksForInput()) {
            return Optional.of("The call had to end, and it " + ToolErrors.outcome(call)
                    + ". Read inputResponses, and ask only for what the client has declared.");
        }
        if (example.outcome() == Example.Outcome.ERROR && reply.isSuccess()) {
            return Optional.of("An error was expected, and the call succeeded.");
        }
        if (example.outcome() != Example.Outcome.SUCCESS || reply.isSuccess()) {
            return Optional.empty();
        }
        String advice = "Fix the handler or the entry's arguments. If the error is right, add \"outcome\": \"error\".";
        if (ToolErrors.isInternal(reply)) {
            advice = "That is a fault of the handler itself, so fix what it throws or returns.";
        } else if (example.arguments().isEmpty() && example.kind() != Example.Kind.RESOURCE) {
            advice = "Its arguments were derived. Give the entry \"arguments\" that work.";
        }
        return Optional.of("The call had to succeed, and it answered " + ToolErrors.quote(reply) + ". " + advice);
    }

    private static Optional<String> values(Map<JsonPointer, JsonNode> expected, JsonNode answer) {
        return expected.entrySet().stream()
                .flatMap(value -> Unmet.value(value.getValue(), answer, value.getKey()).stream())
                .reduce((some, more) -> some + " " + more);
    }

    private static Optional<String> kept(Map<String, JsonPointer> keep, JsonNode answer) {
        return keep.entrySet().stream()
                .filter(value -> answer.at(value.getValue()).isMissingNode())
                .findFirst()
                .map(value -> "The entry keeps " + value.getKey() + " from " + value.getValue() + ", and "
                        + Unmet.whatIsAt(answer, value.getValue()));
    }
}
