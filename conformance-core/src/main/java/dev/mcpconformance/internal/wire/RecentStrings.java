package dev.mcpconformance.internal.wire;

import com.fasterxml.jackson.databind.node.TextNode;
import org.jspecify.annotations.Nullable;

/**
 * Lets one message hold a single copy of the short strings that it repeats, as a listing does with {@code "type"} and
 * {@code "string"}. A string replaces any other with the same slot, so no message can make this large or slow.
 */
final class RecentStrings {
    /** For a message that is too small to gain. */
    static final RecentStrings NONE = new RecentStrings(0);

    private static final int LONGEST = 128;

    private final @Nullable TextNode[] slots;

    RecentStrings(int slots) {
        this.slots = new TextNode[slots];
    }

    String name(String name) {
        return keeps(name) ? node(name).textValue() : name;
    }

    TextNode node(String text) {
        if (!keeps(text)) {
            return TextNode.valueOf(text);
        }
        int slot = Math.floorMod(text.hashCode(), slots.length);
        TextNode recent = slots[slot];
        if (recent == null || !recent.textValue().equals(text)) {
            recent = TextNode.valueOf(text);
            slots[slot] = recent;
        }
        return recent;
    }

    private boolean keeps(String text) {
        return slots.length > 0 && text.length() <= LONGEST;
    }
}
