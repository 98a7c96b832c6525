package dev.mcpconformance.internal.inputs;

import dev.mcpconformance.internal.calls.CallsFile;
import dev.mcpconformance.internal.calls.Example;
import dev.mcpconformance.internal.inputs.ToolPolicy.NamedTool;
import dev.mcpconformance.internal.wire.Glob;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the options and the calls file together allow. What they grant adds up, and a {@code skip} takes it all away. */
public final class Consent {
    public static final String NO_TASKS =
            "It runs only as a task, and the server declares no tasks for tool calls in this revision.";

    private final ToolPolicy policy;
    private final Optional<CallsFile> file;
    private final List<Pattern> explored;
    private final Map<String, List<Example>> byTarget;

    private Consent(ToolPolicy policy, Optional<CallsFile> file) {
        this.policy = policy;
        this.file = file;
        this.explored = policy.explored().stream().map(Consent::pattern).toList();
        this.byTarget = examples().stream().collect(Collectors.groupingBy(Example::target));
    }

    /** Reads the calls file. What is wrong with it throws {@link IllegalArgumentException} with a message for users. */
    public static Consent of(ToolPolicy policy, Map<String, String> environment) {
        Consent consent = new Consent(policy, policy.calls().map(path -> CallsFile.read(path, environment)));
        policy.allNamed()
                .map(NamedTool::name)
                .flatMap(name -> consent.skipping(Example.Kind.TOOL, name).stream())
                .findFirst()
                .ifPresent(skip -> {
                    throw new IllegalArgumentException(skip.place() + " skips the tool '" + skip.target()
                            + "', and an option names it as one to call. Remove one of the two.");
                });
        return consent;
    }

    public static Pattern pattern(String glob) {
        return Glob.compile(glob, Pattern.DOTALL);
    }

    public ToolPolicy policy() {
        return policy;
    }

    public Optional<CallsFile> file() {
        return file;
    }

    public List<Example> examples() {
        return file.map(CallsFile::examples).orElse(List.of());
    }

    /** The entry that forbids every call of this which the user did not write. */
    public Optional<Example> skipping(Example.Kind kind, String target) {
        return mentioning(kind, target)
                .filter(entry -> entry.skip().isPresent())
                .findFirst();
    }

    public boolean mentions(Tool tool) {
        return mentioning(Example.Kind.TOOL, tool.name()).findAny().isPresent();
    }

    private Stream<Example> mentioning(Example.Kind kind, String target) {
        return byTarget.getOrDefault(target, List.of()).stream().filter(entry -> entry.kind() == kind);
    }

    /** Whether the kit may call the tool with any arguments. */
    public boolean mayExplore(Tool tool) {
        return (isAskedToExplore(tool) || (policy.automatic() && tool.declaresItselfSafe()))
                && tool.canBeCalled()
                && skipping(Example.Kind.TOOL, tool.name()).isEmpty();
    }

    /** How the kit may answer a call of this tool, where the user has written no answer. */
    public AnswerPolicy answersFor(Tool tool) {
        return mayExplore(tool) ? AnswerPolicy.ACCEPTING : AnswerPolicy.DECLINING;
    }

    /** Whether the user asked for that, so that its calls are worth waiting for. */
    public boolean isAskedToExplore(Tool tool) {
        return explored.stream().anyMatch(glob -> glob.matcher(tool.name()).matches())
                || mentioning(Example.Kind.TOOL, tool.name()).anyMatch(entry -> entry.use() == Example.Use.EXPLORE);
    }

    /** For a tool that got no call. */
    public String whyUncalled(Tool tool) {
        Optional<String> skip = skipping(Example.Kind.TOOL, tool.name()).flatMap(Example::skip);
        if (skip.isPresent()) {
            return "The calls file skips it: " + skip.get();
        }
        if (!tool.canBeCalled()) {
            return NO_TASKS;
        }
        if (mentions(tool)) {
            return "Its entry in the calls file was not run.";
        }
        if (mayExplore(tool) || policy.allNamed().anyMatch(named -> named.name().equals(tool.name()))) {
            return "The run did not get to it.";
        }
        if (file.isPresent()) {
            return "The calls file does not mention it.";
        }
        return tool.declaresItselfSafe()
                ? "--no-auto-tools is set."
                : "It does not declare readOnlyHint: true and openWorldHint: false.";
    }
}
