package dev.mcpconformance.internal.recording;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Keeps secrets and oversized messages out of one stream's entries, wherever its reads happen to end. */
final class Sieve {
    private static final int LARGEST_ENTRY = 64 << 10;

    /** A shorter value would be found by chance, and masking it could damage an id or the JSON around it. */
    private static final int SHORTEST_SECRET = 8;

    private final Source from;
    private final int messageBytes;
    private final Consumer<Fact> facts;

    /** As Latin-1, like all text here, in which a character is a byte. */
    private final List<String> secrets;

    private String held = "";
    private long lineLength;

    Sieve(Source from, RecordingWriter.Omissions omissions, Consumer<Fact> facts) {
        this.from = from;
        this.messageBytes = from == Source.STDERR ? Integer.MAX_VALUE : omissions.messageBytes();
        this.facts = facts;
        this.secrets = maskable(omissions)
                .map(secret -> new String(secret.getBytes(UTF_8), ISO_8859_1))
                .toList();
    }

    private static Stream<String> maskable(RecordingWriter.Omissions omissions) {
        return omissions.secrets().stream()
                .filter(secret -> secret.length() >= SHORTEST_SECRET && !secret.contains("\n"));
    }

    /** Masks a whole text as a stream would be. */
    static String mask(String text, RecordingWriter.Omissions omissions) {
        return mask(text, maskable(omissions).toList());
    }

    private static String mask(String text, List<String> secrets) {
        String masked = text;
        for (String secret : secrets) {
            masked = masked.replace(secret, "*".repeat(secret.length()));
        }
        return masked;
    }

    void accept(byte[] bytes, int length) {
        int kept = 0;
        for (int at = 0; at < length; at++) {
            if (bytes[at] == '\n') {
                kept = lineLength > messageBytes ? at + 1 : kept;
                lineLength = 0;
            } else if (lineLength++ == messageBytes) {
                pass(bytes, kept, at);
                held = "";
                facts.accept(new Fact.Gap(
                        from,
                        "the " + Encoder.word(from) + " sent a message of more than " + messageBytes
                                + " bytes, the limit that --max-message sets"));
            }
        }
        if (lineLength <= messageBytes) {
            pass(bytes, kept, length);
        }
    }

    private void pass(byte[] bytes, int start, int end) {
        String text = mask(held + new String(bytes, start, end - start, ISO_8859_1), secrets);
        int undecided = startOfPossibleSecret(text);
        held = text.substring(undecided);
        emit(text.substring(0, undecided));
    }

    private int startOfPossibleSecret(String text) {
        int start = text.length();
        for (String secret : secrets) {
            for (int at = Math.max(0, text.length() - secret.length() + 1); at < start; at++) {
                if (secret.regionMatches(0, text, at, text.length() - at)) {
                    start = at;
                }
            }
        }
        return start;
    }

    void flush() {
        emit(held);
        held = "";
    }

    private void emit(String text) {
        for (int at = 0; at < text.length(); at += LARGEST_ENTRY) {
            facts.accept(new Fact.Data(
                    from,
                    text.substring(at, Math.min(text.length(), at + LARGEST_ENTRY))
                            .getBytes(ISO_8859_1)));
        }
    }
}
