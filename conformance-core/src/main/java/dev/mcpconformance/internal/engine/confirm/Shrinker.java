package dev.mcpconformance.internal.engine.confirm;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.inputs.Case;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Drops steps, and then members, for as long as the same fault shows. What is left stays valid. */
final class Shrinker {
    /** A race that needs more requests than this, in neither half of its burst, needs load and no request in particular. */
    private static final int FEW_AT_ONCE = 16;

    /** The objects whose members are dropped one by one. */
    private static final Pattern CONTAINERS = Pattern.compile("params|_meta|capabilities|additions|.*clientInfo");

    private final Laboratory laboratory;
    private final Suspect suspect;

    private Trial smallest;
    private List<String> triggers = List.of();
    private List<String> arguments = List.of();

    Shrinker(Laboratory laboratory, Suspect suspect, Trial shown) {
        this.laboratory = laboratory;
        this.suspect = suspect;
        this.smallest = shown;
    }

    Trial smallest() {
        return smallest;
    }

    /** Adds the members that the fault needs, where there were others to drop, and says if the budget ran out. */
    Finding annotate(Finding finding) {
        Stream<Evidence> cutShort = laboratory.ranOut()
                ? Stream.of(Evidence.of("script", "may not be the smallest; --max-shrinks allows more tries"))
                : Stream.empty();
        return finding.withEvidence(Stream.of(
                        finding.evidence().stream(),
                        Stream.concat(arguments.stream(), triggers.stream())
                                .map(member -> Evidence.of("trigger", member)),
                        cutShort)
                .flatMap(lines -> lines)
                .toList());
    }

    void dropSteps() {
        Script script = smallest.script();
        Predicate<List<Script.Step>> isEnough = steps -> shows(script.with(steps));
        List<Script.Step> some = script.isConcurrent() ? halve(script.steps(), isEnough) : script.steps();
        if (script.isConcurrent() && some.size() > FEW_AT_ONCE) {
            return;
        }
        List<Script.Step> kept = minimize(some, isEnough);
        boolean mayNeedNone = suspect.shown().isEmpty()
                || (suspect.symptom().isStop()
                        && kept.stream().allMatch(step -> step.input().trait().isEmpty()));
        if (kept.size() == 1 && mayNeedNone) {
            shows(script.with(List.of()));
        }
    }

    /** Goes back to the plain opening, or else to the fewest members that this one adds to it. */
    void simplifyOpening(Optional<UnaryOperator<Opening>> ownChange) {
        Opening plain = laboratory.plainOpening();
        Stream.concat(
                        Stream.of(plain).filter(any -> ownChange.isEmpty()),
                        ownChange.map(change -> change.apply(plain)).stream())
                .filter(simpler -> !simpler.equals(smallest.script().opening()))
                .forEach(simpler -> shows(smallest.script().openedBy(simpler)));
        Opening opening = smallest.script().opening();
        dropMembers(
                membersOf(opening),
                membersOf(plain),
                json -> smallest.script()
                        .openedBy(opening.withCapabilities(json.withObject("/capabilities"))
                                .adding(json.withObject("/additions"))));
        triggers = triggers.stream()
                .map(pointer -> pointer.replaceFirst("^(/additions)?", "/params"))
                .toList();
    }

    private static ObjectNode membersOf(Opening opening) {
        return Json.object()
                .<ObjectNode>set("capabilities", opening.capabilities())
                .set("additions", opening.additions());
    }

    /** Takes back the changes of a generated call one by one, and names those that are left. */
    void dropArguments() {
        Script script = smallest.script();
        Script.Step last =
                script.steps().stream().reduce((earlier, later) -> later).orElse(null);
        Case variation = last == null ? null : last.input().variation().orElse(null);
        if (last == null || variation == null) {
            return;
        }
        for (Case simpler : variation.simpler()) {
            List<Script.Step> steps = new ArrayList<>(script.steps());
            steps.set(
                    steps.size() - 1,
                    new Script.Step(last.origin(), last.input().varied(simpler)));
            if (shows(script.with(steps))) {
                dropArguments();
                return;
            }
        }
        arguments = variation.places();
    }

    /** Drops what a lone request has beyond its plain form. A tool's arguments are the same in both, so they stay. */
    void dropMembers() {
        Script script = smallest.script();
        if (script.steps().size() != 1
                || script.steps().get(0).input().variation().isPresent()) {
            return;
        }
        Script.Step step = script.steps().get(0);
        Optional<Frame> frame = step.origin()
                .frame()
                .filter(sent -> Arrays.equals(Frame.of(sent.json()).bytes(), sent.bytes()));
        if (frame.isPresent()
                && frame.get().json() instanceof ObjectNode request
                && step.input().question().isPresent()) {
            ObjectNode plain = script.opening()
                    .request(step.input().question().get(), step.origin().id());
            dropMembers(
                    request,
                    plain,
                    json -> script.with(
                            List.of(new Script.Step(step.origin(), step.input().sentAs(Frame.of(json))))));
        }
    }

    private void dropMembers(ObjectNode whole, JsonNode plain, Function<ObjectNode, Script> scripts) {
        List<JsonPointer> added =
                addedMembers(whole, plain, JsonPointer.empty()).toList();
        List<JsonPointer> kept = minimize(added, members -> {
            ObjectNode part = whole.deepCopy();
            added.stream()
                    .filter(member -> !members.contains(member))
                    .forEach(member -> ((ObjectNode) part.at(member.head()))
                            .remove(member.last().getMatchingProperty()));
            return shows(scripts.apply(part));
        });
        if (kept.size() < added.size()) {
            triggers = kept.stream().map(JsonPointer::toString).toList();
        }
    }

    private static Stream<JsonPointer> addedMembers(JsonNode whole, JsonNode plain, JsonPointer at) {
        return whole.properties().stream().flatMap(member -> {
            JsonPointer pointer = at.appendProperty(member.getKey());
            if (CONTAINERS.matcher(member.getKey()).matches()
                    && member.getValue().isObject()) {
                return addedMembers(member.getValue(), plain.path(member.getKey()), pointer);
            }
            return plain.has(member.getKey()) ? Stream.empty() : Stream.of(pointer);
        });
    }

    private boolean shows(Script script) {
        Optional<Trial> trial = script.isWhole()
                ? laboratory
                        .play(script, suspect)
                        .filter(played -> played.showing(suspect).isPresent())
                : Optional.empty();
        trial.ifPresent(shown -> smallest = shown);
        return trial.isPresent();
    }

    /** Keeps one half for as long as that is enough, and there are many items. */
    private static <T> List<T> halve(List<T> items, Predicate<List<T>> isEnough) {
        int middle = items.size() / 2;
        for (List<T> half : List.of(items.subList(0, middle), items.subList(middle, items.size()))) {
            if (items.size() > FEW_AT_ONCE && isEnough.test(half)) {
                return halve(half, isEnough);
            }
        }
        return items;
    }

    /** Removes ever smaller runs of items for as long as the rest is enough. It leaves at least one. */
    static <T> List<T> minimize(List<T> items, Predicate<List<T>> isEnough) {
        List<T> kept = items;
        for (int run = (items.size() + 1) / 2; kept.size() > 1; run = Math.min((run + 1) / 2, (kept.size() + 1) / 2)) {
            for (int from = 0; from < kept.size(); ) {
                List<T> rest = new ArrayList<>(kept);
                rest.subList(from, Math.min(kept.size(), from + run)).clear();
                if (!rest.isEmpty() && isEnough.test(rest)) {
                    kept = rest;
                } else {
                    from += run;
                }
            }
            if (run == 1) {
                break;
            }
        }
        return kept;
    }
}
