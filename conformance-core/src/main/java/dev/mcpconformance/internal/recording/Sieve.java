package dev.mcpconformance.internal.recording;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.function.Consumer;
import java.util.function.Supplier;

/** Keeps secrets and oversized messages out of one stream's entries, wherever its reads happen to end. */
final class Sieve {
    private static final int LARGEST_ENTRY = 64 << 10;

    private final Source from;
    private final int messageBytes;
    private final Supplier<Blanks> blanks;
    private final SecretArguments arguments;
    private final Consumer<Fact> facts;

    /** What may be the start of a secret. It is Latin-1, like all text here, in which a character is a byte. */
    private String held = "";

    /** The same bytes, as far as they are masked already. */
    private String heldMasked = "";

    private long lineLength;

    Sieve(Source from, int messageBytes, Supplier<Blanks> blanks, SecretArguments arguments, Consumer<Fact> facts) {
        this.from = from;
        this.messageBytes = from == Source.STDERR ? Integer.MAX_VALUE : messageBytes;
        this.blanks = blanks;
        this.arguments = arguments;
        this.facts = facts;
    }

    void accept(byte[] bytes, int length) {
        int kept = 0;
        for (int at = 0; at < length; at++) {
            if (bytes[at] == '\n') {
                kept = lineLength > messageBytes ? at + 1 : kept;
                lineLength = 0;
            } else if (lineLength++ == messageBytes) {
                pass(bytes, kept, at);
                hold("", "");
                arguments.startMessage();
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
        String fresh = new String(bytes, start, end - start, ISO_8859_1);
        String text = held + fresh;
        char[] masked = (heldMasked + fresh).toCharArray();
        if (from == Source.CLIENT) {
            arguments.mask(masked, held.length());
        }
        // Nothing on stderr is judged, so a short secret can be masked there too.
        blanks.get().fill(text, masked, from == Source.STDERR ? 1 : Blanks.SHORTEST_IN_A_MESSAGE);
        int undecided = blanks.get().startOfPossibleSecret(text);
        hold(text.substring(undecided), new String(masked, undecided, masked.length - undecided));
        emit(new String(masked, 0, undecided));
    }

    private void hold(String text, String masked) {
        held = text;
        heldMasked = masked;
    }

    /** The message is whole, with or without a newline. */
    void endMessage() {
        emit(heldMasked);
        hold("", "");
        arguments.startMessage();
        lineLength = 0;
    }

    /** A stream that ends far into a secret has cut it short. */
    void flush() {
        emit(held.length() < Blanks.SHORTEST_IN_A_MESSAGE ? heldMasked : "*".repeat(held.length()));
        hold("", "");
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
