package dev.mcpconformance;

import dev.mcpconformance.internal.api.Facade;
import dev.mcpconformance.internal.api.Facades;
import dev.mcpconformance.internal.api.SettingsChange;
import dev.mcpconformance.internal.inputs.ToolPolicy;
import dev.mcpconformance.internal.report.ReportFormat;
import dev.mcpconformance.internal.run.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * What the flags of the command line set. Values are immutable, and a bad argument throws {@link IllegalArgumentException} at once.
 *
 * <p>A system property with a flag's name, such as {@code -Dmcp.conformance.only=id.*}, overrides the option.
 */
public final class ConformanceOptions extends Facade<SettingsChange> {
    private ConformanceOptions(SettingsChange changes) {
        super(changes);
    }

    /** Every check, in the newest revision of each era that the server speaks. */
    public static ConformanceOptions defaults() {
        return new ConformanceOptions(settings -> {});
    }

    /** Tests these revisions, such as {@code "2025-06-18"}, or {@code "all"} that the server speaks. */
    public ConformanceOptions revisions(String... revisions) {
        List<String> names = List.of(revisions);
        return with(settings -> settings.revisions(names));
    }

    /** Reports only the checks whose id matches one of these patterns, such as {@code "id.*"}. */
    public ConformanceOptions only(String... patterns) {
        List<String> globs = List.of(patterns);
        return with(settings -> settings.only(globs));
    }

    /** Leaves out the checks whose id matches one of these patterns. */
    public ConformanceOptions skip(String... patterns) {
        List<String> globs = List.of(patterns);
        return with(settings -> settings.skip(globs));
    }

    /** Makes the calls that this file lists, each as a test of its own. The file is read when the run starts. */
    public ConformanceOptions calls(Path file) {
        return with(settings -> settings.calls(file));
    }

    /** Writes a calls file with an entry for each tool. A run refuses to start if the file exists. */
    public ConformanceOptions writeCalls(Path file) {
        return with(settings -> settings.writeCalls(file));
    }

    /** Adds patterns, such as {@code "*"}, for the tools that the kit may call with any arguments, valid or not. */
    public ConformanceOptions explore(String... patterns) {
        List<String> globs = List.of(patterns);
        return with(settings -> globs.forEach(settings::explore));
    }

    /** Adds a tool to call, with arguments derived from its schema. It is called hundreds of times, at once. */
    public ConformanceOptions tool(String name) {
        return with(settings -> settings.addTool(ToolPolicy.NamedTool.of(name, null)));
    }

    /** Adds a tool to call, with a JSON object as its arguments. It is called hundreds of times, at once. */
    public ConformanceOptions tool(String name, String arguments) {
        return with(settings -> settings.addTool(ToolPolicy.NamedTool.of(name, arguments)));
    }

    /** Names a tool that takes a while, with arguments derived from its schema. */
    public ConformanceOptions slowTool(String name) {
        return with(settings -> settings.slowTool(ToolPolicy.NamedTool.of(name, null)));
    }

    /** Names a tool that takes a while, with a JSON object as its arguments. */
    public ConformanceOptions slowTool(String name, String arguments) {
        return with(settings -> settings.slowTool(ToolPolicy.NamedTool.of(name, arguments)));
    }

    /** Calls no tool that was not named, even one that declares itself safe. */
    public ConformanceOptions noAutoTools() {
        return with(settings -> settings.autoTools(false));
    }

    /** The longest time without a reply or progress; 10 seconds by default. */
    public ConformanceOptions timeout(Duration time) {
        return with(settings -> settings.timeout(time));
    }

    /** The longest time until the server's first reply; 60 seconds by default. */
    public ConformanceOptions startupTimeout(Duration time) {
        return with(settings -> settings.startupTimeout(time));
    }

    /** How long to listen for a late reply to a notification; by default 0.5 to 1.2 seconds, by how fast the server starts. */
    public ConformanceOptions silenceWindow(Duration time) {
        return with(settings -> settings.silenceWindow(time));
    }

    /** Caps the load, for a shared or metered server. */
    public ConformanceOptions maxInFlight(int requests) {
        return with(settings -> settings.maxInFlight(requests));
    }

    /** The largest message that the kit reads; 32 MiB by default. */
    public ConformanceOptions maxMessage(int bytes) {
        return with(settings -> settings.maxMessage(bytes));
    }

    /** The deepest JSON that the kit reads; 500 by default. */
    public ConformanceOptions maxNesting(int depth) {
        return with(settings -> settings.maxNesting(depth));
    }

    /** The most pages of one list; 1,000 by default. */
    public ConformanceOptions maxPages(int pages) {
        return with(settings -> settings.maxPages(pages));
    }

    /** How much of a connection's traffic is kept to explain a late reply; 16 MiB by default. */
    public ConformanceOptions maxTranscript(int bytes) {
        return with(settings -> settings.maxTranscript(bytes));
    }

    /** How much of the end of stderr is kept; 64 KiB by default. */
    public ConformanceOptions maxStderr(int bytes) {
        return with(settings -> settings.maxStderr(bytes));
    }

    /** The most connections that are opened to confirm findings, in each revision; 60 by default. */
    public ConformanceOptions maxConfirmations(int connections) {
        return with(settings -> settings.maxConfirmations(connections));
    }

    /** The most connections that are opened to shrink one failure; 16 by default. */
    public ConformanceOptions maxShrinks(int connections) {
        return with(settings -> settings.maxShrinks(connections));
    }

    /** The most calls that explore tools, with valid arguments and with invalid ones; 5,000 of each by default. */
    public ConformanceOptions maxCases(int calls) {
        return with(settings -> settings.maxCases(calls));
    }

    /** Turns warnings into failures. */
    public ConformanceOptions strict() {
        return with(settings -> settings.strict(true));
    }

    /** Repeats the generated ids and orders of the run that printed this seed. */
    public ConformanceOptions seed(long seed) {
        return with(settings -> settings.seed(seed));
    }

    /** Also writes the results as JUnit XML. */
    public ConformanceOptions junitXml(Path file) {
        return with(settings -> settings.report(ReportFormat.JUNIT_XML, file));
    }

    /** Also writes the results as JSON. */
    public ConformanceOptions json(Path file) {
        return with(settings -> settings.report(ReportFormat.JSON, file));
    }

    /** Records the traffic, for {@code mcp-conformance audit}. If the file exists, a number is added to its name. */
    public ConformanceOptions record(Path file) {
        return with(settings -> settings.record(file));
    }

    /** Also writes the results as one self-contained HTML page. */
    public ConformanceOptions html(Path file) {
        return with(settings -> settings.report(ReportFormat.HTML, file));
    }

    /** Excuses the failures that this file lists. An entry that now passes fails the run. The file is read when the run starts. */
    public ConformanceOptions baseline(Path file) {
        return with(settings -> settings.baseline(file));
    }

    /** Lists this run's failures in this file, which keeps its comments and the entries that were not run. */
    public ConformanceOptions writeBaseline(Path file) {
        return with(settings -> settings.writeBaseline(file));
    }

    private ConformanceOptions with(SettingsChange change) {
        SettingsChange changes = settings -> {
            Facades.behind(this).applyTo(settings);
            change.applyTo(settings);
        };
        // A trial, so that a bad value is refused on the line that gives it.
        Settings.Builder trial = new Settings.Builder();
        changes.applyTo(trial);
        trial.build();
        return new ConformanceOptions(changes);
    }
}
