package dev.mcpconformance.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Checks;
import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Journal;
import dev.mcpconformance.internal.client.Obstacles;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.inputs.ToolPolicy;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Reach;
import dev.mcpconformance.internal.result.Skip;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.rules.Judge;
import dev.mcpconformance.internal.rules.Rule;
import dev.mcpconformance.internal.rules.Rules;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.run.Mishaps;
import dev.mcpconformance.internal.run.Outcome;
import dev.mcpconformance.internal.run.Selection;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.survey.Survey;
import dev.mcpconformance.internal.wire.LimitExceeded;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers what the checks and rules of one revision saw, and says how far the run got. */
final class Conclusion {
    private final Client client;
    private final Survey survey;
    private final Sweep sweep;
    private final Selection selection;
    private final ToolPolicy policy;
    private final Secrets secrets;
    private final List<Judge> judges;
    private final Obstacles obstacles;
    private final Optional<LimitExceeded> overflow;
    private final Map<CheckInfo, Tally> tallies = new LinkedHashMap<>();

    /** Made when the sweep has ended, so that no later experiment counts as part of it. */
    Conclusion(Client client, Survey survey, Sweep sweep, Settings settings, Secrets secrets) {
        this.client = client;
        this.survey = survey;
        this.sweep = sweep;
        this.selection = settings.selection();
        this.policy = settings.tools();
        this.secrets = secrets;
        this.judges = sweep.sessions().stream().map(Session::judge).toList();
        this.obstacles = client.obstacles().soFar();
        this.overflow = client.sessions().overflow();
        Map<String, Tally> byId = new HashMap<>();
        for (Check check : sweep.checks()) {
            tallies.put(check.info(), sweep.observationsOf(check).tally());
            byId.put(check.info().id(), sweep.observationsOf(check).tally());
        }
        sweep.sessions().stream()
                .flatMap(session -> session.journal().entries().stream())
                .filter(entry -> entry.role() != Journal.Role.FENCE
                        && byId.containsKey(entry.input().check()))
                .forEach(
                        entry -> requireNonNull(byId.get(entry.input().check())).lookedAt(entry.place()));
        for (Rule rule : rules()) {
            Tally tally = new Tally();
            judges.forEach(judge -> tally.addAllButFindings(judge.tally(rule)));
            tallies.put(rule.info(), tally);
        }
    }

    /** Those of the checks that ran, and of the rules. Confirmed findings are added to them. */
    Map<CheckInfo, Tally> tallies() {
        return tallies;
    }

    private List<Rule> rules() {
        return Rules.ALL.stream().filter(rule -> applies(rule.info())).toList();
    }

    private Outcome outcomeOf(CheckInfo check) {
        return new Outcome(check, requireNonNull(tallies.get(check)));
    }

    List<Outcome> outcomes() {
        Set<String> unused = unusedSubjects();
        List<Outcome> ran =
                sweep.checks().stream().map(check -> outcomeOf(check.info())).toList();
        List<Outcome> outcomes = new ArrayList<>();
        ran.stream()
                .filter(outcome -> selection.includes(outcome.check()))
                .forEach(outcome -> outcomes.add(outcome.reaching(reach(sentEverything(outcome), unused))));
        boolean allSent = ran.stream().allMatch(this::sentEverything)
                && Checks.ALL.stream().filter(check -> applies(check.info())).count() == ran.size();
        for (Rule rule : rules()) {
            selection
                    .reported(outcomeOf(rule.info())
                            .whenUnseen(unseen(rule))
                            .reaching(reach(allSent, rule.judgesUse() ? unused : Set.of())))
                    .ifPresent(outcomes::add);
        }
        outcomes.addAll(preconditions(outcomes));
        return outcomes;
    }

    /** Masked as a result's subject is, since a baseline's entries are compared with them. */
    private Set<String> unusedSubjects() {
        Set<String> unused = new HashSet<>(survey.listedNames());
        judges.forEach(judge -> unused.removeAll(judge.usedSubjects()));
        return unused.stream().map(secrets::maskSubject).collect(Collectors.toUnmodifiableSet());
    }

    private boolean applies(CheckInfo check) {
        return check.appliesTo(client.revision(), client.transport());
    }

    private Reach reach(boolean complete, Set<String> unused) {
        return new Reach(complete && obstacles.isEmpty(), policy.grants(), unused);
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
        if (!obstacles.isEmpty()) {
            return Skip.blocked("The run did not get as far as anything that this rule judges.");
        }
        return rule.needsToolCalls() && survey.tools().hasUncalled()
                ? new Skip(
                        Skip.Reason.NOT_ALLOWED,
                        rule.whenUnseen() + " A tool that the kit may not call could show more.")
                : Skip.notApplicable(rule.whenUnseen());
    }

    /** Each error is also offered here, in case no reported check tells it. */
    private List<Outcome> preconditions(List<Outcome> reported) {
        List<Finding> limits = Stream.concat(sweep.mishaps().stream(), overflow.map(Mishaps::explain).stream())
                .toList();
        List<Finding> findings =
                reported.stream().flatMap(outcome -> outcome.tally().findings()).toList();
        Optional<Finding> incomplete = obstacles
                .unexplainedBy(findings)
                .filter(obstacle -> limits.isEmpty())
                .map(obstacle -> Finding.error(obstacle.cause(), obstacle.evidence()));
        return List.of(
                Outcome.of(Catalogue.LIMIT, limits.stream()),
                Outcome.of(Catalogue.INCOMPLETE, incomplete.stream()),
                Outcome.of(Catalogue.NAMED_TOOL, survey.tools().named().problems().stream()));
    }
}
