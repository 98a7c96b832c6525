package dev.mcpconformance.internal.engine;

import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.Consent;
import dev.mcpconformance.internal.inputs.Tool;
import dev.mcpconformance.internal.inputs.ToolPolicy;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.Skip;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.result.ToolReach;
import dev.mcpconformance.internal.run.CallsDraft;
import dev.mcpconformance.internal.run.ToolCalls;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.wire.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The tools of all the revisions that were tested, and how far the run got into them. */
final class Inventory {
    private final Consent consent;
    private final Secrets secrets;
    private final ToolCalls calls = new ToolCalls();
    private final Map<String, Tool> tools = new LinkedHashMap<>();
    private final boolean keepsDefinitions;
    private boolean isKnown;

    /** It {@code keepsDefinitions} if a calls file is to be written. */
    Inventory(Consent consent, Secrets secrets, boolean keepsDefinitions) {
        this.keepsDefinitions = keepsDefinitions;
        this.consent = consent;
        this.secrets = secrets;
    }

    ToolCalls calls() {
        return calls;
    }

    /** Adds what one revision lists. */
    void add(Map<String, Tool> listed) {
        isKnown = true;
        listed.forEach((name, tool) -> tools.putIfAbsent(name, keepsDefinitions ? tool : tool.withOnlyItsHints()));
    }

    /** Whether any revision said which tools it has. */
    boolean isKnown() {
        return isKnown;
    }

    /** An error for each option that names no tool of any revision. */
    Stream<Finding> namedInVain() {
        Stream<Finding> names = consent.policy()
                .allNamed()
                .map(ToolPolicy.NamedTool::name)
                .filter(name -> !tools.containsKey(name))
                .map(name -> Finding.error(Faults.noSuchTool(name, tools.keySet()), List.of())
                        .about(name));
        Stream<Finding> patterns = consent.policy().explored().stream()
                .filter(glob ->
                        tools.keySet().stream().noneMatch(Consent.pattern(glob).asMatchPredicate()))
                .map(glob -> Finding.error(
                                "No tool matches --explore " + Json.quote(glob) + ". " + Faults.itLists(tools.keySet()),
                                List.of())
                        .about(glob));
        return Stream.concat(names, patterns).filter(any -> isKnown);
    }

    /** An entry fails for a tool that its revision does not list, unless another revision does. */
    Result excuseIfListedElsewhere(Result result) {
        return result.fault().key().symptom() == Symptom.UNLISTED
                        && tools.containsKey(result.fault().key().detail())
                ? result.asSkip(Skip.notApplicable("Only another revision lists the tool."), result.subject())
                : result;
    }

    /** Returns what the summary says of it. */
    String write(CallsDraft draft) {
        draft.write(tools.values(), tool -> calls.wasServedAtOnce(tool.name()), secrets);
        return "Wrote " + tools.size() + (tools.size() == 1 ? " entry to " : " entries to ") + draft.path() + ".";
    }

    private ToolReach.Row rowOf(Tool tool) {
        return calls.rowOf(tool.name(), () -> consent.whyUncalled(tool), secrets);
    }

    ToolReach reach(Optional<CallsDraft> written) {
        List<ToolReach.Row> rows = tools.values().stream().map(this::rowOf).toList();
        long untested = rows.stream().filter(row -> row.succeeded() == 0).count();
        String step = written.map(draft -> "Edit " + draft.path() + ", and run it with --calls.")
                .or(() -> consent.file().map(file -> "The table says why, and the calls are in " + file.path() + "."))
                .orElse("--write-calls mcp-calls.jsonc writes a file of calls, to edit and then to run with --calls.");
        return new ToolReach(
                rows,
                Optional.of(secrets.mask(untested + (untested == 1 ? " tool" : " tools")
                                + " had no call that succeeded. " + step))
                        .filter(any -> untested > 0));
    }
}
