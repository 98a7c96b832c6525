package dev.mcpconformance.internal.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.schema.JsonSchemas;
import dev.mcpconformance.internal.schema.SchemaSize;
import dev.mcpconformance.internal.schema.Subschema;
import dev.mcpconformance.internal.spec.HostLimit;
import dev.mcpconformance.internal.spec.HostLimits;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** An input schema, held against the limits of hosts. A keyword with a malformed value is left to jsonschema.valid. */
final class HostSchemas {
    private static final Set<String> TAKE_LISTS = Set.of("oneOf", "anyOf", "allOf", "enum");
    private static final List<String> ROOT_KEYWORDS = HostLimits.of(HostLimit.Kind.ROOT_KEYWORDS).stream()
            .flatMap(limit -> limit.words().stream())
            .distinct()
            .toList();
    private static final Set<String> MEASURED = Set.copyOf(HostLimits.of(HostLimit.Kind.SCHEMA_KEYWORDS).stream()
            .flatMap(limit -> limit.words().stream())
            .toList());
    private static final String GIVE_ITEMS = "Give items one schema, which may be {} for any value.";

    private HostSchemas() {}

    static Stream<Breach> ofRoot(JsonNode schema) {
        List<String> found = ROOT_KEYWORDS.stream()
                .filter(keyword -> isWellFormed(keyword, schema.path(keyword)))
                .toList();
        if (found.isEmpty()) {
            return Stream.empty();
        }
        return Breach.of(
                HostLimit.Kind.ROOT_KEYWORDS,
                limit -> limit.words().stream().anyMatch(found::contains),
                () -> "The inputSchema has " + Breach.inWords(found) + " at its root.",
                "Move that below a property, or list all arguments in one object and check their combination in the tool.")
                .stream();
    }

    private static boolean isWellFormed(String keyword, JsonNode value) {
        return TAKE_LISTS.contains(keyword)
                ? value.isArray() && !value.isEmpty()
                : value.isObject() || value.isBoolean();
    }

    static Stream<Breach> ofArrays(JsonNode schema) {
        Sightings seen = new Sightings();
        Subschema.walk(schema, part -> {
            JsonNode type = part.schema().path("type");
            JsonNode items = part.schema().path("items");
            boolean isArray = "array".equals(type.textValue());
            if (isArray && items.isMissingNode()) {
                String fact =
                        part.schema().has("prefixItems") ? "has prefixItems and no items" : "is an array without items";
                seen.add(HostLimit.Kind.ITEMS_MISSING, part, fact, GIVE_ITEMS);
            } else if (items.isMissingNode()
                    && type.isArray()
                    && Json.elements(type).anyMatch(each -> "array".equals(each.textValue()))) {
                seen.add(
                        HostLimit.Kind.ITEMS_MISSING_IN_TYPE_LIST,
                        part,
                        "may be an array, and has no items",
                        GIVE_ITEMS);
            } else if (isArray && items.isBoolean() && !items.booleanValue()) {
                seen.add(
                        HostLimit.Kind.ITEMS_FALSE,
                        part,
                        "has false for its items",
                        "Give items one schema, and end the array with maxItems.");
            } else if (isArray && items.isArray() && !JsonSchemas.usesDefaultDialect(schema)) {
                seen.add(
                        HostLimit.Kind.ITEMS_LIST,
                        part,
                        "has a list for its items",
                        "Give items one schema, or use an object in place of the tuple.");
            }
        });
        return seen.breaches();
    }

    static Stream<Breach> ofRewrites(JsonNode schema, Revision revision) {
        Sightings seen = new Sightings();
        Subschema.walk(schema, part -> {
            JsonNode properties = part.schema().path("properties");
            if (!properties.isObject()) {
                return;
            }
            // Until 2026-07-28 a top-level property must be an object, which tools.schema-object reports.
            if (!part.pointer().isEmpty() || !revision.isBefore(Revision.V2026_07_28)) {
                properties.properties().stream()
                        .filter(property -> property.getValue().booleanValue())
                        .findFirst()
                        .ifPresent(property -> seen.add(
                                HostLimit.Kind.PROPERTY_TRUE,
                                part,
                                "has true for the schema of " + Json.quote(Excerpts.cut(property.getKey(), 80)),
                                "Name the types that it takes."));
            }
            if (part.schema().path("type").asText().equals("object")) {
                Json.elements(part.schema().path("required"))
                        .filter(name -> name.isTextual() && !properties.has(name.asText()))
                        .findFirst()
                        .ifPresent(name -> seen.add(
                                HostLimit.Kind.REQUIRED_UNDEFINED,
                                part,
                                "requires " + Excerpts.of(name) + ", which is not among its properties",
                                "Add the property."));
            }
        });
        long size = SchemaSize.atLeast(schema, MEASURED);
        Optional<Breach> tooLarge = Breach.ofAmount(
                HostLimit.Kind.SCHEMA_SIZE,
                size,
                () -> "The inputSchema has " + size + " bytes or more.",
                most -> "Keep it to " + most + " with shorter descriptions, or split the tool.");
        return Stream.concat(seen.breaches(), tooLarge.stream());
    }

    /** The first breach of each kind in a schema, unless a later one is graver. */
    private static final class Sightings {
        private final Map<HostLimit.Kind, Breach> byKind = new EnumMap<>(HostLimit.Kind.class);

        void add(HostLimit.Kind kind, Subschema part, String fact, String fix) {
            Breach earlier = byKind.get(kind);
            if (earlier != null && !earlier.isOnlyRewritten()) {
                return;
            }
            Set<String> way = part.keywordsAbove();
            Breach.of(
                            kind,
                            limit -> limit.words().containsAll(way),
                            () -> "/inputSchema" + part.pointer() + " " + fact + ".",
                            fix)
                    .filter(breach -> earlier == null || !breach.isOnlyRewritten())
                    .ifPresent(breach -> byKind.put(kind, breach));
        }

        Stream<Breach> breaches() {
            return byKind.values().stream();
        }
    }
}
