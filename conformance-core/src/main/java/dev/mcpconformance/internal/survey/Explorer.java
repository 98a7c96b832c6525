package dev.mcpconformance.internal.survey;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.calls.Example;
import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.inputs.Case;
import dev.mcpconformance.internal.inputs.Cases;
import dev.mcpconformance.internal.inputs.Consent;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Tool;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Calls the tools that may be explored with many arguments. Each has its turn, and its share of the budget. */
public final class Explorer {
    /** A call that was made. */
    public record Call(Tool tool, Case variation, Exchange exchange) {}

    /**
     * How far a round got.
     *
     * @param cutShort the tools that had more cases than the budget allows
     */
    public record Round(int tools, int calls, List<String> cutShort) {}

    private final Client client;
    private final Survey survey;
    private final Consent consent;
    private final ToolLog log;
    private final ToolSamples samples;

    /** Where the exploring of each tool starts. A call that was allowed only once stays so. */
    private final Map<String, Question> starts = new HashMap<>();

    /** For each tool, a call that succeeded and may be repeated. */
    private final Map<String, Sample> served = new LinkedHashMap<>();

    Explorer(Client client, Survey survey, ToolLog log, ToolSamples samples) {
        this.samples = samples;
        this.client = client;
        this.survey = survey;
        this.consent = survey.consent();
        this.log = log;
    }

    /** Those that change something come last, so that the others see what the user's calls left. */
    public List<Tool> tools() {
        samples.succeeded();
        List<Tool> allowed = survey.listedTools().values().stream()
                .filter(tool -> consent.mayExplore(tool)
                        && (consent.isAskedToExplore(tool)
                                || !survey.tools().named().isSlow(tool)))
                .toList();
        return Stream.concat(
                        allowed.stream().filter(Tool::isReadOnly),
                        allowed.stream().filter(tool -> !tool.isReadOnly()))
                .toList();
    }

    /** Makes these cases of each tool for this check, and hands over every call. */
    public Round explore(String check, Function<Cases, List<Case>> which, Consumer<Call> calls) {
        List<Tool> tools = tools();
        if (log.hasOnlyWaitedInVain() && survey.tools().unknownToolCalls().isEmpty()) {
            throw Halt.sameFault("The server has answered no call, not even that of a tool which does not exist.");
        }
        List<String> cutShort = new ArrayList<>();
        Duration leftUnasked = client.waits().timeout();
        int made = 0;
        int reached = 0;
        for (int at = 0; at < tools.size(); at++) {
            Tool tool = tools.get(at);
            boolean isAsked = consent.isAskedToExplore(tool);
            int share = Math.max(1, (client.limits().cases() - made) / (tools.size() - at));
            if (made >= client.limits().cases() || (!isAsked && leftUnasked.isNegative())) {
                cutShort.add(tool.name());
            } else if (!log.isStuck(tool.name()) && (isAsked || !samples.wasTooSlow(tool))) {
                Turn turn = new Turn(tool, check, calls);
                if (!turn.take(which, share)) {
                    cutShort.add(tool.name());
                }
                made += turn.calls;
                reached += turn.calls > 0 ? 1 : 0;
                leftUnasked = leftUnasked.minus(isAsked ? Duration.ZERO : turn.spent);
            }
        }
        if (!tools.stream().allMatch(Tool::isReadOnly)) {
            samples.noteChangeOfState();
        }
        return new Round(reached, made, List.copyOf(cutShort));
    }

    /** One call of each tool that succeeded, and that may be repeated. */
    public List<Sample> served(String check) {
        if (starts.isEmpty()) {
            explore(check, cases -> List.of(), call -> {});
        }
        Map<String, Sample> byTool = new LinkedHashMap<>();
        Stream.concat(samples.succeeded().stream(), served.values().stream())
                .filter(sample -> !log.isStuck(sample.question().name()))
                .forEach(sample -> byTool.putIfAbsent(sample.question().name(), sample));
        return List.copyOf(byTool.values());
    }

    /** The calls of one tool. */
    private final class Turn {
        private final Tool tool;
        private final String check;
        private final Consumer<Call> made;
        private final boolean isAsked;
        private final List<Examples.Made> written;
        private Duration spent = Duration.ZERO;

        /** The same, less what any request may take, so that neither a far server nor a busy machine cuts a quick tool short. */
        private Duration spentInTheTool = Duration.ZERO;

        private int calls;

        Turn(Tool tool, String check, Consumer<Call> made) {
            this.tool = tool;
            this.check = check;
            this.made = made;
            this.isAsked = consent.isAskedToExplore(tool);
            this.written = survey.written().stream()
                    .filter(entry -> entry.example().calls(Example.Kind.TOOL, tool.name()))
                    .toList();
        }

        /** Returns false if the budget left out a case. */
        boolean take(Function<Cases, List<Case>> which, int share) {
            boolean isFirstTurn = !starts.containsKey(tool.name());
            Question start = starts.computeIfAbsent(tool.name(), first -> start());
            if (isFirstTurn
                    && start.isRepeatable()
                    && client.samples().of(start).isEmpty()) {
                call(Case.unchanged(start));
            }
            List<Case> cases = which.apply(new Cases(tool, start)).stream()
                    .filter(one -> !wasAllowedOnce(one.arguments()))
                    .toList();
            Duration time = isAsked ? client.waits().timeout() : client.waits().brief();
            for (Case next : spread(cases, share)) {
                if (log.isStuck(tool.name())) {
                    return true;
                }
                if (spentInTheTool.compareTo(time) >= 0) {
                    return false;
                }
                call(next);
            }
            return cases.size() <= share;
        }

        /** The user's arguments where there are any, and else those that have worked. */
        private Question start() {
            Question start = written.stream()
                    .filter(entry -> entry.call().isSuccess())
                    .map(Examples.Made::question)
                    .findFirst()
                    .or(() -> samples.firstCallOf(tool.name()))
                    .orElseGet(() -> tool.call(tool.derivedArguments(), ""));
            return wasAllowedOnce(start.arguments()) ? start.onlyOnce() : start.repeatable();
        }

        private boolean wasAllowedOnce(JsonNode arguments) {
            return written.stream()
                    .anyMatch(entry -> entry.example().use() == Example.Use.ONCE
                            && entry.question().arguments().equals(arguments));
        }

        private void call(Case next) {
            Input input = Input.of(next).by(check);
            if (client.objectionTo(input).isPresent()) {
                log.noteStuck(tool.name());
                return;
            }
            Exchange call = ask(input, isAsked ? Input.Patience.TIMEOUT_THEN_CANCEL : Input.Patience.BRIEF_THEN_CANCEL);
            if (!isAsked
                    && call.isCancelled()
                    && !call.hadProgress()
                    && !next.isUnchanged()
                    && !next.mayRightlyTakeLong()) {
                // The tool is quick on other arguments, so it may hang on these.
                call = ask(input, Input.Patience.TIMEOUT_THEN_CANCEL);
            }
            calls++;

            if (call.isCancelled() && (next.isUnchanged() || call.waited().isPresent())) {
                log.noteStuck(tool.name());
            }
            if (next.fitsTheSchema()) {
                log.note(call);
                Sample.of(next.question(), call)
                        .filter(sample -> sample.isSuccess()
                                && sample.latency().compareTo(client.waits().brief()) < 0)
                        .ifPresent(sample -> served.putIfAbsent(tool.name(), sample));
            } else {
                log.noteLoss(call);
            }
            made.accept(new Call(tool, next, call));
        }

        private Exchange ask(Input input, Input.Patience patience) {
            survey.sessionThatListedTools();
            Exchange call = client.ask(input.waiting(patience));
            Duration took = call.isAnswered() && !call.isFollowUp()
                    ? call.latency()
                    : client.current().since(call.interaction().first());
            spent = spent.plus(took);
            spentInTheTool = spentInTheTool.plus(
                    Durations.longer(Duration.ZERO, took.minus(client.waits().quiet())));
            return call;
        }
    }

    /** At most so many, from all over the list. */
    private static List<Case> spread(List<Case> cases, int most) {
        int count = Math.min(cases.size(), most);
        return IntStream.range(0, count)
                .mapToObj(at -> cases.get((int) ((long) at * cases.size() / count)))
                .toList();
    }
}
