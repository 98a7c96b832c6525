package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.checks.Checks;
import dev.mcpconformance.internal.probe.Client;
import dev.mcpconformance.internal.probe.ToolPolicy;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Reach;
import dev.mcpconformance.internal.result.Skip;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.rules.Judge;
import dev.mcpconformance.internal.rules.Rule;
import dev.mcpconformance.internal.rules.Rules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers what the checks and rules of one revision saw, and says how far the run got. */
final class Conclusion {
    private final Client client;
    private final Selection selection;
    private final ToolPolicy policy;
    private final Secrets secrets;
    private final List<Outcome> ran = new ArrayList<>();

    Conclusion(Client client, Settings settings, Secrets secrets) {
        this.secrets = secrets;
        this.client = client;
        this.selection = settings.selection();
        this.policy = settings.tools();
    }

    /** Enters a check that runs, for its own sake or to feed a rule. */
    void add(CheckInfo check, Tally tally) {
        ran.add(new Outcome(check, tally));
    }

    /** Called when every connection has ended. */
    List<Outcome> outcomes(List<Finding> mishaps) {
        List<Judge> judges = client.connections().stream().map(Outcome::judgeOf).toList();
        Set<String> unused = unusedSubjects(judges);

        List<Outcome> outcomes = new ArrayList<>();
        ran.stream()
                .filter(outcome -> selection.includes(outcome.check()))
                .forEach(outcome -> outcomes.add(outcome.reaching(reach(sentEverything(outcome), unused))));
        boolean allSent = ran.stream().allMatch(this::sentEverything)
                && Checks.ALL.stream().filter(check -> applies(check.info())).allMatch(selection::runs);
        for (Rule rule : Rules.ALL) {
            if (applies(rule.info())) {
                Outcome outcome = Outcome.of(rule, judges)
                        .whenUnseen(unseen(rule))
                        .reaching(reach(allSent, rule.judgesUse() ? unused : Set.of()));
                selection.reported(outcome).ifPresent(outcomes::add);
            }
        }
        outcomes.addAll(preconditions(mishaps, outcomes));
        return outcomes;
    }

    /** Masked as a result's subject is, since a baseline's entries are compared with them. */
    private Set<String> unusedSubjects(List<Judge> judges) {
        Set<String> unused = new HashSet<>(client.survey().listedNames());
        judges.forEach(judge -> unused.removeAll(judge.usedSubjects()));
        return unused.stream().map(secrets::maskSubject).collect(Collectors.toUnmodifiableSet());
    }

    private boolean applies(CheckInfo check) {
        return check.appliesTo(client.revision(), client.transport());
    }

    private Reach reach(boolean complete, Set<String> unused) {
        return new Reach(complete && client.obstacles().isEmpty(), policy.names(), unused);
    }

    /** A call that no run may make unasked is not missing. One that this run's options took away is. */
    private boolean sentEverything(Outcome outcome) {
        boolean restricted = !policy.automatic() || client.limits().capsLoad();
        boolean needsLoad = outcome.check().area().equals("concurrency");
        return !(restricted && needsLoad)
                && outcome.tally()
                        .skip()
                        .filter(skip ->
                                skip.isDueToAFault() || (restricted && skip.reason() == Skip.Reason.NOT_ALLOWED))
                        .isEmpty();
    }

    private Skip unseen(Rule rule) {
        if (!client.obstacles().isEmpty()) {
            return Skip.blocked("The run did not get as far as anything that this rule judges.");
        }
        return rule.needsToolCalls() && client.survey().tools().hasUncalled()
                ? new Skip(
                        Skip.Reason.NOT_ALLOWED,
                        rule.whenUnseen() + " A tool that the kit may not call could show more.")
                : Skip.notApplicable(rule.whenUnseen());
    }

    /** Each error is also offered here, in case no reported check tells it. */
    private List<Outcome> preconditions(List<Finding> mishaps, List<Outcome> reported) {
        List<Finding> limits = Stream.concat(mishaps.stream(), client.overflow().map(Mishaps::explain).stream())
                .toList();
        List<Finding> findings =
                reported.stream().flatMap(outcome -> outcome.tally().findings()).toList();
        Optional<Finding> incomplete = client.obstacles()
                .unexplainedBy(findings)
                .filter(obstacle -> limits.isEmpty())
                .map(obstacle -> Finding.error(obstacle.cause(), obstacle.evidence()));
        return List.of(
                Outcome.of(Catalogue.LIMIT, limits.stream()),
                Outcome.of(Catalogue.INCOMPLETE, incomplete.stream()),
                Outcome.of(Catalogue.NAMED_TOOL, client.survey().tools().problems().stream()));
    }
}
