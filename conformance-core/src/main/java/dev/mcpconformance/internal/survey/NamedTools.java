package dev.mcpconformance.internal.survey;

import dev.mcpconformance.internal.client.Client;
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
import java.util.stream.IntStream;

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

    /** The call that the user named as slow, unless it is a task, whose request is answered at once. */
    public Optional<Question> slow() {
        return policy.slow()
                .flatMap(slow -> question(slow, Question.marker("slow", 0)))
                .filter(call -> !call.params().has("task"));
    }

    boolean isSlow(Tool tool) {
        return policy.slow().filter(slow -> slow.name().equals(tool.name())).isPresent();
    }

    /** Those of {@code --tool}. */
    List<Question> calls() {
        return IntStream.range(0, policy.named().size())
                .mapToObj(at -> question(policy.named().get(at), Question.marker("named", at)))
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<Question> question(ToolPolicy.NamedTool named, String marker) {
        return Optional.ofNullable(survey.listedTools().get(named.name()))
                .filter(Tool::canBeCalled)
                .map(tool -> named.arguments()
                        .map(arguments -> tool.call(arguments, ""))
                        .orElseGet(() -> tool.call(Arguments.required(tool.inputSchema(), marker, 0), marker)));
    }

    /** Empty unless the call succeeds with one reply. One that does not succeed is a problem. */
    Optional<Sample> insistOn(Question question) {
        Exchange call = ask(question);
        if (call.isAnsweredInTime() && !call.isSuccess() && !call.isInteractive()) {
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
        Exchange call = client.ask(survey.inputFor(question).by(Route.TOOL_RESULT.check()));
        log.note(call);
        client.current()
                .afterwards(() -> Faults.overdue(call)
                        .ifPresent(late ->
                                problems.add(late.showing(Symptom.LATE_REPLY).about(question.name()))));
        return call;
    }

    /** It is no error to refuse for a capability that the kit lacks, or for an answer that the kit may not give. */
    public void reportUnsuccessful(Exchange call) {
        String name = call.name();
        if (!ToolErrors.needsMoreOfItsClient(call) && !call.interaction().wasRefused()) {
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
