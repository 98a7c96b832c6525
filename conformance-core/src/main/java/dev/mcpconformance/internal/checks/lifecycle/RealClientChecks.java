package dev.mcpconformance.internal.checks.lifecycle;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Expectation;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.checks.ValidChange;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Journal;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.AnswerPolicy;
import dev.mcpconformance.internal.inputs.Case;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What real clients send. Refusing valid input fails; breaking a mere habit warns, and names the client. */
public final class RealClientChecks {
    private static final Revision OLDER = Revision.V2025_03_26;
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

    public static final List<Check> ALL = List.of(
            check("lifecycle.rich-client", "A client that declares everything, and more, can connect")
                    .detail(
                            "Declares each capability, as VS Code does, and adds members that a later revision might, as Copilot Studio does.")
                    .verifies("message.base-protocol")
                    .afterOpening(
                            opening -> opening.withCapabilities(Json.object(CAPABILITIES))
                                    .adding(additions(opening.revision())),
                            (server, opened) -> expectAccepted(
                                    server,
                                    opened,
                                    Verdict.FAIL,
                                    "with more capabilities and members than it knows, as VS Code and Copilot Studio send. Ignore what the server has no use for.")),
            check("lifecycle.bare-client", "A client that declares no capability can connect")
                    .detail(
                            "A server may insist on a capability, so a refusal only warns. The kit then lists and calls, to see that it is asked for nothing.")
                    .see("basic/lifecycle#capability-negotiation")
                    .in(Era.HANDSHAKE)
                    .afterOpening(RealClientChecks::bare, RealClientChecks::bareClient),
            check("lifecycle.early-request", "A request just before notifications/initialized does no harm")
                    .detail("VS Code sets the log level at that point. The request may be served, refused or held.")
                    .see("basic/lifecycle#initialization")
                    .in(Era.HANDSHAKE)
                    .afterOpening(opening -> opening.with(Opening.Habit.EARLY_REQUEST), (server, opened) -> {
                        if (opened.sent(Journal.Role.EARLY_REQUEST).isEmpty()) {
                            throw Halt.sameFault("The server did not accept the opening.");
                        }
                        server.ask(server.survey().usual().question());
                    }),
            check("ping.reply", "ping is answered with a result")
                    .enforces("ping.reply")
                    .run(server -> server.expect(
                            server.ask(Question.of("ping")),
                            Expectation.noError(ping -> Faults.failure(
                                    "The server refused ping, so clients such as Gemini CLI show it as disconnected. Answer with {}.",
                                    ping)))),
            check("meta.accepted", "Any request may carry _meta")
                    .verifies("message.base-protocol", "response.one-per-request")
                    .run(server -> new ValidChange(
                                    "more in its _meta",
                                    "Codex sends _meta with tools/list. Ignore the keys that the server has no use for.")
                            .tryOnEach(
                                    server,
                                    any -> true,
                                    request -> request.withObject("/params/_meta")
                                            .put(
                                                    "progressToken",
                                                    "meta" + request.path("id").asText())
                                            .setAll(Json.object(META)))),
            check("message.empty-params", "A request may have empty params")
                    .verifies("message.base-protocol", "response.one-per-request")
                    .in(Era.HANDSHAKE)
                    .run(server -> new ValidChange("\"params\":{}", "Clients differ in whether they leave it out.")
                            .tryOnEach(
                                    server,
                                    question -> !question.isToolCall(),
                                    request -> request.putObject("params"))),
            check("message.any-spelling", "A request may be spelled in any way that JSON allows")
                    .detail(
                            "Its members come in reverse order, with spaces, escaped slashes, and a nested id before the real one.")
                    .verifies("message.base-protocol", "response.one-per-request")
                    .run(server -> ValidChange.served(server).stream()
                            .limit(2)
                            .forEach(question -> new ValidChange(
                                            "its members reordered, spaced and escaped",
                                            "Read requests with a JSON parser.")
                                    .tryOn(server, Input.of(question).spelled(RealClientChecks::respelled)))),
            check("stdio.drain-on-eof", "A call that is under way when the input ends is still answered")
                    .detail("A script that pipes requests into a server closes its input at once.")
                    .see("basic/transports/stdio#shutdown")
                    .over(TransportKind.STDIO)
                    .needs(Need.LAST_TURN)
                    .run(RealClientChecks::drain),
            check("stdio.byte-order-mark", "A byte-order mark before the first message is tolerated")
                    .see("basic/transports/stdio")
                    .over(TransportKind.STDIO)
                    .in(Era.HANDSHAKE)
                    .afterOpening(
                            opening ->
                                    opening.with(Opening.Habit.BYTE_ORDER_MARK).with(Opening.Habit.DISCOVER_FIRST),
                            RealClientChecks::byteOrderMark),
            check("version.older-client", "A client of 2025-03-26 is not answered with a newer revision")
                    .detail("No server has to speak an older revision, so this only warns.")
                    .see("basic/lifecycle#version-negotiation")
                    .in(revision -> revision.era() == Era.HANDSHAKE && OLDER.isBefore(revision))
                    .needs(Need.REOPENING)
                    .run(RealClientChecks::olderClient));

    private RealClientChecks() {}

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

    private static void expectAccepted(Probe server, Session opened, Verdict otherwise, String how) {
        server.expect(
                opened.handshake(),
                Expectation.noError(
                        opening -> Finding.of(otherwise, "The server refused a client " + how, Exhibits.of(opening))
                                .asInferred()));
    }

    /** Another check's odd offer would end in the newest revision, so only that one shares such an opening. */
    private static Opening bare(Opening opening) {
        Opening bare = opening.withCapabilities(Json.object());
        return opening.revision() == Era.HANDSHAKE.newest()
                ? bare
                : bare.offering(opening.revision().date());
    }

    private static void bareClient(Probe server, Session opened) {
        expectAccepted(
                server,
                opened,
                Verdict.WARN,
                "with no capabilities, as many clients are. It is within its rights, and those clients cannot connect.");
        if (opened.isUsable()) {
            // As with a generated call, a refusal is an answer like any other, and no sign of a rate limit.
            server.survey()
                    .served()
                    .forEach(question -> server.ask(
                            question.isToolCall()
                                    ? Input.of(Case.unchanged(question)).answering(AnswerPolicy.DECLINING)
                                    : Input.of(question)));
        }
    }

    private static void drain(Probe server) {
        Sample quick = server.survey().tools().succeeded().stream()
                .filter(Sample::isCheap)
                .findFirst()
                .orElseThrow(() -> server.survey().tools().lacking("No quick tool succeeded."));
        Session session = server.session();
        session.settle();
        Exchange call = server.send(List.of(Input.of(quick.question())))
                .keySet()
                .iterator()
                .next();
        if (session.endInput(() -> session.isOver(call), server.waits().brief()) && !session.isOver(call)) {
            server.report(Faults.warning(
                            "The input was closed just after this call, and the server exited without answering it. Finish the calls that are under way, and then exit.",
                            call)
                    .asAdvice());
        }
    }

    /** The same request without the mark shows whether silence means anything. If it does not, initialize gets the mark. */
    private static void byteOrderMark(Probe server, Session opened) {
        boolean isTelling = Stream.of(Journal.Role.MARKED, Journal.Role.DISCOVER)
                .flatMap(role -> opened.sent(role).stream())
                .anyMatch(RealClientChecks::wasRead);
        Session session = isTelling ? opened : server.open(opening -> opening.with(Opening.Habit.BYTE_ORDER_MARK));
        if (session.handshake()
                .reply()
                .filter(reply -> !reply.id().equals(session.handshake().id()))
                .isPresent()) {
            throw Halt.sameFault("The replies do not carry their ids. Fix that, and this check will be judged.");
        }
        server.expect(
                session.sent(Journal.Role.MARKED).orElseThrow(),
                marked -> wasRead(marked)
                        ? Optional.empty()
                        : Optional.of(Faults.warning(
                                        "The server did not read a first message that follows a byte-order mark, which Codex on Windows has been seen to send. Skip the mark.",
                                        marked)
                                .asAdvice()));
    }

    private static boolean wasRead(Exchange request) {
        return request.reply()
                .filter(reply -> !reply.isError()
                        || (reply.id().equals(request.id()) && !reply.hasErrorCode(ErrorCode.PARSE_ERROR)))
                .isPresent();
    }

    private static void olderClient(Probe server) {
        UnaryOperator<Opening> older = opening -> opening.in(OLDER);
        Exchange opening =
                server.repeatOpening(older).orElseGet(() -> server.open(older).handshake());
        if (!opening.isSuccess()) {
            throw Halt.notApplicable("The server gave no result to an offer of " + OLDER + ".");
        }
        server.expect(
                opening,
                request -> Revision.of(request.result().path("protocolVersion").asText())
                        .filter(agreed -> OLDER.isBefore(agreed)
                                && request.params()
                                        .path("protocolVersion")
                                        .asText()
                                        .equals(OLDER.date()))
                        .map(newer -> Faults.warning(
                                "The server answered an offer of " + OLDER + " with " + newer
                                        + ", on which JetBrains Junie disconnects. Repeat each offer that the server can serve.",
                                request)));
    }

    private static Frame respelled(ObjectNode request) {
        request.withObject("/params/_meta").setAll(Json.object(META));
        List<String> members = new ArrayList<>();
        request.properties()
                .forEach(member -> members.add(0, Json.quote(member.getKey()) + " : " + Json.write(member.getValue())));
        return Frame.of("{ " + String.join(" ,\t", members).replace("/", "\\/") + " }");
    }
}
