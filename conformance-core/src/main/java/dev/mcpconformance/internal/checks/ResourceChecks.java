package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.Verdict;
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
                        server.requireCapability("resources");
                        Exchange first =
                                server.survey().listing(ListKind.TEMPLATES).first();
                        server.expect(first, Faults::silence);
                        ListChecks.listing(server, ListKind.TEMPLATES);
                        if (first.reply().filter(Message::isError).isPresent()) {
                            throw Halt.notApplicable(
                                    "The server has no templates: it refused resources/templates/list.");
                        }
                    }),
            ListChecks.sameEverywhere(ListKind.RESOURCES),
            check("resources.read", "A listed resource can be read")
                    .detail(
                            "Reads a few of each type. One that stays silent for a whole timeout warns, and an internal error is no fault.")
                    .verifies("resources.read-result")
                    .run(server -> Sampling.tryEach(
                            server,
                            sample(server).stream().map(ResourceChecks::read).toList(),
                            read -> attempt(server, read),
                            "resource")),
            check("resources.not-found", "Reading a resource that does not exist gets the revision's error")
                    .detail("Error -32602 passes in every revision, and -32002 only before 2026-07-28.")
                    .enforces("resources.not-found-32002", "resources.not-found-32602", "resources.not-found-not-empty")
                    .run(server -> {
                        requireNoCatchAll(server);
                        String what = "a resource that does not exist";
                        Refusal refusal = server.revision().era() == Era.STATELESS
                                ? Refusal.of(what, ErrorCode.INVALID_PARAMS).requiredBy("resources.not-found-32602")
                                : Refusal.of(what, ErrorCode.INVALID_PARAMS, ErrorCode.RESOURCE_NOT_FOUND);
                        Exchange read = server.ask(read("mcp-conformance://no-such/resource"));
                        boolean isEmpty = read.result().path("contents").equals(Json.array());
                        refusal.judge(read)
                                .map(finding -> isEmpty && finding.verdict() == Verdict.FAIL
                                        ? finding.breaking("resources.not-found-32602", "resources.not-found-not-empty")
                                        : finding)
                                .ifPresent(server::report);
                    }),
            check("resources.validate-uri", "A uri that is no URI is refused")
                    .enforces("resources.validate-uri")
                    .at(Check.Stage.INVALID)
                    .run(server -> {
                        requireNoCatchAll(server);
                        Refusal.of("a uri that is no URI")
                                .expectedBy("resources.validate-uri")
                                .provoke(server, read("this is not a URI"));
                    }),
            check("resources.subscribe", "A server that declares subscribe takes subscriptions")
                    .see("server/resources#subscriptions")
                    .in(Era.HANDSHAKE)
                    .run(server -> {
                        if (!server.session()
                                .capabilities()
                                .at("/resources/subscribe")
                                .asBoolean()) {
                            throw Halt.notApplicable("The server does not declare resources.subscribe.");
                        }
                        ObjectNode params = read(sample(server).get(0)).params();
                        for (String method : List.of("resources/subscribe", "resources/unsubscribe")) {
                            Sampling.requireMethod(
                                    server, server.ask(Question.of(method, params)), "resources.subscribe");
                        }
                    }));

    private ResourceChecks() {}

    private static Exchange attempt(Probe server, Question read) {
        Exchange request = server.attempt(read);
        if (request.waited().isPresent()) {
            server.warn(
                    "A listed resource got no reply for a whole timeout, so a client that reads it hangs. Answer with its contents or with an error. If it is only slow, raise --timeout.",
                    request);
        }
        return request;
    }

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
            throw Halt.notApplicable("The server lists no resource that the kit reads.");
        }
        return uris;
    }

    private static void requireNoCatchAll(Probe server) {
        if (ListChecks.listing(server, ListKind.TEMPLATES).keys().stream()
                .anyMatch(template -> template.startsWith("{"))) {
            throw Halt.notApplicable("The server has a template that any URI may match.");
        }
    }
}
