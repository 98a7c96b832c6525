package dev.mcpconformance.internal.wire;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** HTTP header fields, in order and as they are spelled. A name is found in any letter case. */
public record Headers(List<Field> fields) {
    public static final String SESSION_ID = "Mcp-Session-Id";
    public static final String PROTOCOL_VERSION = "MCP-Protocol-Version";
    public static final String METHOD = "Mcp-Method";
    public static final String NAME = "Mcp-Name";
    public static final String PARAM = "Mcp-Param-";
    public static final String LAST_EVENT_ID = "Last-Event-ID";
    public static final String CONTENT_TYPE = "Content-Type";
    public static final String AUTHORIZATION = "Authorization";
    public static final String CHALLENGE = "WWW-Authenticate";
    public static final String ORIGIN = "Origin";
    public static final String HOST = "Host";
    public static final Headers NONE = new Headers(List.of());

    /** One line of the head. */
    public record Field(String name, String value) {
        @Override
        public String toString() {
            return name + ": " + value;
        }
    }

    public Headers {
        fields = List.copyOf(fields);
    }

    /** From lines of the form {@code Name: value}. Others are left out. */
    public static Headers parse(Stream<String> lines) {
        return new Headers(lines.map(line -> line.split(":", 2))
                .filter(parts -> parts.length == 2)
                .map(parts -> new Field(parts[0], parts[1].strip()))
                .toList());
    }

    /** The values of all fields of this name, joined as HTTP joins them. */
    public Optional<String> get(String name) {
        return fields.stream()
                .filter(field -> field.name().equalsIgnoreCase(name))
                .map(Field::value)
                .reduce((first, next) -> first + ", " + next);
    }

    public boolean has(String name) {
        return get(name).isPresent();
    }

    /** Replaces any field of this name. */
    public Headers with(String name, String value) {
        List<Field> more = new ArrayList<>(without(name).fields);
        more.add(new Field(name, value));
        return new Headers(more);
    }

    public Headers withAll(Headers others) {
        Headers all = this;
        for (Field field : others.fields) {
            all = all.with(field.name(), field.value());
        }
        return all;
    }

    public Headers without(String name) {
        return new Headers(fields.stream()
                .filter(field -> !field.name().equalsIgnoreCase(name))
                .toList());
    }

    public Headers respelled(UnaryOperator<String> spelling) {
        return new Headers(fields.stream()
                .map(field -> new Field(spelling.apply(field.name()), field.value()))
                .toList());
    }
}
