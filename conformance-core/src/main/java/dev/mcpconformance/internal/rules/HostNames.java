package dev.mcpconformance.internal.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.spec.HostLimit;
import dev.mcpconformance.internal.spec.HostLimits;
import dev.mcpconformance.internal.spec.Requirements;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Excerpts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names of tools and of their arguments, held against the limits of hosts. */
final class HostNames {
    private static final int MOST_NAMED = 5;
    private static final Pattern RECOMMENDED = Pattern.compile("[A-Za-z0-9_.-]{1,128}");
    private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

    private HostNames() {}

    static Stream<Breach> ofTool(JsonNode tool, Revision revision) {
        String name = tool.path("name").asText();
        // Older revisions recommend nothing, so there tools.name does not run.
        if (Requirements.get("tools.name-characters").appliesTo(revision)
                && !RECOMMENDED.matcher(name).matches()) {
            return Stream.empty();
        }
        return Stream.of(
                        mismatch(
                                HostLimit.Kind.NAME_PATTERN,
                                List.of(name),
                                () -> "The name is " + quoted(name) + ".",
                                "Rename the tool, with '_' for any other character, to match "),
                        Breach.ofAmount(
                                HostLimit.Kind.NAME_LENGTH,
                                name.length(),
                                () -> "The name has " + name.length() + " characters.",
                                most -> "Keep it well under " + most
                                        + ", since hosts put the server's name before it."))
                .flatMap(Optional::stream);
    }

    /** Hosts look only at the top level. */
    static Stream<Breach> ofProperties(JsonNode schema) {
        List<String> unfit = schema.path("properties").properties().stream()
                .map(Map.Entry::getKey)
                .filter(name -> !suitsAll(HostLimit.Kind.PROPERTY_PATTERN, name))
                .toList();
        return mismatch(
                HostLimit.Kind.PROPERTY_PATTERN,
                unfit,
                () -> "The inputSchema has " + (unfit.size() == 1 ? "the property " : "the properties ") + listed(unfit)
                        + ".",
                "Give each top-level property a name that matches ")
                .stream();
    }

    /** The fix ends with the pattern of the first host that objects. */
    private static Optional<Breach> mismatch(
            HostLimit.Kind kind, List<String> names, Supplier<String> fact, String fix) {
        List<HostLimit> broken = HostLimits.of(kind).stream()
                .filter(limit -> !names.stream().allMatch(name -> suits(limit, name)))
                .toList();
        return broken.stream().findFirst().map(first -> new Breach(fact.get(), broken, fix + first.value() + "."));
    }

    private static boolean suitsAll(HostLimit.Kind kind, String name) {
        for (HostLimit limit : HostLimits.of(kind)) {
            if (!suits(limit, name)) {
                return false;
            }
        }
        return true;
    }

    private static boolean suits(HostLimit limit, String name) {
        return COMPILED.computeIfAbsent(limit.value(), Pattern::compile)
                .matcher(name)
                .matches();
    }

    private static String listed(List<String> names) {
        return Breach.inWords(Stream.concat(
                        names.stream().limit(MOST_NAMED).map(HostNames::quoted),
                        names.size() > MOST_NAMED ? Stream.of((names.size() - MOST_NAMED) + " more") : Stream.empty())
                .toList());
    }

    private static String quoted(String name) {
        return Excerpts.of(TextNode.valueOf(name));
    }
}
