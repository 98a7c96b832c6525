package dev.mcpconformance.internal.checks.features;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.checks.Refusal;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.ListKind;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.survey.Offers;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.stream.Stream;

/** Listing, reading and subscribing to resources. */
public final class ResourceChecks {

    public static final List<Check> ALL = List.of(
            ListChecks.answered(ListKind.RESOURCES),
            check("resources.templates", "resources/templates/list is answered")
                    .verifies("resources.templates-result", "response.one-per-request")
                    .run(server -> {
                        server.survey().require("resources");
                        Exchange first =
                                server.survey().listing(ListKind.TEMPLATES).first();

                        ListChecks.listing(server, ListKind.TEMPLATES);
                        if (first.reply().filter(Message::isError).isPresent()) {
                            throw Halt.notApplicable(
                                    "The server has no templates: it refused resources/templates/list.");
                        }
                    }),
            ListChecks.sameEverywhere(ListKind.RESOURCES),
            check("resources.read", "A listed resource, and one that a template stands for, can be read")
                    .detail(
                            "Reads a few of each type, and a few templates with \"1\" for each variable. One that stays silent for a whole timeout warns, and an error is no fault.")
                    .verifies("resources.read-result")
                    .run(server -> {
                        ListChecks.listing(server, ListKind.RESOURCES);
                        Offers offers = server.survey().offers();
                        List<Question> reads = Stream.concat(offers.reads().stream(), offers.expansions().stream())
                                .distinct()
                                .toList();
                        if (reads.isEmpty()) {
                            throw Halt.notApplicable("The server lists no resource or template that the kit reads.");
                        }
                        Sampling.tryEach(server, reads, read -> attempt(server, read), "resource");
                    }),
            check("resources.not-found", "Reading a resource that does not exist gets the revision's error")
                    .detail("Error -32602 passes in every revision, and -32002 only before 2026-07-28.")
                    .enforces("resources.not-found-32002", "resources.not-found-32602", "resources.not-found-not-empty")
                    .run(server -> {
                        requireNoCatchAll(server);
                        String what = "a resource that does not exist";
                        Refusal refusal = server.survey().revision().era() == Era.STATELESS
                                ? Refusal.of(what, ErrorCode.INVALID_PARAMS).requiredBy("resources.not-found-32602")
                                : Refusal.of(what, ErrorCode.INVALID_PARAMS, ErrorCode.RESOURCE_NOT_FOUND);
                        server.expect(
                                server.ask(Offers.UNKNOWN_RESOURCE),
                                read -> refusal.judge(read)
                                        .map(finding ->
                                                read.result().path("contents").equals(Json.array())
                                                                && finding.verdict() == Verdict.FAIL
                                                        ? finding.breaking(
                                                                "resources.not-found-32602",
                                                                "resources.not-found-not-empty")
                                                        : finding));
                    }),
            check("resources.validate-uri", "A uri that is no URI is refused")
                    .enforces("resources.validate-uri")
                    .needs(Need.ODD_INPUT)
                    .run(server -> {
                        requireNoCatchAll(server);
                        Refusal.of("a uri that is no URI")
                                .expectedBy("resources.validate-uri")
                                .provoke(server, Offers.read("this is not a URI"));
                    }),
            check("resources.subscribe", "A server that declares subscribe takes subscriptions")
                    .see("server/resources#subscriptions")
                    .in(Era.HANDSHAKE)
                    .run(server -> {
                        if (!server.survey()
                                .capabilities()
                                .at("/resources/subscribe")
                                .asBoolean()) {
                            throw Halt.notApplicable("The server does not declare resources.subscribe.");
                        }
                        ObjectNode params = reads(server).get(0).params();
                        for (String method : List.of("resources/subscribe", "resources/unsubscribe")) {
                            Sampling.requireMethod(
                                    server, server.ask(Question.of(method, params)), "resources.subscribe");
                        }
                    }));

    private ResourceChecks() {}

    private static Exchange attempt(Probe server, Question read) {
        Exchange request = server.ask(Input.of(read).waiting(Input.Patience.TIMEOUT_THEN_CANCEL));
        server.expect(
                request,
                sent -> sent.waited()
                        .map(timeout -> Faults.warning(
                                "The read got no reply for a whole timeout, so a client that makes it hangs. Answer with its contents or with an error. If it is only slow, raise --timeout.",
                                sent)));
        return request;
    }

    private static List<Question> reads(Probe server) {
        ListChecks.listing(server, ListKind.RESOURCES);
        List<Question> reads = server.survey().offers().reads();
        if (reads.isEmpty()) {
            throw Halt.notApplicable("The server lists no resource that the kit reads.");
        }
        return reads;
    }

    private static void requireNoCatchAll(Probe server) {
        ListChecks.listing(server, ListKind.TEMPLATES);
        if (server.survey().offers().hasCatchAll()) {
            throw Halt.notApplicable("The server has a template that any URI may match.");
        }
    }
}
