package dev.mcpconformance.internal.checks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Sample;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Sends ids down one code path, and judges what comes back. They go one at a time until the server has served bursts well. */
final class IdTrial implements BiConsumer<Probe, CodePath> {
    private static final int MOST_OVERDUE = 2;
    private static final Pattern MENTIONS_ID = Pattern.compile("(?i)\\bid\\b");

    private static final Pattern BEYOND_ASCII = Pattern.compile("\\P{ASCII}+");

    private enum Rank {
        /** If these fail, so do all other ids of their type, and it is one fault. */
        BASIC,
        /** Often at fault, so worth the call of a slow tool. */
        COMMON,
        RARE
    }

    private final List<Id> ids;
    private final Rank rank;

    private IdTrial(List<Id> ids, Rank rank) {
        this.ids = ids;
        this.rank = rank;
    }

    static IdTrial basic(List<Id> ids) {
        return new IdTrial(ids, Rank.BASIC);
    }

    static IdTrial common(List<Id> ids) {
        return new IdTrial(ids, Rank.COMMON);
    }

    static IdTrial of(List<Id> ids) {
        return new IdTrial(ids, Rank.RARE);
    }

    /** Tries all paths on one connection, with other ids for each, so that a server's silence costs one wait and not four. */
    static Consumer<Probe> acrossPaths(IntFunction<List<Id>> idsOfStep) {
        return server -> {
            List<Halt> halts = new ArrayList<>();
            CodePath[] paths = CodePath.values();
            for (int step = 0; step < paths.length && (step == 0 || server.isServing()); step++) {
                try {
                    of(idsOfStep.apply(step)).accept(server, paths[step]);
                } catch (Halt halt) {
                    halts.add(halt);
                }
            }
            if (halts.size() == paths.length) {
                throw halts.get(0);
            }
        };
    }

    /** Covers every question of the path, where the other trials use only the cheapest. */
    static void random(Probe server, CodePath path) {
        of(RandomIds.draw(server.random(), 10)).accept(server, path);
        List<Sample> others = switch (path) {
            case RESULT -> server.survey().samples();
            case TOOL_RESULT -> server.survey().tools().succeededSoFar();
            default -> List.of();
        };
        Set<String> tried = new HashSet<>();
        for (Sample sample : others) {
            if (sample.isCheap() && tried.add(sample.question().label())) {
                of(RandomIds.drawPlain(server.random())).send(server, sample, index -> true);
            }
        }
    }

    @Override
    public void accept(Probe server, CodePath path) {
        Sample sample = server.survey().on(path);
        if (sample.isCheap()) {
            send(server, sample, index -> true);
        } else if (path != CodePath.TOOL_RESULT) {
            send(server, sample, index -> index == 0 || (index % 2 == 1) == (path == CodePath.ERROR));
        } else if (rank != Rank.RARE) {
            send(server, sample, index -> index == 0);
        } else {
            throw Halt.skip("The only tool that succeeds is slow, or has a large result.");
        }
    }

    private void send(Probe server, Sample sample, Predicate<Integer> chosen) {
        boolean together = ids.size() > 1
                && sample.isCheap()
                && server.copesWithCompany()
                && ids.stream().noneMatch(Id::isBeyondJavaScript);
        List<Exchange> sent = new ArrayList<>();
        for (int index = 0; index < ids.size(); index++) {
            Id id = server.session().hasSpent(ids.get(index)) ? neighbour(ids.get(index)) : ids.get(index);
            server.require(blame(id));
            if (!chosen.test(index) || server.session().hasSpent(id)) {
                continue;
            }
            Frame frame = server.request(sample.question(), id);
            // Clients differ in whether they escape what is beyond ASCII, and a parser can get either form wrong.
            Exchange request = server.send(index % 2 == 0 ? frame : escaped(frame));
            sent.add(request);
            server.expect(
                    request,
                    exchange -> judge(exchange)
                            .map(finding ->
                                    mayBeChance(exchange, sent) ? finding.asSymptomOf(Faults.LOST_IN_COMPANY) : finding)
                            .map(finding -> widened(finding, exchange)));
            if (!together) {
                await(server, sample, List.of(request));
                judgeRefusal(server, sample, request);
                if (!server.isServing()
                        || sent.stream()
                                        .filter(earlier -> !earlier.isAnswered())
                                        .count()
                                >= MOST_OVERDUE) {
                    return;
                }
            }
        }
        if (sent.isEmpty()) {
            throw Halt.skip("The session had already used these ids.");
        }
        if (together) {
            await(server, sample, sent);
            if (sent.stream().anyMatch(request -> looksRefused(request, sample))) {
                // The server may only have been busy. From here on, ids go one at a time.
                server.noteBurst(sent.size(), false);
                send(server, sample, chosen);
            }
        }
    }

    /** If the server also loses replies in bursts, one lost reply says nothing about its id, unless that is a usual suspect. */
    private boolean mayBeChance(Exchange request, List<Exchange> sent) {
        return rank == Rank.RARE
                && !request.id().equals(Id.of(""))
                && (request.fate() instanceof Fate.Ignored || request.fate() instanceof Fate.Hung)
                && sent.stream().allMatch(other -> other.equals(request) || other.isAnswered());
    }

    private static void await(Probe server, Sample sample, List<Exchange> requests) {
        Exchange first = requests.get(0);
        server.await(requests, first.isOdd() ? Duration.ZERO : sample.patience(), blame(first.id()));
    }

    private void judgeRefusal(Probe server, Sample sample, Exchange request) {
        if (looksRefused(request, sample)
                && server.isServing()
                && server.ask(sample.question())
                        .reply()
                        .filter(reply -> isAsUsual(reply, sample))
                        .isPresent()) {
            server.report(widened(refusal(request), request));
        }
    }

    /** Another id of the same kind. There is none for 0 and the empty string. */
    private static Id neighbour(Id id) {
        if (id instanceof Id.Whole whole) {
            BigInteger step = BigInteger.valueOf(7L * whole.value().signum());
            Id larger = new Id.Whole(whole.value().add(step));
            return larger.isBeyondJavaScript() == id.isBeyondJavaScript()
                    ? larger
                    : new Id.Whole(whole.value().subtract(step));
        }
        String text = id.json().asText();
        return text.isEmpty() ? id : Id.of(text + Character.toString(text.codePointBefore(text.length())));
    }

    private static String blame(Id id) {
        return id.isBeyondJavaScript() ? "very large ids" : id.type() + " ids";
    }

    private static Frame escaped(Frame frame) {
        return Frame.of(BEYOND_ASCII
                .matcher(new String(frame.bytes(), UTF_8))
                .replaceAll(found -> found.group()
                        .chars()
                        .mapToObj(unit -> "\\\\u" + HexFormat.of().toHexDigits((char) unit))
                        .collect(Collectors.joining())));
    }

    private Finding widened(Finding finding, Exchange request) {
        return rank == Rank.BASIC && finding.story().startsWith("id/")
                ? finding.telling("id/" + request.id().type())
                : finding;
    }

    /** Only an error that is about the request itself counts, since a busy server may refuse any request. */
    private static boolean looksRefused(Exchange request, Sample sample) {
        return request.reply()
                .filter(reply -> reply.id().equals(request.id()) && reply.isError() && !isAsUsual(reply, sample))
                .filter(reply -> reply.hasErrorCode(ErrorCode.INVALID_REQUEST)
                        || reply.hasErrorCode(ErrorCode.PARSE_ERROR)
                        || reply.hasErrorCode(ErrorCode.INVALID_PARAMS)
                        || MENTIONS_ID
                                .matcher(reply.error().path("message").asText())
                                .find())
                .isPresent();
    }

    private static boolean isAsUsual(Message reply, Sample sample) {
        return reply.isError() == sample.isError()
                && (!reply.isError()
                        || reply.error().path("code").equals(sample.answer().path("code")));
    }

    private static Finding refusal(Exchange request) {
        return Finding.of(
                        request.isOdd() ? Verdict.WARN : Verdict.FAIL,
                        "The server refused this request, and serves the same one with another id. Any string or integer is a valid id, in any order.",
                        Exhibits.of(request))
                .telling(Faults.idStory(request, "refused"));
    }

    static Optional<Finding> judgeOpening(Exchange opening) {
        return judge(opening).or(() -> opening.reply().filter(Message::isError).map(reply -> refusal(opening)));
    }

    private static Optional<Finding> judge(Exchange request) {
        if (request.reply()
                .filter(reply -> !reply.frame().isJson() && !reply.id().equals(request.id()))
                .isPresent()) {
            return Optional.of(Finding.fail(
                            "The reply to this id is not valid JSON. Let the JSON library write the id, so that it is escaped.",
                            Exhibits.of(request))
                    .telling(Faults.idStory(request, "unescaped")));
        }
        return Faults.changedId(request).or(() -> Faults.silence(request).map(finding -> silence(finding, request)));
    }

    private static Finding silence(Finding general, Exchange request) {
        if (request.isAnswered() || HttpFaults.isExcused(request)) {
            return general;
        }
        String outcome = request.fate() instanceof Fate.Died died
                ? "The server " + died.ending().how() + " on"
                : "No reply came to";
        return general.withCause(outcome + " a request whose id is "
                        + request.id().describe() + ", though the same request works with another id."
                        + " Any string or integer is a valid id: test that it is present, and keep it as a JSON value.")
                .telling(Faults.idStory(request, "unanswered"))
                .breaking("id.echo", "response.one-per-request");
    }
}
