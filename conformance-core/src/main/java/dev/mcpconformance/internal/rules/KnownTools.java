package dev.mcpconformance.internal.rules;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcpconformance.internal.schema.JsonSchemas;
import dev.mcpconformance.internal.schema.Validity;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the listings on one connection have said of tools. */
final class KnownTools {
    private static final int MOST_TOOLS = 50_000;
    private static final int MOST_COMPILED = 32;

    private final Map<String, Integer> fingerprints = new HashMap<>();
    private final Map<String, JsonNode> outputSchemas = new HashMap<>();
    private final Map<String, Function<JsonNode, Validity>> compiled = new HashMap<>();
    private final Set<String> takingTasks = new HashSet<>();
    private final Set<String> ambiguous = new HashSet<>();
    private @Nullable JsonSchemas schemas;

    /** Returns the tools that are new or have changed. */
    List<JsonNode> learn(JsonNode listed) {
        return Json.elements(listed)
                .filter(JsonNode::isObject)
                .filter(this::learnOne)
                .toList();
    }

    private boolean learnOne(JsonNode tool) {
        String name = tool.path("name").asText();
        if (fingerprints.size() >= MOST_TOOLS) {
            return true;
        }
        if (tool.at("/execution/taskSupport").asText().matches("optional|required")) {
            takingTasks.add(name);
        } else {
            takingTasks.remove(name);
        }
        int fingerprint = tool.hashCode();
        Integer earlier = fingerprints.put(name, fingerprint);
        if (earlier == null && tool.path("outputSchema").isObject()) {
            outputSchemas.put(name, tool.path("outputSchema"));
        } else if (earlier != null
                && !tool.path("outputSchema").equals(outputSchemas.getOrDefault(name, MissingNode.getInstance()))) {
            ambiguous.add(name);
        }
        return earlier == null || earlier != fingerprint;
    }

    /** False also where two listings disagree, since a result may then belong to either. */
    boolean hasOutputSchema(String tool) {
        return outputSchemas.containsKey(tool) && !ambiguous.contains(tool);
    }

    boolean takesTasks(String tool) {
        return takingTasks.contains(tool);
    }

    JsonNode outputSchemaOf(String tool) {
        return requireNonNull(outputSchemas.get(tool));
    }

    Validity judgeOutput(String tool, JsonNode structured, Revision revision) {
        if (compiled.size() > MOST_COMPILED) {
            compiled.clear();
        }
        return compiled.computeIfAbsent(
                        tool,
                        name -> schemas().judgeOfValues(outputSchemaOf(name), revision.isBefore(Revision.V2025_11_25)))
                .apply(structured);
    }

    /** The validator is loaded only by a run that needs it. */
    JsonSchemas schemas() {
        if (schemas == null) {
            schemas = new JsonSchemas();
        }
        return schemas;
    }
}
