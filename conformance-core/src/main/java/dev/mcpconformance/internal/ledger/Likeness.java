package dev.mcpconformance.internal.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.JsonReader;
import java.math.BigInteger;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises a received id as a damaged form of one that was sent. */
final class Likeness {
    private static final Pattern LEADING_DIGITS = Pattern.compile("\\s*([+-]?\\d{1,40}).*", Pattern.DOTALL);
    private static final List<Integer> INTEGER_WIDTHS = List.of(16, 32, 64);

    private Likeness() {}

    static Optional<IdChange> between(Id sent, Id received) {
        if (received.isNullOrAbsent()) {
            return Optional.empty();
        }
        if (sent instanceof Id.Whole whole) {
            return Optional.ofNullable(ofInteger(whole.value(), received));
        }
        return sent instanceof Id.Text text ? Optional.ofNullable(ofString(text.value(), received)) : Optional.empty();
    }

    private static @Nullable IdChange ofInteger(BigInteger sent, Id received) {
        if (received instanceof Id.Text text) {
            return number(text.value()).filter(value -> isNear(sent, value)).isPresent() ? IdChange.STRINGIFIED : null;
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

    private static @Nullable IdChange ofString(String sent, Id received) {
        if (!(received instanceof Id.Text text)) {
            return readsAs(sent, received.json()) ? IdChange.COERCED : null;
        }
        String value = text.value();
        if (folded(sent).equals(folded(value))) {
            return IdChange.NORMALISED;
        }
        if (number(value).isPresent() && number(value).equals(number(sent))) {
            return IdChange.COERCED;
        }
        if (value.isEmpty()) {
            return null;
        }
        if (sent.startsWith(value)) {
            return IdChange.TRUNCATED;
        }
        if (!only(sent, "[^\\x00-\\x7F]").isEmpty() && only(sent, "[ -~&&[^?]]").equals(only(value, "[ -~&&[^?]]"))) {
            return IdChange.REENCODED;
        }
        String letters = only(sent, "\\p{Alnum}");
        boolean sameLetters = letters.equals(only(value, "\\p{Alnum}"));
        boolean escapedTwice = JsonReader.DEFAULT
                .tryRead('"' + value + '"')
                .filter(once -> once.asText().equals(sent))
                .isPresent();
        return sameLetters || escapedTwice || (letters.length() > 2 && value.contains(sent)) ? IdChange.ESCAPED : null;
    }

    private static boolean readsAs(String sent, JsonNode received) {
        if (!received.isNumber()) {
            return JsonReader.DEFAULT.tryRead(sent).filter(received::equals).isPresent();
        }
        Matcher digits = LEADING_DIGITS.matcher(sent);
        Double value = received.doubleValue();
        return number(sent).filter(value::equals).isPresent()
                || (digits.matches()
                        && number(digits.group(1)).filter(value::equals).isPresent())
                || (sent.isBlank() && value == 0);
    }

    private static Optional<Double> number(String text) {
        try {
            String digits = text.strip();
            // Adding zero makes -0 equal to 0.
            return Optional.of(
                    (digits.startsWith("0x") ? Long.decode(digits).doubleValue() : Double.parseDouble(digits)) + 0.0);
        } catch (NumberFormatException notANumber) {
            return Optional.empty();
        }
    }

    private static String folded(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFKC)
                .replaceAll("\\s+", "")
                .toLowerCase(Locale.ROOT);
    }

    private static String only(String text, String characterClass) {
        return text.replaceAll("(?s)(?!" + characterClass + ").", "");
    }
}
