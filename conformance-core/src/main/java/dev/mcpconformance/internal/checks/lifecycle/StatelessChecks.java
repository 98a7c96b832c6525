package dev.mcpconformance.internal.checks.lifecycle;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Expectation;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.checks.Refusal;
import dev.mcpconformance.internal.checks.ValidChange;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.ListKind;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Symptom;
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
public final class StatelessChecks {
    public static final List<Check> ALL = List.of(
            check("meta.required-fields", "A request without its version or capabilities gets error -32602")
                    .detail(
                            "Without a version the request may be one of the older era, so a server of both eras gets a warning at most.")
                    .verifies("meta.required-fields")
                    .in(Era.STATELESS)
                    .needs(Need.ODD_INPUT)
                    .run(server -> {
                        Question question = ValidChange.served(server).get(0);
                        Refusal noCapabilities = Refusal.of(
                                        "a request with no clientCapabilities in _meta", ErrorCode.INVALID_PARAMS)
                                .requiredBy("meta.required-fields");
                        noCapabilities.provoke(
                                server,
                                Input.of(question)
                                        .edited(request -> meta(request).remove(MetaKey.CLIENT_CAPABILITIES)));
                        String what = "a request with no _meta";
                        // Over HTTP, a version in the header and none in the body is also a mismatch.
                        Refusal noMeta = server.survey().refusedInitialize().isPresent()
                                ? Refusal.of(what, ErrorCode.INVALID_PARAMS, ErrorCode.HEADER_MISMATCH)
                                        .requiredBy("meta.required-fields")
                                : Refusal.of(what);
                        noMeta.provoke(
                                server,
                                Input.of(question)
                                        .edited(request ->
                                                request.withObject("/params").remove("_meta")));
                    }),
            check("meta.client-info-optional", "A request without clientInfo is served")
                    .enforces("meta.client-info-neutral")
                    .run(server -> new ValidChange(
                                    "no clientInfo", "That member of _meta is optional.", "meta.client-info-neutral")
                            .tryOnEach(
                                    server,
                                    any -> true,
                                    request -> meta(request).remove(MetaKey.CLIENT_INFO))),
            check("stateless.interleaving", "Requests of different clients can share a connection")
                    .enforces("stateless.interleaving", "stateless.no-prior-context")
                    .run(server -> new ValidChange(
                                    "another client's name and capabilities",
                                    "Take both from each request, and keep neither.",
                                    "stateless.no-prior-context")
                            .tryOnEach(server, question -> !question.isToolCall(), request -> {
                                meta(request)
                                        .putObject(MetaKey.CLIENT_INFO)
                                        .put("name", "another-client")
                                        .put("version", "2");
                                meta(request)
                                        .putObject(MetaKey.CLIENT_CAPABILITIES)
                                        .putObject("elicitation");
                            })),
            check("version.initialize-diagnostic", "A server that refuses initialize names its versions")
                    .enforces("version.initialize-diagnostic")
                    .run(server -> {
                        Exchange initialize = server.survey()
                                .refusedInitialize()
                                .orElseThrow(() -> Halt.notApplicable(
                                        "The server did not refuse initialize, or was not sent one."));
                        if (!Json.write(initialize.reply().orElseThrow().error())
                                .contains(server.survey().revision().date())) {
                            server.report(Faults.warning(
                                            "The error does not name the versions that the server speaks, and it is all that an older client can show. Name them.",
                                            initialize)
                                    .asAdvice());
                        }
                    }),
            check("subscription.listen", "subscriptions/listen is acknowledged")
                    .detail(
                            "Opens one with an integer id and one with a string of digits, and then cancels both. A server that declares neither listChanged nor subscribe may refuse, and warns only for error -32601.")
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
        listen(server, server.session().nextId(), everything, !declared.isEmpty());
        listen(server, Id.of("7" + server.session().nextId().json().asText()), filters.get(0), !declared.isEmpty());
    }

    private static void listen(Probe server, Id id, ObjectNode filter, boolean declared) {
        Session session = server.session();
        List<Frame> acknowledgments = session.overhear(
                frame -> frame.json().path("method").asText().equals("notifications/subscriptions/acknowledged"));
        Input input = Input.of(Question.of("subscriptions/listen", Json.object().set("notifications", filter)), id)
                .waiting(Input.Patience.BRIEF_THEN_CANCEL);
        Exchange listen = server.send(List.of(input)).keySet().iterator().next();
        session.waitUntil(
                () -> !acknowledgments.isEmpty() || listen.isAnswered() || listen.isCutOff(),
                server.waits().timeout());
        if (!declared && acknowledgments.isEmpty() && listen.isAnswered()) {
            if (listen.reply().orElseThrow().hasErrorCode(ErrorCode.METHOD_NOT_FOUND)) {
                server.report(Faults.warning(
                        "The server has no subscriptions/listen. It declares nothing to listen to and is within its rights, but a client that listens on connecting is reported to leave on this error. Acknowledge it with an empty filter.",
                        listen));
            }
            throw Halt.notApplicable(
                    "The server declares neither listChanged nor subscribe, and opens no subscription.");
        }
        server.expect(
                listen,
                Expectation.noError(refused -> Faults.warning(
                                "The server declares listChanged or subscribe, and refused subscriptions/listen, the only way to get those notifications.",
                                refused)
                        .asInferred()));
        if (acknowledgments.isEmpty()
                && listen.reply().filter(Message::isError).isEmpty()
                && session.isUsable()
                && !listen.wasTurnedAway()) {
            server.report(Faults.failure(
                            "No notifications/subscriptions/acknowledged came for this request. Send it first, at once.",
                            listen)
                    .showing(Symptom.NOT_ACKNOWLEDGED)
                    .breaking("subscription.ack-first"));
        }
        if (session.isUsable() && !listen.isAnswered()) {
            // The round trip gives the server time to send what follows the acknowledgment.
            server.ask(server.survey().usual().question());
            server.send(List.of(session.cancellationOf(listen)));
        }
        if (acknowledgments.isEmpty()) {
            throw Halt.sameFault("The server opened no subscription.");
        }
    }

    private static List<ObjectNode> filters(Probe server) {
        JsonNode capabilities = server.survey().capabilities();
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
