package dev.mcpconformance.internal.engine;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Checks;
import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Connector;
import dev.mcpconformance.internal.client.Obstacle;
import dev.mcpconformance.internal.client.Scout;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.engine.confirm.Confirm;
import dev.mcpconformance.internal.engine.confirm.Convictions;
import dev.mcpconformance.internal.engine.confirm.Diagnosis;
import dev.mcpconformance.internal.engine.confirm.Laboratory;
import dev.mcpconformance.internal.engine.confirm.Suspect;
import dev.mcpconformance.internal.inputs.Consent;
import dev.mcpconformance.internal.inputs.Tool;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.run.Outcome;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.survey.Examples;
import dev.mcpconformance.internal.survey.Survey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes one revision through the phases: survey, sweep, confirm and shrink. */
final class Examination {
    private final Connector connector;
    private final Scout scout;
    private final Session first;
    private final Settings settings;
    private final Consent consent;
    private final Secrets secrets;
    private final Client client;
    private final Examples examples;
    private final Survey survey;
    private final List<Check> checks;
    private final List<String> notes = new ArrayList<>();
    private boolean isShutOut;

    Examination(Connector connector, Scout scout, Session first, Settings settings, Consent consent, Secrets secrets) {
        this.secrets = secrets;
        this.connector = connector;
        this.scout = scout;
        this.first = first;
        this.settings = settings;
        this.consent = consent;
        this.client = new Client(connector, scout, first);
        this.examples = new Examples(
                client,
                consent,
                id -> Checks.find(id).filter(settings.selection()::runs).isPresent(),
                secrets::addKept);
        this.survey = newSurvey();
        this.checks = Checks.ALL.stream()
                .filter(check -> check.info().appliesTo(client.revision(), client.transport())
                        && settings.selection().runs(check))
                .toList();
    }

    private Survey newSurvey() {
        return new Survey(
                client,
                first,
                scout,
                consent,
                examples,
                id -> Catalogue.find(id).filter(settings.selection()::skips).isPresent());
    }

    List<Outcome> run(Progress progress) {
        Sweep sweep = new Sweep(client, survey, checks, settings.seed(), progress, List.of());
        sweep.run();
        isShutOut = sweep.isShutOut();
        sweep.sessions().forEach(connector::count);

        Conclusion conclusion = new Conclusion(client, survey, sweep, settings, secrets);
        boolean mayGoOn = !client.obstacles().endTheRun() && sweep.mishaps().isEmpty();
        confirm(sweep.suspects(), conclusion.tallies(), mayGoOn);

        noteHttp();
        return conclusion.outcomes();
    }

    private void confirm(List<Suspect> suspects, Map<CheckInfo, Tally> tallies, boolean mayGoOn) {
        Laboratory laboratory = new Laboratory(
                client, this::sweepAlone, mayGoOn ? settings.limits().confirmations() : 0);
        Convictions convictions = new Convictions(settings.selection(), tallies);
        Diagnosis diagnosis =
                new Diagnosis(laboratory, convictions, first, settings.limits().shrinks(), connector::count);
        new Confirm(
                        laboratory,
                        convictions,
                        diagnosis,
                        suspects,
                        settings.baselines().areUsed())
                .run();
        if (laboratory.ranOut() && mayGoOn) {
            notes.add("Some findings were not confirmed, since that would have taken more than "
                    + settings.limits().confirmations() + " connections. --max-confirmations allows more.");
        }
    }

    private List<Suspect> sweepAlone(Check check) {
        Sweep sweep = new Sweep(
                client,
                newSurvey(),
                List.of(check),
                settings.seed(),
                Progress.NONE,
                client.sessions().counted());
        sweep.run();
        return sweep.suspects();
    }

    private void noteHttp() {
        if (client.transport() != TransportKind.STDIO
                && first.http().hasToken()
                && first.http().access().mint().isEmpty()) {
            notes.add(
                    (first.http().access().tokens().isPresent()
                                    ? "The kit logged in."
                                    : "Logging in was not tested: the kit used the Authorization header that it was given.")
                            + " Expired and foreign tokens are tried only where the server trusts the kit's own issuer, as with {issuer}.");
        }
        if (connector.isGone()) {
            notes.add(Obstacle.GONE.cause());
        }
    }

    /** Empty unless the server has said which it has. */
    Optional<Map<String, Tool>> tools() {
        return survey.toolsIfKnown();
    }

    /** What the summary should say of this revision. */
    List<String> notes() {
        return List.copyOf(notes);
    }

    /** Whether nothing more is worth sending, in any revision. */
    boolean metAnOutage() {
        return isShutOut || client.obstacles().endTheRun();
    }
}
