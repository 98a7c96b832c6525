package dev.mcpconformance.internal.checks.concurrency;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.survey.ToolSurvey;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Models call a tool several times at once, and a handler that shares a file or a connection then trips over itself. */
public final class ToolBursts {
    private static final String ID = "concurrency.tool-errors";
    private static final int OF_A_QUICK_TOOL = 12;
    private static final int OF_A_SLOW_TOOL = 4;

    public static final Check CHECK = check(ID, "A call that succeeds alone also succeeds beside others like it")
            .detail(
                    "A refusal that speaks of a limit is no fault, and neither is one that as many calls in turn draw too.")
            .see("server/tools#calling-tools")
            .needs(Need.CHANGE_OF_STATE)
            .run(ToolBursts::run);

    private ToolBursts() {}

    private static void run(Probe server) {
        server.survey().require("tools");
        int most = server.survey().limits().maxInFlight();
        if (most < 2) {
            throw Halt.notAllowed("--max-in-flight allows no two requests at once.");
        }
        ToolSurvey tools = server.survey().tools();
        List<Sample> calls = tools.explorer().served(ID).stream()
                .filter(call -> !call.isLarge() && (!call.isSlow() || tools.isWorthWaitingFor(call)))
                .toList();
        if (calls.isEmpty()) {
            throw tools.lacking("No quick tool succeeded.");
        }
        int room = Math.max(1, server.survey().limits().cases() / OF_A_QUICK_TOOL);
        if (calls.size() > room) {
            server.note((calls.size() - room) + " tools were left out. --max-cases allows more.");
        }
        calls.stream()
                .limit(room)
                .forEach(call -> judge(server, call, Math.min(most, call.isSlow() ? OF_A_SLOW_TOOL : OF_A_QUICK_TOOL)));
    }

    private static void judge(Probe server, Sample call, int count) {
        Input input = Input.of(call.question()).having(Trait.IN_A_BURST);
        List<Exchange> burst = sendTogether(server, Collections.nCopies(count, input));
        List<Exchange> refused = burst.stream()
                .filter(sent -> sent.reply()
                        .filter(reply -> reply.id().equals(sent.id()) && !reply.isSuccess())
                        .isPresent())
                .toList();
        if (refused.isEmpty()
                || !burst.stream().allMatch(Exchange::isAnswered)
                || refused.stream()
                        .anyMatch(sent -> sent.wasTurnedAway()
                                || ToolErrors.isLimit(sent.reply().orElseThrow()))) {
            return;
        }

        // The control is twice as many in turn, which a limit on the rate, a tool's own state or chance would strike
        // too.
        if (IntStream.range(0, 2 * count)
                .allMatch(turn -> sendTogether(server, List.of(input)).get(0).isSuccess())) {
            server.report(Faults.warning(
                            "Of " + count + " such calls at once, " + refused.size() + " failed with "
                                    + ToolErrors.quote(refused.get(0).reply().orElseThrow())
                                    + ". One at a time they all succeed. Guard what the handler shares, such as a file or a connection, or queue the calls.",
                            refused.get(0))
                    .about(call.question().name())
                    .asInferred());
        }
    }

    /** A refusal is taken as it comes, where asking would wait for a limit to lift. */
    private static List<Exchange> sendTogether(Probe server, List<Input> inputs) {
        List<Exchange> sent = List.copyOf(server.send(inputs).keySet());
        server.await(sent);
        return sent;
    }
}
