package dev.mcpconformance.internal.checks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Sample;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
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
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sends ids down one code path, and judges what comes back. They go one at a time until the server has served bursts well. */
final class IdTrial implements BiConsumer<Probe, CodePath> {
    private static final int MOST_OVERDUE = 2;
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
            halts.forEach(server::leaveOut);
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
            throw Halt.notApplicable("The only tool that succeeds is slow, or has a large result.");
        }
    }

    private void send(Probe server, Sample sample, Predicate<Integer> chosen) {
        boolean together = ids.size() > 1
                && rank != Rank.BASIC
                && sample.isCheap()
                && server.copesWithCompany()
                && ids.stream().noneMatch(Id::isBeyondJavaScript);
        if (together) {
            sendTogether(server, sample, chosen);
        } else {
            sendOneByOne(server, sample, chosen, new ArrayList<>());
        }
    }

    private void sendOneByOne(Probe server, Sample sample, Predicate<Integer> chosen, List<Exchange> sent) {
        for (int index = 0; index < ids.size(); index++) {
            Supplier<Frame> frame =
                    chosen.test(index) ? unlessSpent(server, sample, index).orElse(null) : null;
            if (frame == null) {
                continue;
            }
            Exchange request = server.sendAlone(
                    frame,
                    attempt -> {
                        sent.add(attempt);
                        server.await(List.of(attempt), patience(server, sample, attempt), blame(attempt.id()));
                    },
                    attempt -> judge(attempt, mayBeChance(attempt, sent)));
            judgeRefusal(server, sample, request);
            if (!server.isServing()) {
                return;
            }
            if (unanswered(sent).size() >= MOST_OVERDUE) {
                if (rank == Rank.BASIC) {
                    server.stopSendingIfIgnored(sent, blame(request.id()));
                }
                return;
            }
        }
        requireAny(sent);
    }

    /** Many servers ignore an odd id, so its fence follows at once, unless a race between the two could lose the reply. */
    private static Duration patience(Probe server, Sample sample, Exchange request) {
        return request.isOdd() && server.copesWithCompany() ? Duration.ZERO : sample.patience();
    }

    /** A refusal or a loss may be due to the company, so the ids then go again, and all later ones go one at a time. */
    private void sendTogether(Probe server, Sample sample, Predicate<Integer> chosen) {
        List<Exchange> sent = IntStream.range(0, ids.size())
                .filter(chosen::test)
                .mapToObj(index -> unlessSpent(server, sample, index))
                .flatMap(Optional::stream)
                .map(frame -> server.send(frame.get()))
                .toList();
        requireAny(sent);
        sent.forEach(request ->
                server.expect(request, exchange -> exchange.isAnswered() ? judge(exchange, false) : Optional.empty()));
        server.await(sent, sample.patience(), "several ids at once");
        if (unanswered(sent).isEmpty() && sent.stream().noneMatch(request -> IdVerdict.looksRefused(request, sample))) {
            return;
        }
        server.noteBurst(sent.size(), false);
        List<Exchange> alone = new ArrayList<>();
        try {
            sendOneByOne(server, sample, chosen, alone);
        } finally {
            server.afterwards(() -> judgeLosses(sent, alone).ifPresent(server::report));
        }
    }

    /** What was lost in company counts only if nothing is lost alone, which would name the id more surely. */
    private Optional<Finding> judgeLosses(List<Exchange> together, List<Exchange> alone) {
        if (!unanswered(alone).isEmpty()) {
            return Optional.empty();
        }
        Set<Id> served = alone.stream().map(Exchange::id).collect(Collectors.toSet());
        return unanswered(together).stream()
                .flatMap(lost -> (served.contains(lost.id())
                                ? IdVerdict.lostInCompany(lost, together.size())
                                : judge(lost, true))
                        .stream())
                .findFirst();
    }

    /** Writes the request for whichever session is open then. Empty if this one has used the id and its neighbour. */
    private Optional<Supplier<Frame>> unlessSpent(Probe server, Sample sample, int index) {
        Id id = server.session().hasSpent(ids.get(index)) ? neighbour(ids.get(index)) : ids.get(index);
        server.require(blame(id));
        if (server.session().hasSpent(id)) {
            return Optional.empty();
        }
        Supplier<Frame> plain = () -> server.request(sample.question(), id);
        // Clients differ in whether they escape what is beyond ASCII, and a parser can get either form wrong.
        return Optional.of(index % 2 == 0 ? plain : () -> escaped(plain.get()));
    }

    private static void requireAny(List<Exchange> sent) {
        if (sent.isEmpty()) {
            throw Halt.notApplicable("The session had already used these ids.");
        }
    }

    private static List<Exchange> unanswered(List<Exchange> requests) {
        return requests.stream().filter(request -> !request.isAnswered()).toList();
    }

    /** If the server also loses replies in bursts, one lost reply says nothing about its id, unless that is a usual suspect. */
    private boolean mayBeChance(Exchange request, List<Exchange> sent) {
        return rank == Rank.RARE
                && !request.isOdd()
                && !request.id().equals(Id.of(""))
                && unanswered(sent).equals(List.of(request));
    }

    private Optional<Finding> judge(Exchange request, boolean mayBeChance) {
        return IdVerdict.of(request)
                .map(finding -> mayBeChance ? finding.asSymptomOf(Faults.LOST_IN_COMPANY) : finding)
                .map(finding -> widened(finding, request));
    }

    private void judgeRefusal(Probe server, Sample sample, Exchange request) {
        if (IdVerdict.looksRefused(request, sample)
                && server.isServing()
                && server.ask(sample.question())
                        .reply()
                        .filter(reply -> IdVerdict.isAsUsual(reply, sample))
                        .isPresent()) {
            server.report(widened(IdVerdict.refusal(request), request));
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
}
