package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.Opening;
import dev.mcpconformance.internal.probe.OtherClients;
import dev.mcpconformance.internal.probe.Prelude;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.probe.Sample;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What real clients send. Refusing valid input fails; breaking a mere habit warns, and names the client. */
final class HabitChecks {
    private static final String CAPABILITIES = """
            {"roots":{"listChanged":true},"sampling":{"context":{},"tools":{}},"elicitation":{"form":{},"url":{}},
             "tasks":{"list":{},"cancel":{},"requests":{"sampling":{"createMessage":{}},"elicitation":{"create":{}}}},
             "extensions":{"io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"]},"dev.mcpconformance/extension":{}},
             "experimental":{"conformance":{"enabled":true}},"conformanceLaterCapability":{"level":2}}""";
    private static final String CLIENT_DETAILS = """
            {"title":"MCP conformance ✓","description":"Tests MCP servers.","websiteUrl":"https://example.invalid/",
             "icons":[{"src":"https://example.invalid/icon.png","sizes":["48x48"],"theme":"dark"}],"conformanceLaterMember":1}""";
    private static final String META = """
            {"dev.mcpconformance/note":{"id":"decoy","method":"decoy"},"traceparent":"00-1f2e3d4c5b6a79880123456789abcdef-0123456789abcdef-01"}""";

    static final List<Check> ALL = List.of(
            check("lifecycle.rich-client", "A client that declares everything, and more, can connect")
                    .detail(
                            "Declares each capability, as VS Code does, and adds members that a later revision might, as Copilot Studio does.")
                    .verifies("message.base-protocol")
                    .opening(
                            Visit.SECOND,
                            opening -> opening.withCapabilities(Json.object(CAPABILITIES))
                                    .adding(additions(opening.revision())))
                    .run(
                            server -> requireAccepted(
                                    server,
                                    Verdict.FAIL,
                                    "with more capabilities and members than it knows, as VS Code and Copilot Studio send. Ignore what the server has no use for.")),
            check("lifecycle.bare-client", "A client that declares no capability can connect")
                    .detail("A server may insist on a capability, so a refusal only warns.")
                    .see("basic/lifecycle#capability-negotiation")
                    .in(Era.HANDSHAKE)
                    .opening(Visit.LAST, opening -> opening.withCapabilities(Json.object()))
                    .run(
                            server -> requireAccepted(
                                    server,
                                    Verdict.WARN,
                                    "with no capabilities, as many clients are. It is within its rights, and those clients cannot connect.")),
            check("lifecycle.early-request", "A request just before notifications/initialized does no harm")
                    .detail("VS Code sets the log level at that point. The request may be served, refused or held.")
                    .see("basic/lifecycle#initialization")
                    .in(Era.HANDSHAKE)
                    .opening(Visit.LAST, Opening::eagerly)
                    .run(HabitChecks::earlyRequest),
            check("ping.reply", "ping is answered with a result")
                    .enforces("ping.reply")
                    .run(server -> {
                        Exchange ping = server.ask(Question.of("ping"));
                        if (ping.reply().filter(Message::isError).isPresent()) {
                            server.fail(
                                    "The server refused ping, so clients such as Gemini CLI show it as disconnected. Answer with {}.",
                                    ping);
                        }
                    }),
            check("meta.accepted", "Any request may carry _meta")
                    .verifies("message.base-protocol", "response.one-per-request")
                    .run(server -> Addition.samples(server)
                            .forEach(sample -> new Addition(
                                            "more in its _meta",
                                            "Codex sends _meta with tools/list. Ignore the keys that the server has no use for.")
                                    .send(
                                            server,
                                            sample,
                                            request -> request.withObject("/params/_meta")
                                                    .put(
                                                            "progressToken",
                                                            "meta"
                                                                    + request.path("id")
                                                                            .asText())
                                                    .setAll(Json.object(META))))),
            check("message.empty-params", "A request may have empty params")
                    .verifies("message.base-protocol", "response.one-per-request")
                    .in(Era.HANDSHAKE)
                    .run(server -> Addition.samples(server).stream()
                            .filter(sample -> !sample.question().isToolCall())
                            .forEach(sample -> new Addition(
                                            "\"params\":{}", "Clients differ in whether they leave it out.")
                                    .send(server, sample, request -> request.putObject("params")))),
            check("message.any-spelling", "A request may be spelled in any way that JSON allows")
                    .detail(
                            "Its members come in reverse order, with spaces, escaped slashes, and a nested id before the real one.")
                    .verifies("message.base-protocol", "response.one-per-request")
                    .run(server -> Addition.samples(server).stream()
                            .limit(2)
                            .forEach(sample -> new Addition(
                                            "its members reordered, spaced and escaped",
                                            "Read requests with a JSON parser.")
                                    .sendAs(server, sample, HabitChecks::respelled))),
            check("stdio.drain-on-eof", "A call that is under way when the input ends is still answered")
                    .detail("A script that pipes requests into a server closes its input at once.")
                    .see("basic/transports/stdio#shutdown")
                    .over(TransportKind.STDIO)
                    .at(Check.Stage.CLOSING)
                    .during(Visit.FIRST)
                    .run(server -> {
                        Sample quick = server.survey().tools().succeeded().stream()
                                .filter(Sample::isCheap)
                                .findFirst()
                                .orElseThrow(() -> server.survey().tools().lacking("No quick tool succeeded."));
                        server.require("tools/call");
                        server.askAndEndInput(quick.question())
                                .ifPresent(call -> server.warn(
                                        "The input was closed just after this call, and the server exited without answering it. Finish the calls that are under way, and then exit.",
                                        call));
                    }),
            check("stdio.byte-order-mark", "A byte-order mark before the first message is tolerated")
                    .see("basic/transports/stdio")
                    .over(TransportKind.STDIO)
                    .in(Era.HANDSHAKE)
                    .at(Check.Stage.CLOSING)
                    .savesAStartBy(Prelude.BYTE_ORDER_MARK)
                    .run(server -> {
                        Exchange marked = server.openWithByteOrderMark();
                        server.afterwards(() -> {
                            if (!OtherClients.wasRead(marked)) {
                                server.warn(
                                        "The server did not read a first message that follows a byte-order mark, which Codex on Windows has been seen to send. Skip the mark.",
                                        marked);
                            }
                        });
                    }),
            check("version.older-client", "A client of 2025-03-26 is not answered with a newer revision")
                    .detail("No server has to speak an older revision, so this only warns.")
                    .see("basic/lifecycle#version-negotiation")
                    .in(revision -> revision.era() == Era.HANDSHAKE && OtherClients.OLDER.isBefore(revision))
                    .at(Check.Stage.CLOSING)
                    .run(server -> {
                        Exchange opening = server.openAsOlderClient()
                                .filter(Exchange::isSuccess)
                                .orElseThrow(() -> Halt.notApplicable(
                                        "The server gave no result to an offer of " + OtherClients.OLDER + "."));
                        Revision.of(opening.result().path("protocolVersion").asText())
                                .filter(OtherClients.OLDER::isBefore)
                                .ifPresent(newer -> server.warn(
                                        "The server answered an offer of " + OtherClients.OLDER + " with " + newer
                                                + ", on which JetBrains Junie disconnects. Repeat each offer that the server can serve.",
                                        opening));
                    }));

    private HabitChecks() {}

    private static ObjectNode additions(Revision revision) {
        ObjectNode params = Json.object().put("conformanceLaterMember", "value");
        ObjectNode meta = params.putObject("_meta").setAll(Json.object(META));
        if (revision.era() == Era.HANDSHAKE) {
            params.set("clientInfo", Json.object(CLIENT_DETAILS));
        } else {
            meta.set(MetaKey.CLIENT_INFO, Json.object(CLIENT_DETAILS));
        }
        return params;
    }

    private static void requireAccepted(Probe server, Verdict otherwise, String how) {
        Exchange opening = server.opened().handshake();
        server.expect(opening, Faults::silence);
        if (opening.reply().filter(Message::isError).isPresent()) {
            server.report(Finding.of(otherwise, "The server refused a client " + how, Exhibits.of(opening))
                    .telling("opening/capabilities"));
        }
    }

    private static void earlyRequest(Probe server) {
        Exchange early = server.opened()
                .earlyRequest()
                .orElseThrow(() -> Halt.sameFault("The server did not accept the opening."));
        Exchange fence = server.fence("an early request", true);
        fence.claim();
        server.expect(
                fence,
                sent -> Faults.stoppedAfter(
                                early, fence, "a request before notifications/initialized, as VS Code sends")
                        .map(Finding::asWarning)
                        .or(() -> early.isAnswered()
                                ? Optional.empty()
                                : Optional.of(Finding.warn(
                                        "The server ignored a request before notifications/initialized, and VS Code waits for that answer. Serve it or refuse it.",
                                        Exhibits.of(early)))));
    }

    private static Frame respelled(ObjectNode request) {
        request.withObject("/params/_meta").setAll(Json.object(META));
        List<String> members = new ArrayList<>();
        request.properties()
                .forEach(member -> members.add(0, Json.quote(member.getKey()) + " : " + Json.write(member.getValue())));
        return Frame.of("{ " + String.join(" ,\t", members).replace("/", "\\/") + " }");
    }
}
