package dev.mcpconformance.internal.shape;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.Excerpts;
import org.jspecify.annotations.Nullable;

/** A value in a message, and the way to it. */
record Place(@Nullable Place parent, String name, JsonNode value) {
    static Place root(JsonNode message) {
        return new Place(null, "", message);
    }

    Place member(String member) {
        return new Place(this, member, value.path(member));
    }

    Place item(int index) {
        return new Place(this, Integer.toString(index), value.path(index));
    }

    String pointer() {
        return parent == null
                ? ""
                : parent.pointer() + "/"
                        + Excerpts.cut(name, 60).replace("~", "~0").replace("/", "~1");
    }
}
