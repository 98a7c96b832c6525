package dev.mcpconformance.internal.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcpconformance.internal.client.Connector;
import dev.mcpconformance.internal.client.Scout;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.run.Results;
import dev.mcpconformance.internal.run.RevisionChoice;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Finds the revisions that a server speaks, and hands over an open session for each. It reports those that do not open. */
final class Discovery {
    private final Connector connector;
    private final Scout scout;
    private final Settings settings;
    private final Results results;
    private final Consumer<Session> test;
    private final Set<Revision> spoken = EnumSet.noneOf(Revision.class);
    private final List<Session> unopened = new ArrayList<>();
    private Revision revision = Era.HANDSHAKE.newest();
    private JsonNode advertised = MissingNode.getInstance();
    private boolean lostTheServer;

    Discovery(Connector connector, Scout scout, Settings settings, Results results, Consumer<Session> test) {
        this.connector = connector;
        this.scout = scout;
        this.settings = settings;
        this.results = results;
        this.test = test;
    }

    /** The revision that was last offered or tested. */
    Revision revision() {
        return revision;
    }

    /** Whether the server ended for good before it had been offered every revision. */
    boolean lostTheServer() {
        return lostTheServer;
    }

    /** The older era goes first, because some of its servers exit on {@code server/discover}. */
    void runUntil(BooleanSupplier enough) {
        for (Era era : Era.values()) {
            for (Revision offer : settings.revisions().offersIn(era)) {
                if (spoken.contains(offer) || enough.getAsBoolean()) {
                    continue;
                }
                if (scout.foundSilence()) {
                    lostTheServer = !spoken.isEmpty();
                } else {
                    revision = offer;
                    offer(offer);
                }
            }
        }
        boolean understood = unopened.stream().anyMatch(session -> session.sawMessage() && !refusesToParse(session));
        if (spoken.isEmpty() && (scout.foundSilence() || !understood)) {
            scout.greetWithContentLength(unopened.get(0).opening().revision()).ifPresent(session -> {
                unopened.clear();
                unopened.add(session);
            });
        }
        reportUnopened();
    }

    private void offer(Revision offer) {
        boolean asksInPassing = offer.era() == Era.STATELESS && !spoken.isEmpty();
        if (asksInPassing && scout.lacksDiscover() && !isNamed()) {
            return;
        }
        Session session = asksInPassing ? scout.greetInPassing(offer) : scout.greet(offer);
        if (settings.revisions() instanceof RevisionChoice.Newest && refusesTheVersion(session)) {
            session = scout.olderThan(offer).map(scout::greet).orElse(session);
        }
        if (!session.isUsable() || (isNamed() && session.revision() != offer)) {
            session.end();
            unopened.add(session);
        } else if (spoken.add(session.revision())) {
            revision = session.revision();
            advertised = session.handshake().result().path("supportedVersions");
            test.accept(session);
        }
    }

    /** A server should answer with a version of its own, but some refuse all that they do not know. */
    private static boolean refusesTheVersion(Session session) {
        return session.opening().revision().era() == Era.HANDSHAKE
                && session.handshake()
                        .reply()
                        .filter(reply -> reply.isError() && !reply.hasErrorCode(ErrorCode.METHOD_NOT_FOUND))
                        .map(reply -> reply.error().at("/data/supported"))
                        .filter(supported -> !supported.isArray() || namesTheOlderEra(supported))
                        .isPresent();
    }

    private static boolean refusesToParse(Session session) {
        return session.handshake()
                .reply()
                .filter(reply -> reply.hasErrorCode(ErrorCode.PARSE_ERROR))
                .isPresent();
    }

    private static boolean namesTheOlderEra(JsonNode versions) {
        return Json.elements(versions)
                .flatMap(version -> Revision.of(version.asText()).stream())
                .anyMatch(named -> named.era() == Era.HANDSHAKE);
    }

    private boolean isNamed() {
        return settings.revisions() instanceof RevisionChoice.Named;
    }

    private void reportUnopened() {
        Optional<Session> telling = unopened.stream()
                .filter(session -> session.sawMessage())
                .min(Comparator.comparing(session -> session.handshake()
                        .reply()
                        .filter(reply -> reply.hasErrorCode(ErrorCode.METHOD_NOT_FOUND))
                        .isPresent()));
        if (spoken.isEmpty() && telling.isEmpty()) {
            Session first = unopened.get(0);
            connector.count(first);
            results.addError(Catalogue.START, first.opening().revision(), new Unopened(first).neverSpoke());
        } else if (isNamed()) {
            unopened.stream().map(Unopened::new).forEach(this::reportNamed);
        } else if (spoken.isEmpty()) {
            reportFailed(new Unopened(telling.orElseThrow()));
        } else if (namesTheOlderEra(advertised) && spoken.stream().noneMatch(tested -> tested.era() == Era.HANDSHAKE)) {
            Unopened initialize = new Unopened(unopened.get(0));
            results.add(initialize.revision(), List.of(initialize.advertisedInVain()));
        }
    }

    private void reportNamed(Unopened opening) {
        if (opening.isAnsweredWrongly()) {
            reportFailed(opening);
        } else {
            results.addError(Catalogue.REQUESTED, opening.revision(), opening.notSpoken());
        }
    }

    private void reportFailed(Unopened opening) {
        connector.count(opening.session());
        results.add(opening.revision(), opening.failure(settings.selection()));
    }
}
