package dev.mcpconformance.internal.cli;

import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.run.Option;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.run.secrets.Disclosure;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.ShellWords;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The flags for what to test and what to report. Core parses their values, as it does for system properties. */
final class RunOptions implements CommandLine.IModelTransformer {
    /** These choose checks or files, and a rerun makes its own choice. */
    private static final Set<Option> NOT_REPEATED = EnumSet.of(
            Option.ONLY,
            Option.REVISION,
            Option.SEED,
            Option.JUNIT_XML,
            Option.JSON,
            Option.HTML,
            Option.BASELINE,
            Option.WRITE_BASELINE,
            Option.WRITE_CALLS,
            Option.RECORD);

    /** The flags that apply to a recording. */
    static final class OfAudit implements CommandLine.IModelTransformer {
        private static final Set<Option> SHARED = EnumSet.of(
                Option.ONLY,
                Option.SKIP,
                Option.MAX_MESSAGE,
                Option.MAX_NESTING,
                Option.MAX_TRANSCRIPT,
                Option.STRICT,
                Option.JUNIT_XML,
                Option.JSON,
                Option.HTML,
                Option.BASELINE,
                Option.WRITE_BASELINE);

        @Override
        public CommandSpec transform(CommandSpec command) {
            command.addOption(
                    flag(
                            Option.TIMEOUT,
                            "TIME",
                            "A call that waited this long without progress was never answered. Default: that of the recording."));
            SHARED.stream().map(RunOptions::flag).forEach(command::addOption);
            return command.addOption(OptionSpec.builder(VERBOSE)
                    .type(boolean.class)
                    .description("Show every result.")
                    .build());
        }
    }

    private static final String VERBOSE = "--verbose";

    @Override
    public CommandSpec transform(CommandSpec command) {
        Stream.of(Option.values()).map(RunOptions::flag).forEach(command::addOption);
        return command.addOption(OptionSpec.builder(VERBOSE)
                .type(boolean.class)
                .description("Show every frame, and every result in full, advice and skips included.")
                .build());
    }

    static boolean isVerbose(CommandSpec command) {
        return command.commandLine().getParseResult().hasMatchedOption(VERBOSE);
    }

    private static OptionSpec flag(Option option) {
        return switch (option) {
            case REVISION ->
                flag(
                        option,
                        "R",
                        "A revision to test, such as 2025-06-18, or all. Repeatable. Default: the newest of each era that the server speaks.");
            case ONLY -> flag(option, "GLOB", "Report only these checks, such as 'id.*'. Repeatable.");
            case SKIP -> flag(option, "GLOB", "Leave these checks out. Repeatable.");
            case CALLS ->
                flag(
                        option,
                        "FILE",
                        "Make the calls that this file lists, in order, and hold each to what it expects.");
            case WRITE_CALLS ->
                flag(option, "FILE", "Write such a file, with an entry for each tool. It never replaces one.");
            case EXPLORE ->
                flag(
                        option,
                        "GLOB",
                        "Tools that the kit may call with any arguments, valid or not. '*' suits a throwaway server. Repeatable.");
            case TOOL ->
                flag(
                        option,
                        "NAME[=JSON]",
                        "A tool that the kit may call. It is called hundreds of times, at once. Repeatable.");
            case SLOW_TOOL -> flag(option, "NAME[=JSON]", "A tool that takes a while, for quick requests to overtake.");
            case NO_AUTO_TOOLS ->
                toggle(
                        option,
                        "Call no tool unasked. Otherwise the kit calls those that declare readOnlyHint: true and openWorldHint: false.");
            case TIMEOUT -> flag(option, "TIME", "The longest time without a reply or progress. Default: 10s.");
            case STARTUP_TIMEOUT -> flag(option, "TIME", "The longest time until the first reply. Default: 60s.");
            case SILENCE_WINDOW ->
                flag(
                        option,
                        "TIME",
                        "How long to listen for a late reply to a notification. Default: 500ms to 1.2s, by how fast the server starts.");
            case MAX_IN_FLIGHT -> flag(option, "N", "Cap the requests in flight, for a shared or metered server.");
            case MAX_MESSAGE -> flag(option, "SIZE", "The largest message to read. Default: 32MiB.");
            case MAX_NESTING -> flag(option, "N", "The deepest JSON to read. Default: 500.");
            case MAX_PAGES -> flag(option, "N", "The most pages of one list. Default: 1000.");
            case MAX_TRANSCRIPT ->
                flag(option, "SIZE", "How much traffic to keep to explain a late reply. Default: 16MiB.");
            case MAX_STDERR -> flag(option, "SIZE", "How much of the end of stderr to keep. Default: 64KiB.");
            case MAX_CONFIRMATIONS ->
                flag(
                        option,
                        "N",
                        "The most connections that are opened to confirm findings, in each revision. Default: 60.");
            case MAX_SHRINKS ->
                flag(option, "N", "The most connections that are opened to shrink one failure. Default: 16.");
            case MAX_CASES ->
                flag(
                        option,
                        "N",
                        "The most calls that explore tools, with valid arguments and with invalid ones. Default: 5000 of each.");
            case SEED -> flag(option, "N", "Repeat the ids and orders of the run that printed this seed.");
            case STRICT -> toggle(option, "Turn warnings, advice included, into failures.");
            case JUNIT_XML -> flag(option, "FILE", "Write the results as JUnit XML.");
            case JSON -> flag(option, "FILE", "Write the results as JSON.");
            case HTML -> flag(option, "FILE", "Write the results as one self-contained HTML page.");
            case BASELINE ->
                flag(
                        option,
                        "FILE",
                        "Excuse the failures that this file lists. An entry that now passes fails the run.");
            case WRITE_BASELINE -> flag(option, "FILE", "List this run's failures in this file, and excuse them.");
            case RECORD ->
                flag(
                        option,
                        "FILE",
                        "Record the traffic, for 'audit'. If the file exists, a number is added to the name.");
        };
    }

    private static OptionSpec flag(Option option, String label, String description) {
        return OptionSpec.builder("--" + option.key())
                .type(String[].class)
                .arity("1")
                .paramLabel(label)
                .completionCandidates(candidates(option))
                .description(description)
                .build();
    }

    /** Lazy, so that only completion pays for it. Without any, the shell completes file names. */
    private static @Nullable Iterable<String> candidates(Option option) {
        return switch (option) {
            case ONLY, SKIP ->
                () -> Catalogue.selectable().stream().map(CheckInfo::id).iterator();
            case REVISION ->
                () -> Stream.concat(Stream.of(Revision.values()).map(Revision::date), Stream.of("all"))
                        .iterator();
            default -> null;
        };
    }

    private static OptionSpec toggle(Option option, String description) {
        return OptionSpec.builder("--" + option.key())
                .type(boolean.class)
                .description(description)
                .build();
    }

    /**
     * The settings that were given to this command.
     *
     * @param trailing the words that end the command, after its options, as an output may show them
     */
    static Settings settings(CommandSpec command, List<String> trailing) {
        Settings.Builder settings = new Settings.Builder();
        List<String> repeated = new ArrayList<>();
        for (OptionSpec flag : command.commandLine().getParseResult().matchedOptionsSet()) {
            Optional<Option> option = Option.named(flag.longestName().substring(2));
            option.ifPresent(known -> set(settings, known, flag));
            if (option.filter(NOT_REPEATED::contains).isEmpty()
                    && !flag.longestName().startsWith("--otlp")) {
                repeated.addAll(asTyped(flag, disclosure(command)));
            }
        }
        settings.rerun(narrowing -> {
            List<String> words = new ArrayList<>(List.of(Kit.NAME, command.name()));
            narrowing.forEach((key, value) ->
                    words.addAll(command.findOption(key) == null ? List.of() : List.of("--" + key, value)));
            return ShellWords.join(
                    Stream.of(words, repeated, trailing).flatMap(List::stream).toList());
        });
        return settings.build();
    }

    private static void set(Settings.Builder settings, Option option, OptionSpec flag) {
        try {
            if (flag.typeInfo().isBoolean()) {
                option.set(settings, String.valueOf(flag.<Boolean>getValue()));
            } else if (option.isList()) {
                option.set(settings, String.join(",", flag.originalStringValues()));
            } else {
                flag.originalStringValues().forEach(value -> option.set(settings, value));
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(flag.longestName() + ": " + e.getMessage(), e);
        }
    }

    /** For the server that this command names. */
    static Disclosure disclosure(CommandSpec command) {
        return Disclosure.in(command.commandLine().getParseResult().matchedOptionValue("--cwd", Path.of("")));
    }

    private static List<String> asTyped(OptionSpec flag, Disclosure disclosure) {
        String name = flag.longestName();
        return flag.typeInfo().isBoolean()
                ? (flag.<Boolean>getValue() ? List.of(name) : List.of())
                : flag.originalStringValues().stream()
                        .flatMap(value -> Stream.of(name, shown(name, value, disclosure)))
                        .toList();
    }

    /** A flag that is not known here is treated like one of the server's, so a new one hides its value by default. */
    private static String shown(String flag, String value, Disclosure disclosure) {
        return switch (flag) {
            case "--config", "--server", "--cwd", "--fault", "--skip", LoginArguments.CLIENT_ID, LoginArguments.SCOPE ->
                value;
            case "--tool", "--slow-tool" -> Disclosure.tool(value);
            case "--env" -> {
                String[] variable = value.split("=", 2);
                yield variable.length < 2 ? "" : variable[0] + "=" + disclosure.setting(variable[0], variable[1]);
            }
            case HeaderArgument.FLAG -> {
                HeaderArgument header = HeaderArgument.parse(value);
                yield header.name() + ": " + disclosure.header(header.name(), header.value());
            }
            default -> Option.named(flag.substring(2)).isPresent() ? value : disclosure.setting(flag, value);
        };
    }
}
