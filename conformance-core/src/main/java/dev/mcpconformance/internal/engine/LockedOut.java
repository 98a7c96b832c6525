package dev.mcpconformance.internal.engine;

import dev.mcpconformance.internal.checks.auth.DiscoveryChecks;
import dev.mcpconformance.internal.client.Connector;
import dev.mcpconformance.internal.oauth.AuthDiscovery;
import dev.mcpconformance.internal.oauth.ResourceMetadata;
import dev.mcpconformance.internal.run.Outcome;
import dev.mcpconformance.internal.run.Results;
import dev.mcpconformance.internal.run.RevisionChoice;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Unreachable;
import dev.mcpconformance.internal.wire.Urls;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What can still be said of a server that did not let the kit in: how a client would find out where to log in. */
final class LockedOut {
    private final AuthDiscovery discovery;
    private final Settings settings;

    private LockedOut(AuthDiscovery discovery, Settings settings) {
        this.discovery = discovery;
        this.settings = settings;
    }

    /** Empty unless the run was kept out, by a server that uses OAuth. */
    static Optional<LockedOut> of(Connector connector, Settings settings) {
        try {
            return connector
                    .authDiscovery()
                    .filter(AuthDiscovery::showsOauth)
                    .map(found -> new LockedOut(found, settings));
        } catch (Unreachable again) {
            // The run already has an error that names the cause.
            return Optional.empty();
        }
    }

    /** Judges discovery in each revision that was asked for. Otherwise the server's own is not known, so it takes the one that fits. */
    void judge(Results results, TransportKind transport) {
        List<Revision> revisions = settings.revisions() instanceof RevisionChoice.Named named
                ? named.revisions().stream().sorted().toList()
                : List.of(discovery.claimsResourceMetadata() ? Era.HANDSHAKE.newest() : Revision.V2025_03_26);
        for (Revision revision : revisions) {
            results.add(
                    revision,
                    DiscoveryChecks.ALL.stream()
                            .filter(check -> check.info().appliesTo(revision, transport)
                                    && settings.selection().includes(check.info()))
                            .map(check -> new Outcome(check.info(), check.judgeAlone(discovery, revision)))
                            .toList());
        }
    }

    /** A note for the summary. */
    String summary() {
        Optional<String> foreign = discovery.issuers().stream()
                .findFirst()
                .filter(issuer -> !discovery.isTheKits(issuer)
                        && Urls.parse(issuer)
                                .filter(url -> !discovery.mayContact(url))
                                .isPresent());
        String found = Stream.of(
                        discovery
                                .resourceMetadata()
                                .flatMap(ResourceMetadata::resource)
                                .map(resource -> "the resource " + resource),
                        Optional.of("the authorization server " + String.join(" and ", discovery.issuers()))
                                .filter(any -> !discovery.issuers().isEmpty()),
                        Optional.of("the scope " + Json.quote(String.join(" ", discovery.scopes())))
                                .filter(any -> !discovery.scopes().isEmpty()))
                .flatMap(Optional::stream)
                .map(part -> Excerpts.cut(part, 300))
                .collect(Collectors.joining(", "));
        return (found.isEmpty() ? "The server uses OAuth." : "Discovery found " + found + ".")
                + foreign.map(issuer -> " A login there needs " + AuthDiscovery.optionFor(issuer) + ".")
                        .orElse("");
    }
}
