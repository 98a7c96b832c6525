package dev.mcpconformance.internal.survey;

import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.inputs.Arguments;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Tool;
import dev.mcpconformance.internal.inputs.ToolPolicy;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The calls that the user allows to be repeated as they are. One whose tool this revision does not list is left out. */
public final class NamedTools {
    private final Client client;
    private final Survey survey;
    private final ToolPolicy policy;
    private final ToolLog log;
    private final List<Finding> problems = new ArrayList<>();

    NamedTools(Client client, Survey survey, ToolPolicy policy, ToolLog log) {
        this.client = client;
        this.survey = survey;
        this.policy = policy;
        this.log = log;
    }

    /** The call that the user named as slow. */
    public Optional<Question> slow() {
        return policy.slow().flatMap(slow -> question(slow, Question.marker("slow", 0)));
    }

    boolean isSlow(Tool tool) {
        return policy.slow().filter(slow -> slow.name().equals(tool.name())).isPresent();
    }

    /** Calls each tool of {@code --tool}, and returns those that succeed. */
    List<Sample> call() {
        List<Sample> succeeded = new ArrayList<>();
        for (int at = 0; at < policy.named().size(); at++) {
            question(policy.named().get(at), Question.marker("named", at))
                    .flatMap(this::insistOn)
                    .ifPresent(succeeded::add);
        }
        return succeeded;
    }

    private Optional<Question> question(ToolPolicy.NamedTool named, String marker) {
        return Optional.ofNullable(survey.listedTools().get(named.name()))
                .filter(tool -> !tool.runsOnlyAsATask())
                .map(tool -> named.arguments()
                        .map(arguments -> Question.toolCall(named.name(), arguments, ""))
                        .orElseGet(() -> Question.toolCall(
                                named.name(), Arguments.required(tool.inputSchema(), marker, 0), marker)));
    }

    private Optional<Sample> insistOn(Question question) {
        Exchange call = ask(question);
        if (call.isAnsweredInTime() && !call.isSuccess()) {
            call = ask(question);
        }
        if (!call.isSuccess() && (call.isAnsweredInTime() || call.wasTurnedAway())) {
            reportUnsuccessful(call);
        }
        return Sample.of(question, call).filter(Sample::isSuccess);
    }

    /** For a call of the calls file, whose entry reports how it should end. */
    Optional<Sample> repeat(Question question) {
        return log.isStuck(question.name())
                ? Optional.empty()
                : Sample.of(question, ask(question)).filter(Sample::isSuccess);
    }

    private Exchange ask(Question question) {
        Exchange call = client.ask(Input.of(question).about(question.name()).by(Route.TOOL_RESULT.check()));
        log.note(call);
        client.current()
                .afterwards(() -> Faults.overdue(call)
                        .ifPresent(late ->
                                problems.add(late.showing(Symptom.LATE_REPLY).about(question.name()))));
        return call;
    }

    /** It is no error to refuse for a capability that the kit lacks. */
    public void reportUnsuccessful(Exchange call) {
        String name = call.name();
        if (call.reply().filter(ToolErrors::needsMoreOfItsClient).isEmpty()) {
            problems.add(Finding.error(
                            "The named tool " + Json.quote(name) + " did not succeed: it " + ToolErrors.outcome(call)
                                    + "." + (call.isAnswered() ? " Give it arguments that work, as NAME=JSON." : ""),
                            Exhibits.of(call))
                    .about(name));
        }
    }

    /** Those that never succeed, or answer too late. */
    public List<Finding> problems() {
        return List.copyOf(problems);
    }
}
