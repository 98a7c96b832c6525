package dev.mcpconformance.internal.checks.auth;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.oauth.AuthDiscovery;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Skip;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Unreachable;
import java.util.List;

/** A check that needs only the server's refusal, and so also runs when the kit is not let in. */
public record DiscoveryCheck(Check check, Judge judge) {
    /** It may end with a {@link Halt}. */
    @FunctionalInterface
    public interface Judge {
        List<Finding> judge(AuthDiscovery discovery, Revision revision);
    }

    static DiscoveryCheck of(Check.Builder description, Judge judge) {
        return new DiscoveryCheck(
                description.run(server -> judge.judge(
                                Gate.of(server).requireShut().discovery(),
                                server.survey().revision())
                        .forEach(server::report)),
                judge);
    }

    public CheckInfo info() {
        return check.info();
    }

    /** With no session. The run has an error already, so nothing here adds another. */
    public Tally judgeAlone(AuthDiscovery discovery, Revision revision) {
        Tally tally = new Tally();
        try {
            judge.judge(discovery, revision).forEach(tally::add);
            tally.judged();
        } catch (Halt halt) {
            tally.skipped(halt.skip());
        } catch (Unreachable absence) {
            tally.skipped(Skip.blocked(String.valueOf(absence.getMessage())));
        }
        return tally;
    }
}
