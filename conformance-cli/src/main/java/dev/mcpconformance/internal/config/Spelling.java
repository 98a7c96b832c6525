package dev.mcpconformance.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;

/** Finds a member that is spelled almost right. To ignore it would test another server than the user meant. */
final class Spelling {
    private Spelling() {}

    /** Whether they differ at most in letter case, and in the spaces around them. */
    static boolean isAlike(String one, String other) {
        return one.strip().equalsIgnoreCase(other.strip());
    }

    /** A sentence for users, if the object has this member only in another spelling. */
    static Optional<String> correction(JsonNode object, String name) {
        return object.properties().stream()
                .map(Map.Entry::getKey)
                .filter(written -> !object.has(name) && isAlike(written, name))
                .findFirst()
                .map(written -> "Write \"" + name + "\" in place of \"" + written + "\".");
    }
}
