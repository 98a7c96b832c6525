package dev.mcpconformance.internal.checks.ids;

import static dev.mcpconformance.internal.checks.Check.check;
import static dev.mcpconformance.internal.checks.ids.IdKind.integers;
import static dev.mcpconformance.internal.checks.ids.IdKind.strings;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Expectation;
import dev.mcpconformance.internal.checks.InvalidInput;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Id;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ids come back verbatim. Each kind is tried on each route, and on the opening request. A wider kind comes before a narrower one. */
public final class IdChecks {
    /** Reports a changed id that is as plain as can be, whoever sent it. */
    public static final String INTEGER = "id.integer";

    public static final String STRING = "id.string";
    public static final String OUT_OF_ORDER = "id.out-of-order";

    /** Its ids are of many kinds at once, so a fault of any kind explains what befalls them. */
    public static final String RANDOM = "id.random";

    private static final String PUNCTUATION = "!#$%&'()*+,-./:;<=>?@[]^_`{|}~";
    private static final String BEYOND_JAVASCRIPT =
            "JavaScript cannot hold such a number, so a changed or ignored one is only advice. A crash warns.";
    private static final long SAFE = (1L << 53) - 1;
    private static final Id AWKWARD = Id.of(" Open-1: \"é😀\" <&> " + counting(70) + " ");

    /** A server that starts this quickly gets a start for each id that it does not take in a repeated opening. */
    private static final Duration QUICK_START = Duration.ofMillis(150);

    public static final List<Check> ALL = List.of(
            onEachRoute(
                    INTEGER,
                    "An integer id comes back as the same integer",
                    integers(any -> true, 17, 23).common()),
            onEachRoute(
                    STRING,
                    "A string id comes back as the same string",
                    strings("", "a", "request-7").common()),
            onEachRoute(
                    "id.zero",
                    "The id 0 is an id like any other",
                    integers(id -> id.signum() == 0, 0).common()),
            onEachRoute(
                    "id.negative", "A negative id keeps its sign", integers(id -> id.signum() < 0, -1, -73, -32700)),
            echo(OUT_OF_ORDER, "Ids may have gaps and descend")
                    .onEachRoute(integers(id -> id.signum() > 0 && id.bitLength() < 31, 70_000, 900, 20)::tryInOrderOn),
            onEachRoute(
                    "id.around-2-31",
                    "An id around 2^31 does not overflow",
                    integers(atLeast(31), 1L << 31, (1L << 31) - 1, -(1L << 31) - 1)),
            onEachRoute(
                    "id.around-2-32",
                    "An id around 2^32 does not overflow",
                    integers(atLeast(32), (1L << 32) + 11, (1L << 32) - 1, 1_766_620_800_123L)),
            onEachRoute(
                    "id.around-2-53",
                    "An id up to 2^53-1 keeps every digit",
                    integers(atLeast(48), SAFE, -SAFE).common()),
            echo("id.beyond-2-53", "An id just above 2^53 keeps every digit")
                    .detail(BEYOND_JAVASCRIPT)
                    .needs(Need.ODD_INPUT)
                    .onEachRoute(integers(atLeast(54), SAFE + 2, -SAFE - 2)::tryOn),
            echo("id.around-2-63", "An id around 2^63 keeps every digit")
                    .detail(BEYOND_JAVASCRIPT)
                    .needs(Need.ODD_INPUT)
                    .onEachRoute(new IdKind(
                            integers(atLeast(63)).includes(),
                            List.of(
                                    new Id.Whole(BigInteger.ONE.shiftLeft(63).add(BigInteger.TEN)),
                                    Id.of(Long.MAX_VALUE),
                                    Id.of(Long.MIN_VALUE)),
                            false)::tryOn),
            onEachRoute(
                    "id.string-of-digits",
                    "A string of digits comes back as a string",
                    strings("^\\s*-?\\d", "42", "-17", "12345678901234567890").common()),
            onEachRoute("id.leading-zeros", "A string id keeps its leading zeros", strings("^0", "007", "0")),
            onEachRoute(
                    "id.empty-string",
                    "The empty string is an id like any other",
                    strings("^\\s*$", "").common()),
            onEachRoute("id.mixed-case", "A string id keeps its letter case", strings("\\p{Lu}", "MiXeD")),
            onEachRoute(
                    "id.look-alikes",
                    "A string id that looks like another value stays a string",
                    strings(
                            "^(true|false|null)$",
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
                            "2025-01-02T03:04:05.000+00:00")),
            onEachRoute("id.outer-spaces", "A string id keeps its spaces", strings("\\s", " two  words ", " ")),
            onEachRoute(
                    "id.punctuation",
                    "A string id keeps its punctuation",
                    strings("[\\p{Punct}&&[^-]]", "a" + PUNCTUATION + "z", "%41%s+&amp;$1 x},{y")),
            onEachRoute(
                    "id.escapes",
                    "A string id keeps the characters that JSON escapes",
                    strings(
                            "[\"\\\\\\p{Cntrl}]",
                            "say \"hi\" back\\slash\\n\\",
                            "line\nfeed\r\ttab\b\f",
                            "nul\0one\1end",
                            "\"id\":9")),
            onEachRoute(
                    "id.non-ascii",
                    "A string id keeps characters beyond ASCII",
                    strings("\\P{ASCII}", "café-ß-запрос-請求", "naïve-Ω", "cafe\u0301-\u2028-\u0085-ﬁ")),
            onEachRoute(
                    "id.astral",
                    "A string id keeps characters beyond the basic plane",
                    strings("[\\x{10000}-\\x{10FFFF}]", "face-😀", "clef-𝄞")),
            echo("id.long-string", "A long string id comes back whole")
                    .detail("Refusing one of over 1,024 characters, under that id, is only advice.")
                    .onEachRoute(strings("^.{37}", counting(300), counting(5000))::tryOn),
            onEachRoute(
                    "id.uuid",
                    "A UUID id comes back as it was written",
                    strings(
                            "^\\p{XDigit}{8}-",
                            "7C9E6679-7425-40DE-944B-E07FC1F90AE7", "3f2b8c1e-9a4d-4e6f-8b17-c5d2e0a79b34")),
            ofOpening(
                    "id.opening-integer",
                    "a large integer",
                    Opening.LARGE_ID,
                    List.of(),
                    Id.of(-73),
                    Id.of(1L << 31),
                    Id.of((1L << 32) + 11)),
            ofOpening("id.opening-digits", "a string of digits", Id.of("7"), List.of(), Id.of("007")),
            ofOpening(
                    "id.opening-string",
                    "an awkward string",
                    null,
                    List.of(AWKWARD, Id.of("")),
                    Id.of("true"),
                    Id.of("null"),
                    Id.of("line\nfeed\\"),
                    Id.of(counting(300)),
                    Id.of("7C9E6679-7425-40DE-944B-E07FC1F90AE7")),
            ofOpening("id.opening-zero", "0", Id.of(0), List.of()),
            echo(RANDOM, "Random ids come back, whatever the method")
                    .detail("Drawn from the seed, so that no table of cases can pass.")
                    .onEachRoute((server, sample) ->
                            new IdKind(id -> false, RandomIds.draw(server.random(), 5), false).tryOn(server, sample)),
            check("id.null", "A request with a null id is refused")
                    .detail(
                            "MCP forbids it to clients. An error with a null id or none passes, and a reply with any other id fails.")
                    .verifies("id.unreadable-null", "id.unreadable-omitted")
                    .needs(Need.ODD_INPUT)
                    .run(server -> InvalidInput.named("a request with a null id")
                            .send(server, request -> request.putNull("id"))));

    private IdChecks() {}

    private static Check.Builder echo(String id, String title) {
        return check(id, title).verifies("id.echo", "id.echo-error");
    }

    private static Check onEachRoute(String id, String title, IdKind kind) {
        return echo(id, title).onEachRoute(kind::tryOn);
    }

    /** The integers with about so many bits, or more. */
    private static Predicate<BigInteger> atLeast(int bits) {
        return id -> id.abs().bitLength() >= bits;
    }

    /**
     * Each opening costs a start, unless the server takes it as a repeat.
     *
     * @param shared opens a connection that other checks use too
     * @param worthAStart are tried on any server, and the others where that is cheap
     */
    private static Check ofOpening(
            String checkId, String kind, @Nullable Id shared, List<Id> worthAStart, Id... others) {
        Check.Builder check = echo(checkId, "The opening request's id comes back when it is " + kind);
        Consumer<Probe> reopen = server -> reopen(server, worthAStart, List.of(others));
        return shared == null
                ? check.needs(Need.REOPENING).run(reopen)
                : check.afterOpening(
                                opening -> opening.withId(shared),
                                (server, opened) ->
                                        server.expect(opened.handshake(), Expectation.noError(IdKind::refusal)))
                        .then(Need.REOPENING, reopen);
    }

    private static void reopen(Probe server, List<Id> worthAStart, List<Id> others) {
        for (Id id : Stream.concat(worthAStart.stream(), others.stream()).toList()) {
            UnaryOperator<Opening> withId = opening -> opening.withId(id);
            if (server.repeatOpening(withId).isPresent()) {
                continue;
            }
            if (!worthAStart.contains(id)
                    && server.survey().transport() == TransportKind.STDIO
                    && server.waits().startup().compareTo(QUICK_START) > 0) {
                server.note("Further ids of this kind were left out, since each would need a start of the server.");
                return;
            }
            Exchange opening = server.open(withId).handshake();
            server.expect(opening, Expectation.noError(IdKind::refusal));
            if (!opening.isSuccess() || !opening.reply().orElseThrow().id().equals(id)) {
                return;
            }
        }
    }

    /** No part repeats, so any cut shows. */
    public static String counting(int length) {
        StringBuilder text = new StringBuilder();
        for (int number = length; text.length() < length; number++) {
            text.append('n').append(number);
        }
        return text.substring(0, length);
    }
}
