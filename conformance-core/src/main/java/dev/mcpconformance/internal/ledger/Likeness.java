package dev.mcpconformance.internal.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.JsonReader;
import dev.mcpconformance.internal.wire.LimitExceeded;
import java.math.BigInteger;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises a received id as a damaged form of one that was sent. It keeps its forms, since a burst compares hundreds with hundreds. */
final class Likeness {
    private static final Pattern LEADING_DIGITS = Pattern.compile("\\s*([+-]?\\d{1,40}).*", Pattern.DOTALL);
    private static final List<Integer> INTEGER_WIDTHS = List.of(16, 32, 64);

    private static final Pattern SPACES = Pattern.compile("\\s+");
    private static final Pattern NOT_ALPHANUMERIC = Pattern.compile("\\P{Alnum}+");
    private static final Pattern NOT_PRINTABLE = Pattern.compile("[^ ->@-~]+");

    /** What is left of a string id after each kind of damage. */
    private record Forms(
            String text,
            String folded,
            String printable,
            String letters,
            boolean isAscii,
            Optional<Double> number,
            Optional<Double> leadingNumber,
            Optional<JsonNode> parsed,
            Optional<String> unescaped) {
        static Forms of(String text) {
            Matcher digits = LEADING_DIGITS.matcher(text);
            return new Forms(
                    text,
                    SPACES.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC))
                            .replaceAll("")
                            .toLowerCase(Locale.ROOT),
                    NOT_PRINTABLE.matcher(text).replaceAll(""),
                    NOT_ALPHANUMERIC.matcher(text).replaceAll(""),
                    text.chars().allMatch(unit -> unit < 0x80),
                    numberIn(text),
                    digits.matches() ? numberIn(digits.group(1)) : Optional.empty(),
                    read(text),
                    read('"' + text + '"').map(JsonNode::asText));
        }

        private static Optional<JsonNode> read(String text) {
            try {
                return JsonReader.DEFAULT.tryRead(text);
            } catch (LimitExceeded tooDeep) {
                return Optional.empty();
            }
        }
    }

    private final Id id;
    private @Nullable Forms forms;

    Likeness(Id id) {
        this.id = id;
    }

    static Optional<IdChange> between(Id sent, Id received) {
        return new Likeness(sent).changeTo(new Likeness(received));
    }

    Optional<IdChange> changeTo(Likeness received) {
        if (received.id.isNullOrAbsent()) {
            return Optional.empty();
        }
        if (id instanceof Id.Whole whole) {
            return Optional.ofNullable(ofInteger(whole.value(), received));
        }
        return id instanceof Id.Text ? Optional.ofNullable(ofString(forms(), received)) : Optional.empty();
    }

    private Forms forms() {
        if (forms == null) {
            forms = Forms.of(id.json().asText());
        }
        return forms;
    }

    private static @Nullable IdChange ofInteger(BigInteger sent, Likeness other) {
        Id received = other.id;
        if (received instanceof Id.Text) {
            return other.forms().number().filter(value -> isNear(sent, value)).isPresent()
                    ? IdChange.STRINGIFIED
                    : null;
        }
        if (!(received instanceof Id.Whole whole)) {
            return received.json().isNumber() && isNear(sent, received.json().doubleValue()) ? IdChange.FLOATED : null;
        }
        BigInteger value = whole.value();
        if (sent.bitLength() > 53 && sent.doubleValue() == value.doubleValue() && !isOverflow(sent, value)) {
            return IdChange.ROUNDED;
        }
        if (isOverflow(sent, value) || sent.negate().equals(value)) {
            return IdChange.WRAPPED;
        }
        boolean endsInZero = sent.bitLength() > 24 && value.mod(BigInteger.TEN).signum() == 0;
        if (!endsInZero && sent.subtract(value).abs().equals(BigInteger.ONE)) {
            return IdChange.SHIFTED;
        }
        return sent.bitLength() > 24 && isNear(sent, value.doubleValue()) ? IdChange.ROUNDED : null;
    }

    private static boolean isOverflow(BigInteger sent, BigInteger received) {
        if (sent.signum() >= 0 && sent.bitLength() < Short.SIZE) {
            return false;
        }
        for (int width : INTEGER_WIDTHS) {
            BigInteger limit = BigInteger.ONE.shiftLeft(width - 1);
            boolean wraps =
                    received.bitLength() <= width && sent.subtract(received).getLowestSetBit() >= width;
            boolean saturates =
                    received.equals(sent.min(limit.subtract(BigInteger.ONE)).max(limit.negate()));
            if (wraps || saturates) {
                return true;
            }
        }
        return false;
    }

    /** Within what a float or a six-digit format loses. */
    private static boolean isNear(BigInteger sent, double received) {
        return Math.abs(sent.doubleValue() - received) <= Math.abs(received) * 1e-5;
    }

    private static @Nullable IdChange ofString(Forms sent, Likeness received) {
        if (!(received.id instanceof Id.Text)) {
            return readsAs(sent, received.id.json()) ? IdChange.COERCED : null;
        }
        Forms value = received.forms();
        if (sent.folded().equals(value.folded())) {
            return IdChange.NORMALISED;
        }
        if (value.number().isPresent() && value.number().equals(sent.number())) {
            return IdChange.COERCED;
        }
        if (value.text().isEmpty()) {
            return null;
        }
        if (sent.text().startsWith(value.text())) {
            return IdChange.TRUNCATED;
        }
        if (!sent.isAscii() && sent.printable().equals(value.printable())) {
            return IdChange.REENCODED;
        }
        boolean escapedTwice = value.unescaped().filter(sent.text()::equals).isPresent();
        boolean wrapped = sent.letters().length() > 2 && value.text().contains(sent.text());
        return sent.letters().equals(value.letters()) || escapedTwice || wrapped ? IdChange.ESCAPED : null;
    }

    private static boolean readsAs(Forms sent, JsonNode received) {
        if (!received.isNumber()) {
            return sent.parsed().filter(received::equals).isPresent();
        }
        Optional<Double> value = Optional.of(received.doubleValue());
        return sent.number().equals(value)
                || sent.leadingNumber().equals(value)
                || (sent.text().isBlank() && received.doubleValue() == 0);
    }

    private static Optional<Double> numberIn(String text) {
        try {
            String digits = text.strip();
            // Adding zero makes -0 equal to 0.
            return Optional.of(
                    (digits.startsWith("0x") ? Long.decode(digits).doubleValue() : Double.parseDouble(digits)) + 0.0);
        } catch (NumberFormatException notANumber) {
            return Optional.empty();
        }
    }
}
