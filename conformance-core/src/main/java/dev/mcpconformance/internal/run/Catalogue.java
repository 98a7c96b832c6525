package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Checks;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.rules.ClientRules;
import dev.mcpconformance.internal.rules.Rule;
import dev.mcpconformance.internal.rules.Rules;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Everything that can appear in a report. */
public final class Catalogue {
    public static final CheckInfo START = CheckInfo.of("lifecycle.start", "The server starts and speaks JSON-RPC")
            .withSource("basic/transports/index");
    public static final CheckInfo LOGIN = CheckInfo.of(
                    "auth.login", "The kit reaches the authorization server, and gets a token")
            .withTransports(TransportKind.HTTP, TransportKind.SSE)
            .withSource("basic/authorization/index");
    public static final CheckInfo LIMIT = CheckInfo.of("lifecycle.limits", "The server stays within the kit's limits");
    public static final CheckInfo COVERAGE = CheckInfo.of("lifecycle.coverage", "The run judges something");
    public static final CheckInfo INCOMPLETE = CheckInfo.of("lifecycle.incomplete", "The run gets through its plan")
            .withDetail(
                    "Names what cut it short, such as a rate limit that does not lift, a gateway's errors, sessions that vanish or a list that only errs.");
    public static final CheckInfo REQUESTED =
            CheckInfo.of("version.requested", "The server speaks the revision that was asked for");
    public static final CheckInfo NAMED_TOOL = CheckInfo.of(
                    "tools.named", "A named tool exists and succeeds, and a pattern matches a tool")
            .withSource("server/tools");

    public static final CheckInfo RECORDING =
            CheckInfo.of("lifecycle.recording", "The recording has no gap").withSource("");

    public static final CheckInfo REPORTS = CheckInfo.of(
                    "lifecycle.reports", "Each report, and any other file that was asked for, is written")
            .withSource("");

    /** Appears only when it fails. */
    public static final CheckInfo BASELINE = CheckInfo.of(
                    "lifecycle.baseline", "The baseline lists nothing that now passes")
            .withSource("");

    /** What a run needs. These appear only when they are not met, and cannot be selected. */
    public static final List<CheckInfo> PRECONDITIONS =
            List.of(START, LOGIN, INCOMPLETE, LIMIT, COVERAGE, REQUESTED, NAMED_TOOL, RECORDING, REPORTS);

    private Catalogue() {}

    /** The checks and then the rules. */
    public static List<CheckInfo> selectable() {
        return Stream.concat(
                        Checks.ALL.stream().map(Check::info), Rules.ALL.stream().map(Rule::info))
                .toList();
    }

    /** Those, and the rules for a client, which only an audit applies. */
    public static List<CheckInfo> listed() {
        return Stream.concat(selectable().stream(), ClientRules.ALL.stream().map(Rule::info))
                .toList();
    }

    public static Optional<CheckInfo> find(String id) {
        return Stream.of(listed(), PRECONDITIONS, List.of(BASELINE))
                .flatMap(List::stream)
                .filter(check -> check.id().equalsIgnoreCase(id))
                .findFirst();
    }
}
