package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.ListKind;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;

/** Listing, reading and subscribing to resources. */
final class ResourceChecks {
    private static final int LARGEST_READ = 1 << 20;

    static final List<Check> ALL = List.of(
            ListChecks.answered(ListKind.RESOURCES),
            check("resources.templates", "resources/templates/list is answered")
                    .verifies("resources.templates-result", "response.one-per-request")
                    .run(server -> {
                        Exchange first =
                                ListChecks.listing(server, ListKind.TEMPLATES).first();
                        server.expect(first, Faults::silence);
                        if (first.reply().filter(Message::isError).isPresent()) {
                            throw Halt.skip("The server has no templates: it refused resources/templates/list.");
                        }
                    }),
            ListChecks.sameEverywhere(ListKind.RESOURCES),
            check("resources.read", "A listed resource can be read")
                    .detail(
                            "Reads a few of each type. A read that takes long is cancelled, and an internal error is no fault.")
                    .verifies("resources.read-result")
                    .run(server -> Sampling.tryEach(
                            server,
                            sample(server).stream().map(ResourceChecks::read).toList(),
                            "resource")),
            check("resources.not-found", "Reading a resource that does not exist gets the revision's error")
                    .enforces("resources.not-found-32002", "resources.not-found-32602", "resources.not-found-not-empty")
                    .run(server -> {
                        requireNoCatchAll(server);
                        String what = "a resource that does not exist";
                        Refusal refusal = server.revision().era() == Era.STATELESS
                                ? Refusal.of(what, ErrorCode.INVALID_PARAMS).required()
                                : Refusal.of(what, ErrorCode.RESOURCE_NOT_FOUND);
                        refusal.ask(server, read("mcp-conformance://no-such/resource"));
                    }),
            check("resources.validate-uri", "A uri that is no URI is refused")
                    .enforces("resources.validate-uri")
                    .at(Check.Stage.INVALID)
                    .run(server -> {
                        requireNoCatchAll(server);
                        Refusal.of("a uri that is no URI").provoke(server, read("this is not a URI"));
                    }),
            check("resources.subscribe", "A server that declares subscribe takes subscriptions")
                    .enforces("resources.subscribe-result")
                    .run(server -> {
                        if (!server.session()
                                .capabilities()
                                .at("/resources/subscribe")
                                .asBoolean()) {
                            throw Halt.skip("The server does not declare resources.subscribe.");
                        }
                        ObjectNode params = read(sample(server).get(0)).params();
                        for (String method : List.of("resources/subscribe", "resources/unsubscribe")) {
                            Sampling.requireMethod(
                                    server, server.ask(Question.of(method, params)), "resources.subscribe");
                        }
                    }));

    private ResourceChecks() {}

    private static Question read(String uri) {
        return Question.of("resources/read", Json.object().put("uri", uri));
    }

    /** A client fetches an https resource by itself, so the server need not serve it. */
    private static List<String> sample(Probe server) {
        List<String> uris = Sampling.varied(
                        ListChecks.listing(server, ListKind.RESOURCES).items().stream()
                                .filter(resource -> resource.path("uri").isTextual()
                                        && !resource.path("uri").asText().startsWith("http"))
                                .filter(resource -> resource.path("size").asDouble() <= LARGEST_READ)
                                .toList(),
                        resource -> resource.path("mimeType").asText())
                .stream()
                .map(ListKind.RESOURCES::keyOf)
                .toList();
        if (uris.isEmpty()) {
            throw Halt.skip("The server lists no resource that the kit reads.");
        }
        return uris;
    }

    private static void requireNoCatchAll(Probe server) {
        if (ListChecks.listing(server, ListKind.TEMPLATES).keys().stream()
                .anyMatch(template -> template.startsWith("{"))) {
            throw Halt.skip("The server has a template that any URI may match.");
        }
    }
}
