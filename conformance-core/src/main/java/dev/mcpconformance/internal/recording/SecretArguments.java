package dev.mcpconformance.internal.recording;

import dev.mcpconformance.internal.wire.SecretSigns;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * Masks the strings that secret-looking members of a call's {@code arguments} hold. It reads a client's bytes as they
 * come, since an entry cannot wait for the end of its message.
 */
final class SecretArguments {
    private static final int LONGEST_KEPT = 4096;
    private static final int MOST_KEPT = 16;
    private static final int DEEPEST_ARRAY = 1000;
    private static final int OUTSIDE = Integer.MAX_VALUE;

    /** Where the reader is in one message. */
    private static final class Position {
        final StringBuilder string = new StringBuilder();
        final BitSet arrays = new BitSet();
        final List<String> secrets = new ArrayList<>();
        String ids = "";
        String member = "";
        int depth;
        int depthOfArguments = OUTSIDE;
        int depthOfSecret = OUTSIDE;
        boolean afterColon;
        boolean inString;
        boolean inSecret;
        boolean escaped;
    }

    private final boolean lineEndsMessage;
    private final Consumer<String> found;
    private Position at = new Position();

    /** {@code found} is told of each masked value that can safely be masked in what the server writes, too. */
    SecretArguments(boolean lineEndsMessage, Consumer<String> found) {
        this.lineEndsMessage = lineEndsMessage;
        this.found = found;
    }

    /** Overwrites the secret ones among these bytes, from {@code start} on. */
    void mask(char[] bytes, int start) {
        for (int index = start; index < bytes.length; index++) {
            char next = bytes[index];
            if (next == '\n' && lineEndsMessage) {
                startMessage();
            } else if (!at.inString) {
                readStructure(next);
            } else if (next == '"' && !at.escaped) {
                endString();
            } else {
                at.escaped = next == '\\' && !at.escaped;
                if (at.string.length() < LONGEST_KEPT) {
                    at.string.append(next);
                }
                bytes[index] = at.inSecret ? '*' : next;
            }
        }
    }

    void startMessage() {
        at = new Position();
    }

    private void readStructure(char next) {
        switch (next) {
            case ':' -> at.afterColon = true;
            case ',' -> at.afterColon = false;
            case '"' -> {
                at.inString = true;
                at.inSecret = startsSecret()
                        || (at.depth >= at.depthOfSecret && (at.afterColon || at.arrays.get(arrayLevel())));
                at.string.setLength(0);
            }
            case '{', '[' -> open(next == '[');
            case '}', ']' -> close();
            default -> {}
        }
    }

    private boolean startsSecret() {
        return at.afterColon && at.depth >= at.depthOfArguments && SecretSigns.isSecretMember(at.member);
    }

    private int arrayLevel() {
        return Math.min(at.depth, DEEPEST_ARRAY);
    }

    private void open(boolean isArray) {
        if (startsSecret()) {
            at.depthOfSecret = Math.min(at.depthOfSecret, at.depth + 1);
        } else if (at.afterColon && at.member.equals("arguments")) {
            at.depthOfArguments = Math.min(at.depthOfArguments, at.depth + 1);
        }
        at.depth++;
        at.arrays.set(arrayLevel(), isArray);
        at.afterColon = false;
    }

    private void close() {
        at.depth--;
        at.afterColon = false;
        at.depthOfSecret = at.depth < at.depthOfSecret ? OUTSIDE : at.depthOfSecret;
        at.depthOfArguments = at.depth < at.depthOfArguments ? OUTSIDE : at.depthOfArguments;
        if (at.depth <= 0) {
            // An id must come back as it went, also when it doubles as an idempotency key.
            at.secrets.stream().filter(secret -> !at.ids.contains(secret)).forEach(found);
            startMessage();
        }
    }

    private void endString() {
        String string = at.string.toString();
        at.inString = false;
        if (at.inSecret) {
            if (at.secrets.size() < MOST_KEPT && SecretSigns.looksLikeAKey(string)) {
                at.secrets.add(string);
            }
        } else if (!at.afterColon) {
            at.member = string;
        } else if (at.depth < at.depthOfArguments
                && at.ids.length() < LONGEST_KEPT
                && (at.member.equals("id") || at.member.equals("progressToken"))) {
            at.ids += string + "\n";
        }
    }
}
