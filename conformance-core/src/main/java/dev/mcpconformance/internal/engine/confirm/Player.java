package dev.mcpconformance.internal.engine.confirm;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcpconformance.internal.checks.Observations;
import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.DirectClient;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Journal;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.client.Waits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Intent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plays one script on a fresh connection. */
final class Player {
    private static final String NEXT_CURSOR = "nextCursor";

    private final Client client;
    private final Script script;
    private final List<Suspect> suspects;
    private final DirectClient direct;
    private final Session session;

    private final Map<Journal.Entry, Journal.Entry> origins = new HashMap<>();
    private final Map<Journal.Entry, Exchange> exchanges = new LinkedHashMap<>();
    private final List<Exchange> inFlight = new ArrayList<>();
    private JsonNode cursor = MissingNode.getInstance();

    Player(Client client, Script script, List<Suspect> suspects) {
        this.client = client;
        this.script = script;
        this.suspects = suspects;
        Suspect first = suspects.get(0);
        this.direct = client.apart(
                openingWithAFreeId(),
                first.session().check(),
                suspects.stream().allMatch(suspect -> suspect.symptom().isLoss() || suspect.wasInCompany()));
        this.session = direct.session();
    }

    /** A step may have the very id that plain openings have. */
    private Opening openingWithAFreeId() {
        Opening opening = script.opening();
        return script.origins().stream().anyMatch(entry -> entry.id().equals(opening.id()))
                ? opening.withId(Id.of("opening"))
                : opening;
    }

    Trial play() {
        session.reserve(script.origins().stream().map(Journal.Entry::id));
        if (needsAPause()) {
            session.idle(Waits.SETTLING);
        }
        List<Script.Step> steps = script.steps();
        for (int at = 0, next; at < steps.size() && session.isUsable() && !hasGoneWrong(); at = next) {
            Journal.Entry first = steps.get(at).origin();
            next = at + 1;
            while (!goesAlone(first)
                    && next < steps.size()
                    && steps.get(next).origin().write() == first.write()) {
                next++;
            }
            send(steps.subList(at, next));
        }
        direct.await(inFlight);
        if (session.isUsable()) {
            linger();
        }
        session.settle();
        session.end();
        return new Trial(
                script,
                session,
                Stream.concat(expected(), Suspect.ofRules(session, client.revision()))
                        .toList(),
                origins);
    }

    /** On a server that loses what closely follows the opening, any first step would look like the cause. */
    private boolean needsAPause() {
        return switch (script.pace()) {
            case AS_SENT -> suspects.stream().anyMatch(Suspect::isLostAfterTheOpening);
            case IN_TURN -> true;
            case IN_HASTE -> false;
        };
    }

    private boolean goesAlone(Journal.Entry step) {
        return isAwaited(step) || step.input().headers().isPresent();
    }

    private boolean isAwaited(Journal.Entry step) {
        return script.pace() == Script.Pace.IN_TURN || step.wasAwaited() || step.role() == Journal.Role.FENCE;
    }

    /** A script in turn ends where the fault shows, so that a counter strikes the same step next time. Any other loss ends it too, since each costs a wait. */
    private boolean hasGoneWrong() {
        boolean isAboutIds = suspects.get(0).symptom().isChangedId();
        return script.pace() == Script.Pace.IN_TURN
                && exchanges.values().stream()
                        .filter(sent -> sent.kind() == Exchange.Kind.REQUEST && !sent.isCancelled() && !sent.isOdd())
                        .anyMatch(sent -> sent.reply()
                                .map(reply -> isAboutIds && !reply.id().equals(sent.id()))
                                .orElse(true));
    }

    private void send(List<Script.Step> together) {
        int known = session.journal().entries().size();
        List<Exchange> sent;
        if (isAwaited(together.get(0).origin())) {
            sent = direct.ask(withCurrentCursor(together.get(0))).stream().toList();
            sent.stream()
                    .filter(page -> page.result().has(NEXT_CURSOR))
                    .forEach(page -> cursor = page.result().path(NEXT_CURSOR));
        } else {
            sent = direct.send(together.stream().map(Script.Step::input).toList());
            inFlight.addAll(sent);
        }
        for (int at = 0; at < together.size(); at++) {
            Journal.Entry entry = session.journal().entries().get(known + at);
            origins.put(entry, together.get(at).origin());
            if (at < sent.size()) {
                exchanges.put(entry, sent.get(at));
            }
        }
    }

    private Input withCurrentCursor(Script.Step step) {
        boolean isPage = step.input().intent() == Intent.VALID
                && step.origin().json().path("params").has("cursor")
                && cursor.isTextual();
        return isPage
                ? step.input().edited(request -> request.withObject("/params").set("cursor", cursor))
                : step.input();
    }

    /** Gives a fault that takes its time a chance to show. */
    private void linger() {
        Waits waits = client.waits();
        session.listenNoLonger();
        session.waitUntil(
                () -> exchanges.values().stream()
                        .filter(Exchange::isAnswered)
                        .allMatch(sent ->
                                sent.http().filter(http -> !http.isOver()).isEmpty()),
                waits.brief().multipliedBy(2));
        for (Suspect suspect : suspects) {
            switch (suspect.symptom()) {
                case LATE_REPLY ->
                    session.waitUntil(
                            () -> exchanges.values().stream().allMatch(Exchange::isAnswered), waits.timeout());
                case NOTIFICATION_ANSWERED -> session.listenFor(waits.silence());
                case EXIT -> session.idle(Waits.SETTLING.plus(waits.quiet()));
                case STRAY_REPLY, SECOND_REPLY, ID_INVENTED -> session.listenFor(waits.quiet());
                case GET_HELD, STREAM_HELD -> session.idle(waits.brief());
                default -> {}
            }
        }
        if (session.isUsable()) {
            direct.fence(waits.timeout());
        }
    }

    private Stream<Suspect> expected() {
        return suspects.stream()
                .filter(suspect -> suspect.expectations().isPresent())
                .collect(Collectors.toMap(
                        Suspect::source, suspect -> suspect, (first, next) -> first, LinkedHashMap::new))
                .values()
                .stream()
                .flatMap(this::expectedBy);
    }

    private Stream<Suspect> expectedBy(Suspect suspect) {
        Observations check = suspect.expectations().orElseThrow();
        Map<Journal.Entry, Journal.Entry> judged = new LinkedHashMap<>();
        exchanges.keySet().stream()
                .filter(origins::containsKey)
                .forEach(entry -> judged.put(entry, requireNonNull(origins.get(entry))));
        session.sent(suspect.entry().role()).ifPresent(ofOpening -> {
            Journal.Entry entry = session.journal().find(ofOpening.sent()).orElseThrow();
            exchanges.put(entry, ofOpening);
            judged.put(entry, suspect.entry());
        });
        return judged.entrySet().stream()
                .flatMap(pair -> check.expectationsOf(pair.getValue()).stream()
                        .flatMap(
                                expectation -> expectation.judge(requireNonNull(exchanges.get(pair.getKey()))).stream())
                        .map(finding -> Suspect.expected(suspect.source(), finding, session, pair.getKey(), check)))
                .toList()
                .stream();
    }
}
