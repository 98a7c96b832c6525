package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.ListKind;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.ArrayList;
import java.util.List;

/** In the stateless era each request stands alone. */
final class StatelessChecks {
    static final List<Check> ALL = List.of(
            check("meta.required-fields", "A request without its version or capabilities gets error -32602")
                    .detail(
                            "Without a version the request may be one of the older era, so a server of both eras gets a warning at most.")
                    .verifies("meta.required-fields")
                    .in(Era.STATELESS)
                    .at(Check.Stage.INVALID)
                    .run(server -> {
                        Question question = Addition.samples(server).get(0).question();
                        Refusal noCapabilities = Refusal.of(
                                        "a request with no clientCapabilities in _meta", ErrorCode.INVALID_PARAMS)
                                .requiredBy("meta.required-fields");
                        server.provoke(
                                question,
                                request -> meta(request).remove(MetaKey.CLIENT_CAPABILITIES),
                                noCapabilities.what(),
                                noCapabilities::judge);
                        String what = "a request with no _meta";
                        // Over HTTP, a version in the header and none in the body is also a mismatch.
                        Refusal noMeta = server.refusedInitialize().isPresent()
                                ? Refusal.of(what, ErrorCode.INVALID_PARAMS, ErrorCode.HEADER_MISMATCH)
                                        .requiredBy("meta.required-fields")
                                : Refusal.of(what);
                        server.provoke(
                                question,
                                request -> request.withObject("/params").remove("_meta"),
                                what,
                                noMeta::judge);
                    }),
            check("meta.client-info-optional", "A request without clientInfo is served")
                    .enforces("meta.client-info-neutral")
                    .run(server -> Addition.samples(server)
                            .forEach(sample -> new Addition(
                                            "no clientInfo",
                                            "That member of _meta is optional.",
                                            "meta.client-info-neutral")
                                    .send(
                                            server,
                                            sample,
                                            request -> meta(request).remove(MetaKey.CLIENT_INFO)))),
            check("stateless.interleaving", "Requests of different clients can share a connection")
                    .enforces("stateless.interleaving", "stateless.no-prior-context")
                    .run(server -> Addition.samples(server).stream()
                            .filter(sample -> !sample.question().isToolCall())
                            .forEach(sample -> new Addition(
                                            "another client's name and capabilities",
                                            "Take both from each request, and keep neither.",
                                            "stateless.no-prior-context")
                                    .send(server, sample, request -> {
                                        meta(request)
                                                .putObject(MetaKey.CLIENT_INFO)
                                                .put("name", "another-client")
                                                .put("version", "2");
                                        meta(request)
                                                .putObject(MetaKey.CLIENT_CAPABILITIES)
                                                .putObject("elicitation");
                                    }))),
            check("version.initialize-diagnostic", "A server that refuses initialize names its versions")
                    .enforces("version.initialize-diagnostic")
                    .run(server -> {
                        Exchange initialize = server.refusedInitialize()
                                .orElseThrow(() -> Halt.notApplicable(
                                        "The server did not refuse initialize, or was not sent one."));
                        if (!Json.write(initialize.reply().orElseThrow().error())
                                .contains(server.revision().date())) {
                            server.warn(
                                    "The error does not name the versions that the server speaks, and it is all that an older client can show. Name them.",
                                    initialize);
                        }
                    }),
            check("subscription.listen", "subscriptions/listen is acknowledged")
                    .detail(
                            "Opens one with an integer id and one with a string of digits, and then cancels both. A server that declares neither listChanged nor subscribe may refuse.")
                    .enforces("subscription.ack-first")
                    .run(StatelessChecks::listen));

    private StatelessChecks() {}

    private static ObjectNode meta(ObjectNode request) {
        return request.withObject("/params/_meta");
    }

    private static void listen(Probe server) {
        List<ObjectNode> declared = filters(server);
        // A client may ask for more than the server declares, and the acknowledgment then leaves that out.
        List<ObjectNode> filters = declared.isEmpty() ? List.of(Json.object().put("toolsListChanged", true)) : declared;
        ObjectNode everything = Json.object();
        filters.forEach(everything::setAll);
        Id plain = server.plainId();
        listen(server, plain, everything, !declared.isEmpty());
        if (server.isSafe("string ids") && server.isServing()) {
            listen(server, Id.of("7" + server.plainId().json().asText()), filters.get(0), !declared.isEmpty());
        }
    }

    private static void listen(Probe server, Id id, ObjectNode filter, boolean declared) {
        List<Frame> acknowledgments = server.overhear(
                frame -> frame.json().path("method").asText().equals("notifications/subscriptions/acknowledged"));
        Exchange listen = server.send(
                server.request(Question.of("subscriptions/listen", Json.object().set("notifications", filter)), id));
        server.waitUntil(
                () -> !acknowledgments.isEmpty() || listen.isAnswered() || listen.isCutOff(),
                server.limits().timeout());
        if (!declared && acknowledgments.isEmpty() && listen.isAnswered()) {
            throw Halt.notApplicable(
                    "The server declares neither listChanged nor subscribe, and opens no subscription.");
        }
        if (listen.reply().filter(Message::isError).isPresent()) {
            server.warn(
                    "The server declares listChanged or subscribe, and refused subscriptions/listen, the only way to get those notifications.",
                    listen);
        } else if (acknowledgments.isEmpty() && server.isServing() && !listen.wasTurnedAway()) {
            server.report(Finding.fail(
                            "No notifications/subscriptions/acknowledged came for this request. Send it first, at once.",
                            Exhibits.of(listen))
                    .telling("subscription.ack-first")
                    .breaking("subscription.ack-first"));
        }
        if (server.isServing() && !listen.isAnswered()) {
            // The round trip gives the server time to send what follows the acknowledgment.
            server.ask(server.survey().on(CodePath.RESULT).question());
            server.cancel(listen);
        }
        if (acknowledgments.isEmpty()) {
            throw Halt.sameFault("The server opened no subscription.");
        }
    }

    private static List<ObjectNode> filters(Probe server) {
        JsonNode capabilities = server.session().capabilities();
        List<ObjectNode> filters = new ArrayList<>();
        for (String list : List.of("tools", "prompts", "resources")) {
            if (capabilities.path(list).path("listChanged").asBoolean()) {
                filters.add(Json.object().put(list + "ListChanged", true));
            }
        }
        if (capabilities.at("/resources/subscribe").asBoolean()) {
            ArrayNode uris = Json.array();
            server.survey().listing(ListKind.RESOURCES).keys().stream()
                    .filter(uri -> !uri.isEmpty())
                    .limit(1)
                    .forEach(uris::add);
            filters.add(Json.object().set("resourceSubscriptions", uris));
        }
        return filters;
    }
}
