package dev.mcpconformance.internal.checks.ids;

import dev.mcpconformance.internal.wire.Id;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Valid ids of every shape, drawn from a seed. */
final class RandomIds {
    private static final String LETTERS_AND_DIGITS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

    /** First and last code points: printable ASCII, accented Latin, Cyrillic, Chinese, emoji. */
    private static final int[][] SCRIPTS = {
        {0x20, 0x7E}, {0xC0, 0x17F}, {0x410, 0x44F}, {0x4E00, 0x4FFF}, {0x1F600, 0x1F64F}
    };

    private RandomIds() {}

    static List<Id> draw(Random random, int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> switch (index % 5) {
                    case 0 -> Id.of(token(random));
                    case 1 -> Id.of(random.nextLong(100_000, 1L << random.nextInt(20, 54)));
                    case 2 -> Id.of(text(random, 1));
                    case 3 -> Id.of(-random.nextLong(100_000, 1L << random.nextInt(20, 54)));
                    default -> Id.of(text(random, SCRIPTS.length));
                })
                .toList();
    }

    private static String token(Random random) {
        StringBuilder token = new StringBuilder("aZ5");
        random.ints(random.nextInt(9, 30), 0, LETTERS_AND_DIGITS.length())
                .forEach(at -> token.append(LETTERS_AND_DIGITS.charAt(at)));
        return token.toString();
    }

    private static String text(Random random, int scripts) {
        StringBuilder text = new StringBuilder("id");
        random.ints(random.nextInt(4, 40), 0, scripts)
                .forEach(script -> text.appendCodePoint(random.nextInt(SCRIPTS[script][0], SCRIPTS[script][1] + 1)));
        return text.toString();
    }
}
