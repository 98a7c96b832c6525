package dev.mcpconformance.internal.calls;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.calls.Example.Kind;
import dev.mcpconformance.internal.calls.Example.Outcome;
import dev.mcpconformance.internal.calls.Example.Use;
import dev.mcpconformance.internal.wire.Json;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads one entry of a calls file.
 *
 * @param names those of the entries so far, to which it adds its own
 */
record EntryReader(Section entry, Path file, Set<String> names) {
    static final List<String> MEMBERS = List.of(
            "tool",
            "resource",
            "prompt",
            "name",
            "arguments",
            "use",
            "outcome",
            "expect",
            "keep",
            "answers",
            "notifies",
            "skip");

    private static final String NOTIFICATIONS = "notifications/";

    private enum Action {
        ACCEPT,
        DECLINE,
        CANCEL
    }

    Example read() {
        entry.allowOnly(MEMBERS);
        Kind kind = kind();
        String target = entry.text(kind.member()).orElseThrow();
        if (kind == Kind.RESOURCE && entry.json().has("arguments")) {
            throw entry.refusal("arguments", "A resource takes no arguments. Write them into its URI.");
        }

        return new Example(
                unique(entry.text("name").orElse(target).strip()),
                file + ", line " + entry.line(),
                kind,
                target,
                entry.object("arguments").map(Section::json),
                entry.choice("use", kind == Kind.TOOL ? List.of(Use.values()) : List.of(Use.ONCE, Use.REPEAT))
                        .orElse(Use.ONCE),
                entry.choice("outcome", List.of(Outcome.values())).orElse(Outcome.SUCCESS),
                entry.object("expect").map(EntryReader::expected).orElse(Map.of()),
                entry.object("keep").map(EntryReader::kept).orElse(Map.of()),
                entry.items("answers").stream().map(EntryReader::answer).toList(),
                entry.items("notifies").stream().map(EntryReader::notice).toList(),
                entry.text("skip"));
    }

    private Kind kind() {
        List<Kind> given = Stream.of(Kind.values())
                .filter(kind -> entry.json().has(kind.member()))
                .toList();
        if (given.size() != 1) {
            throw entry.refusal("Each entry is an object with just one of \"tool\", \"resource\" and \"prompt\".");
        }
        return given.get(0);
    }

    /** Reports and baselines tell entries apart by name. */
    private String unique(String name) {
        String free = name;
        for (int count = 2; !names.add(free); count++) {
            free = name + " #" + count;
        }
        return free;
    }

    private static JsonNode answer(Section answer) {
        answer.allowOnly(List.of("action", "content"));
        Action action = answer.choice("action", List.of(Action.values()))
                .orElseThrow(() -> answer.refusal(
                        "Each answer is an object like {\"action\": \"accept\", \"content\": {\"sure\": true}}."));
        if (action != Action.ACCEPT && answer.json().has("content")) {
            throw answer.refusal("content", "Only an answer that accepts has \"content\".");
        }
        ObjectNode result = Json.object().put("action", action.name().toLowerCase(Locale.ROOT));
        answer.object("content").ifPresent(content -> result.set("content", content.json()));
        return result;
    }

    private static Example.Notice notice(Section notice) {
        notice.allowOnly(List.of("method", "uri"));
        String method = notice.text("method").orElse(notice.json().asText()).strip();
        if (!method.startsWith(NOTIFICATIONS)) {
            throw notice.refusal("\"notifies\" has the whole method of each notification, as in [\"" + NOTIFICATIONS
                    + "tools/list_changed\"].");
        }
        if (notice.json().has("uri") && !method.equals(Example.Notice.UPDATED)) {
            throw notice.refusal("uri", "Only " + Example.Notice.UPDATED + " has a \"uri\".");
        }
        return new Example.Notice(method, notice.text("uri"));
    }

    private static Map<JsonPointer, JsonNode> expected(Section expect) {
        Map<JsonPointer, JsonNode> values = new LinkedHashMap<>();
        expect.members()
                .forEach(pointer -> values.put(
                        expect.pointer(pointer, pointer), expect.json().path(pointer)));
        return Collections.unmodifiableMap(values);
    }

    private static Map<String, JsonPointer> kept(Section keep) {
        Map<String, JsonPointer> pointers = new LinkedHashMap<>();
        for (String name : keep.members()) {
            if (!name.matches("[^/:{}][^:{}]*")) {
                throw keep.refusal(
                        name, "\"keep\" has a name and then a pointer, as in {\"id\": \"/structuredContent/id\"}.");
            }
            pointers.put(name, keep.pointer(name, keep.text(name).orElseThrow()));
        }
        return Collections.unmodifiableMap(pointers);
    }
}
