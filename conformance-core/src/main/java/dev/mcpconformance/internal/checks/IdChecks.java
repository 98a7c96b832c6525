package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Opening;
import dev.mcpconformance.internal.wire.Id;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Ids come back verbatim. Each kind is tried on results, errors and tool calls, and four kinds on the opening request. */
final class IdChecks {
    private static final String PUNCTUATION = "!#$%&'()*+,-./:;<=>?@[]^_`{|}~";
    private static final long SAFE = (1L << 53) - 1;

    private static final Id AWKWARD = Id.of(" Open-1: \"é😀\" <&> " + counting(70) + " ");

    static final List<Check> ALL = List.of(
            echo("id.integer", "An integer id comes back as the same integer")
                    .onEachPath(IdTrial.basic(integers(2, 3, 4))),
            echo("id.string", "A string id comes back as the same string")
                    .onEachPath(IdTrial.basic(strings("a", "request-7"))),
            echo("id.zero", "The id 0 is an id like any other")
                    .onEachPath(IdChecks::visitForZero, IdTrial.common(integers(0))),
            echo("id.negative", "A negative id keeps its sign").onEachPath(IdTrial.of(integers(-1, -73, -32700))),
            echo("id.out-of-order", "Ids may have gaps and descend")
                    .onEachPath(IdTrial.of(integers(900, 70_000, 800, 300, 20))),
            echo("id.around-2-31", "An id around 2^31 does not overflow")
                    .onEachPath(IdTrial.of(integers(1L << 31, (1L << 31) - 1, -(1L << 31) - 1, -(1L << 31)))),
            echo("id.around-2-32", "An id around 2^32 does not overflow")
                    .onEachPath(IdTrial.of(integers((1L << 32) + 11, (1L << 32) - 1, 1L << 32, 1_766_620_800_123L))),
            echo("id.around-2-53", "An id up to 2^53-1 keeps every digit")
                    .onEachPath(IdTrial.of(integers(SAFE, -SAFE, SAFE - 1))),
            echo("id.beyond-2-53", "An id just above 2^53 keeps every digit")
                    .detail("A warning at most, since JavaScript cannot hold such a number.")
                    .at(Check.Stage.DEMANDING)
                    .during(Visit.LAST)
                    .run(IdTrial.acrossPaths(step -> integers(SAFE + 2 + 2L * step, -SAFE - 2 - 2L * step))),
            echo("id.around-2-63", "An id around 2^63 keeps every digit")
                    .detail("A warning at most, since JavaScript cannot hold such a number.")
                    .at(Check.Stage.DEMANDING)
                    .during(Visit.LAST)
                    .run(IdTrial.acrossPaths(step -> List.of(
                            Id.of(Long.MAX_VALUE - step),
                            new Id.Whole(BigInteger.ONE.shiftLeft(63).add(BigInteger.valueOf(10L + step))),
                            Id.of(Long.MIN_VALUE + step)))),
            echo("id.string-of-digits", "A string of digits comes back as a string")
                    .onEachPath(IdTrial.common(strings("42", "-17", "12345678901234567890"))),
            echo("id.leading-zeros", "A string id keeps its leading zeros")
                    .onEachPath(IdTrial.of(strings("007", "00", "0"))),
            // A test for truth fails on both this and 0. Tool calls share a session, in which their results get the 0.
            echo("id.empty-string", "The empty string is an id like any other")
                    .onPaths(IdTrial.of(strings("")), CodePath.RESULT, CodePath.ERROR, CodePath.TOOL_ERROR),
            echo("id.mixed-case", "A string id keeps its letter case")
                    .onEachPath(IdTrial.of(strings("MiXeD", "mIxEd"))),
            echo("id.look-alikes", "A string id that looks like another value stays a string")
                    .onEachPath(IdTrial.of(strings(
                            "true",
                            "false",
                            "null",
                            "1.5",
                            "1e2",
                            "0x1F",
                            "[]",
                            "{}",
                            "NaN",
                            "undefined",
                            "__proto__",
                            "2025-01-02T03:04:05.000+00:00"))),
            echo("id.outer-spaces", "A string id keeps its spaces")
                    .onEachPath(IdTrial.of(strings(" padded ", "two  words", " "))),
            echo("id.punctuation", "A string id keeps its punctuation")
                    .onEachPath(IdTrial.of(strings("a" + PUNCTUATION + "z", "%41%s+&amp;$1", "x},{y"))),
            echo("id.escapes", "A string id keeps the characters that JSON escapes")
                    .onEachPath(IdTrial.of(strings(
                            "say \"hi\"", "back\\slash\\n\\", "line\nfeed\r\ttab\b\f", "nul\0one\1end", "\"id\":9"))),
            echo("id.non-ascii", "A string id keeps characters beyond ASCII")
                    .onEachPath(IdTrial.of(strings("café-ß", "naïve-Ω", "запрос-請求", "cafe\u0301-\u2028-\u0085-ﬁ"))),
            echo("id.astral", "A string id keeps characters beyond the basic plane")
                    .onEachPath(IdTrial.of(strings("face-😀", "clef-𝄞"))),
            echo("id.uuid", "A UUID id comes back as it was written")
                    .onEachPath(IdTrial.of(
                            strings("3f2b8c1e-9a4d-4e6f-8b17-c5d2e0a79b34", "7C9E6679-7425-40DE-944B-E07FC1F90AE7"))),
            echo("id.long-string", "A long string id comes back whole")
                    .detail("Refusing one of over 1,024 characters, under that id, only warns.")
                    .onEachPath(IdTrial.of(strings(counting(300), counting(5000)))),
            opening("id.opening-integer", "a large integer", Visit.FIRST, Opening.LARGE_ID),
            opening("id.opening-digits", "a string of digits", Visit.LAST, Id.of("7")),
            ofOpening("id.opening-string", "an awkward string")
                    .at(Check.Stage.REOPENING)
                    .run(server ->
                            server.expect(server.openAgain(opening -> opening.withId(AWKWARD)), IdVerdict::ofOpening)),
            opening("id.opening-zero", "0", Visit.SECOND, Id.of(0)),
            echo("id.random", "Random ids come back, whatever the method")
                    .detail("Drawn from the seed, so that no table of cases can pass.")
                    .onEachPath(path -> Visit.FIRST, IdTrial::random),
            check("id.null", "A request with a null id is refused")
                    .detail(
                            "MCP forbids it to clients. An error with a null id or none passes, and a reply with any other id fails.")
                    .verifies("id.unreadable-null", "id.unreadable-omitted")
                    .at(Check.Stage.INVALID)
                    .run(server -> InvalidInput.named("a request with a null id")
                            .inItsOwnStory()
                            .send(server, request -> request.putNull("id"))));

    private IdChecks() {}

    private static Check.Builder echo(String id, String title) {
        return check(id, title).verifies("id.echo", "id.echo-error");
    }

    private static Check.Builder ofOpening(String checkId, String kind) {
        return echo(checkId, "The opening request's id comes back when it is " + kind);
    }

    /** The second visit spends 0 on its opening, which is a result too, so errors get their 0 on the first. */
    private static Visit visitForZero(CodePath path) {
        return switch (path) {
            case RESULT -> Visit.SECOND;
            case ERROR -> Visit.FIRST;
            default -> Visit.of(path);
        };
    }

    private static Check opening(String checkId, String kind, Visit visit, Id id) {
        return ofOpening(checkId, kind)
                .opening(visit, opening -> opening.withId(id))
                .run(server -> server.expect(server.opened().handshake(), IdVerdict::ofOpening));
    }

    private static List<Id> integers(long... values) {
        return LongStream.of(values).mapToObj(Id::of).toList();
    }

    private static List<Id> strings(String... values) {
        return Stream.of(values).map(Id::of).toList();
    }

    /** No part repeats, so any cut shows. */
    static String counting(int length) {
        StringBuilder text = new StringBuilder();
        for (int number = length; text.length() < length; number++) {
            text.append('n').append(number);
        }
        return text.substring(0, length);
    }
}
