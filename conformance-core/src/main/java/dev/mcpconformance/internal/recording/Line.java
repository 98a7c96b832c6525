package dev.mcpconformance.internal.recording;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.List;

/** The members of one line of a recording, each name beside its value. */
record Line(List<String> names, List<JsonNode> values) {
    boolean has(String name) {
        return names.contains(name);
    }

    /** A missing node if there is no such member. */
    JsonNode path(String name) {
        int at = names.lastIndexOf(name);
        return at < 0 ? MissingNode.getInstance() : values.get(at);
    }
}
