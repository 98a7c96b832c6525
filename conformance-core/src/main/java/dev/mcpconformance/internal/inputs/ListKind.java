package dev.mcpconformance.internal.inputs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;

/** The lists that a server can offer. */
public enum ListKind {
    TOOLS("tools", "tools/list", "tools", "name"),
    PROMPTS("prompts", "prompts/list", "prompts", "name"),
    RESOURCES("resources", "resources/list", "resources", "uri"),
    TEMPLATES("resources", "resources/templates/list", "resourceTemplates", "uriTemplate");

    /** Those that have a list_changed of their own. */
    public static final List<ListKind> ANNOUNCED = List.of(TOOLS, PROMPTS, RESOURCES);

    private final String capability;
    private final String method;
    private final String member;
    private final String key;

    ListKind(String capability, String method, String member, String key) {
        this.capability = capability;
        this.method = method;
        this.member = member;
        this.key = key;
    }

    public String capability() {
        return capability;
    }

    public String method() {
        return method;
    }

    public Question page(String cursor) {
        return Question.of(method, Json.object().put("cursor", cursor));
    }

    public List<JsonNode> itemsIn(JsonNode result) {
        return Json.elements(result.path(member)).toList();
    }

    public String announcement() {
        return "notifications/" + capability + "/list_changed";
    }

    public boolean isAnnouncedBy(Frame frame) {
        return frame.json().path("method").asText().equals(announcement());
    }

    /** What tells one item from another. */
    public String keyOf(JsonNode item) {
        return item.path(key).asText();
    }
}
