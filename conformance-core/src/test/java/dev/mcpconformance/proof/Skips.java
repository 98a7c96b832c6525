package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Just what a correct reference server gives the kit nothing to judge for. A check that stops running shows here. */
final class Skips {
    /** A call may be over before it can be cancelled or overtaken, on a busy machine or a server that makes calls wait. */
    private static final Set<String> BY_TIMING = Set.of("cancel.slow-call", "ping.during-call", "http.resume");

    /** The plain server's tools ask for nothing, run no task and change no list. {@link InteractiveServerTest} has these. */
    static final Pattern OF_INTERACTIVE_TOOLS = Pattern.compile(
            "(elicitation|sampling|mrtr)\\..*|tasks\\.(?!(list|list-result|invalid-cursor|unknown-id|capability|undeclared-ignored)$).*"
                    + "|concurrency.(answers|unanswered)|capability.(lacking-client|declared-only)|notification.list-changed");

    private static final String OF_OTHER_ERAS = "discover.fallback version.initialize-diagnostic";
    private static final String OF_BOTH_ERAS =
            "cancel.by-server id.server-request progress.own-tokens tools.embedded-capability tools.example "
                    + OF_OTHER_ERAS;

    private static final String WITHOUT_A_GOOD_CALL = """
      concurrency.slow-then-quick logging.capability message.method-and-params message.rpc-prefix notification.no-id
      notification.shape progress.increasing progress.known-token progress.stop progress.tokens stdio.drain-on-eof
      tasks.undeclared-ignored tools.call tools.name-case tools.no-arguments tools.structured-conforms
      tools.structured-text-copy concurrency.tool-errors
      """;

    private static final String WITHOUT_A_CALL =
            WITHOUT_A_GOOD_CALL + "tools.call-result tools.explore tools.validate-input tools.wide-integer ";

    private static final Map<String, String> MORE = Map.of(
            "error-beside-schema", "tools.structured-conforms tools.structured-text-copy",
            "failing-tools", WITHOUT_A_GOOD_CALL,
            "no-safe-tools", WITHOUT_A_CALL,
            "no-templates", "resources.templates",
            "no-tools", WITHOUT_A_CALL + """
         concurrency.tool-calls jsonschema.prefer-2020-12 jsonschema.valid tools.definition
         tools.header-annotation tools.list tools.list-connection-independent tools.list-order tools.name
         tools.name-unique tools.schema-object tools.unknown hosts.array-items hosts.description hosts.property-name
         hosts.root-union hosts.schema-rewritten hosts.tool-count hosts.tool-name
         """,
            "silent-on-invalid", """
         error.batch error.fractional-id error.no-method error.not-a-message error.object-id error.params-not-object
         error.wrong-jsonrpc
         """,
            "tools-only", """
         completion.complete completion.missing-argument completion.result completion.unknown-prompt content.annotations
         icons.shape prompts.definition prompts.get prompts.list prompts.list-connection-independent prompts.messages
         prompts.missing-argument prompts.unknown-name resources.contents resources.definition resources.list
         resources.list-connection-independent resources.not-found resources.read resources.subscribe resources.templates
         resources.uri resources.validate-uri tasks.invalid-cursor tasks.list tasks.list-result tasks.unknown-id
         """);

    private static final Map<String, String> FEWER = Map.of(
            "discover-ignored",
            OF_OTHER_ERAS,
            "discover-poisons",
            OF_OTHER_ERAS,
            "older-era-only",
            OF_OTHER_ERAS,
            "echoing-tool",
            "tools.embedded-capability",
            "own-requests",
            "id.server-request");

    private Skips() {}

    /** For a server of both eras, over stdio. */
    static void assertOfVariant(RunResults run, String variant) {
        Set<String> expected = ids(OF_BOTH_ERAS + " " + MORE.getOrDefault(variant, ""));
        expected.removeAll(ids(FEWER.getOrDefault(variant, "")));
        assertThat(skipped(run)).as(variant).containsExactlyInAnyOrderElementsOf(expected);
    }

    /** For the plain server, when it speaks only this revision. */
    static void assertOfRevision(RunResults run, Revision revision, TransportKind transport) {
        Set<String> expected = ids("cancel.by-server tools.embedded-capability tools.example "
                + (revision.era() == Era.HANDSHAKE
                        ? "id.server-request progress.own-tokens http.preflight"
                        : "http.preflight"));
        Catalogue.selectable().stream()
                .filter(check -> check.area().equals("auth"))
                .forEach(check -> expected.add(check.id()));
        expected.removeIf(check -> !Catalogue.find(check).orElseThrow().appliesTo(revision, transport));

        assertThat(skipped(run)).containsExactlyInAnyOrderElementsOf(expected);
    }

    private static Stream<String> skipped(RunResults run) {
        return run.results().stream()
                .filter(result -> result.verdict() == Verdict.SKIP)
                .map(CheckResult::check)
                .filter(check -> !BY_TIMING.contains(check)
                        && !OF_INTERACTIVE_TOOLS.matcher(check).matches())
                .distinct();
    }

    private static Set<String> ids(String words) {
        return Pattern.compile("\\s+").splitAsStream(words).collect(Collectors.toCollection(TreeSet::new));
    }
}
