package dev.mcpconformance.internal.inputs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A call that exploring makes: its starting point, with a few arguments changed. */
public final class Case {
    private final Question start;

    /** If there are several, each is of another argument. */
    private final List<Change> changes;

    private final boolean fitsTheSchema;

    Case(Question start, List<Change> changes, boolean fitsTheSchema) {
        this.start = start;
        this.changes = changes;
        this.fitsTheSchema = fitsTheSchema;
    }

    public static Case unchanged(Question start) {
        return new Case(start, List.of(), true);
    }

    public Question start() {
        return start;
    }

    public boolean isUnchanged() {
        return changes.isEmpty();
    }

    /** Whether it is meant to, which a schema that the kit does not fully grasp may deny. */
    public boolean fitsTheSchema() {
        return fitsTheSchema;
    }

    public JsonNode arguments() {
        if (changes.size() == 1) {
            return changes.get(0).whole();
        }
        ObjectNode arguments = start.arguments().deepCopy();
        for (Change change : changes) {
            String name = change.place().getMatchingProperty();
            arguments.set(name, change.whole().path(name));
        }
        return arguments;
    }

    public Question question() {
        return start.withArguments(arguments());
    }

    /** Each has one change less, and may be sent. */
    public List<Case> simpler() {
        return changes.stream()
                .filter(any -> changes.size() > 1 || start.isRepeatable())
                .map(dropped -> new Case(
                        start,
                        changes.stream()
                                .filter(change -> !change.equals(dropped))
                                .toList(),
                        fitsTheSchema))
                .toList();
    }

    /** Whether it sets a number, which may well be an amount of work or of time. */
    public boolean mayRightlyTakeLong() {
        return changes.stream().flatMap(change -> Json.leaves(change.value())).anyMatch(JsonNode::isNumber);
    }

    public boolean leavesOut() {
        return changes.stream().anyMatch(change -> change.value().isMissingNode());
    }

    /** Whether it only gives null for a member, which many servers take for one that is left out. */
    public boolean onlyGivesNull() {
        return changes.stream().allMatch(change -> change.value().isNull());
    }

    /** The members of the request that were changed, as JSON pointers. */
    public List<String> places() {
        return changes.stream()
                .map(change -> "/params/arguments" + change.place())
                .toList();
    }

    /** Such as: a call of "add" where a is the number 0. */
    public String describe() {
        return "a call of " + Json.quote(Excerpts.cut(start.name(), 60))
                + (isUnchanged() ? "" : " where ")
                + changes.stream().map(Change::describe).collect(Collectors.joining(" and "));
    }

    /** Empty for the starting point itself. */
    public Optional<Trait> trait() {
        return Optional.of(
                        Trait.of(
                                describe(),
                                fitsTheSchema
                                        ? "Those arguments fit the inputSchema. Handle them, and catch what the handler throws."
                                        : "Models send such arguments. Check them against the inputSchema, and refuse them in a result with isError."))
                .filter(any -> !isUnchanged());
    }
}
