package dev.mcpconformance.internal.diagnosis;

import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.ledger.IdChange;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the users of real clients see when their client meets such a reply, as lines of evidence.
 * docs/my-call-hangs.md says where each fact comes from.
 */
public final class Effects {
    private static final String LABEL = "effect";
    private static final String HANGS = " and the call hangs";

    private static final Set<IdChange> OF_ANY_ID =
            Set.of(IdChange.STRINGIFIED, IdChange.SHIFTED, IdChange.CONSTANT, IdChange.COUNTER, IdChange.PREVIOUS);

    private Effects() {}

    /** Each client is named only if it sends ids like this one, or the change befalls any id of its type. */
    public static List<Evidence> ofChangedId(Id sent, Fate.IdChanged fate) {
        Message reply = fate.reply();
        boolean general = OF_ANY_ID.contains(fate.change()) && !sent.isBeyondJavaScript();
        List<Evidence> effects = new ArrayList<>();
        Id received = reply.id();
        if (sent instanceof Id.Whole whole
                && (general || (whole.value().signum() >= 0 && whole.value().bitLength() < Integer.SIZE))) {
            boolean sameNumber =
                    !received.isNullOrAbsent() && received.json().asText().matches(whole.value() + "(\\.0+)?");
            effects.add(
                    sameNumber
                            ? line("@ai-sdk/mcp takes the id for the same number, and the call succeeds")
                            : aiSdk(reply, HANGS));
            clawCode(reply, "the call").ifPresent(effects::add);
        } else if (sent instanceof Id.Text text
                && (general || text.value().matches("[a-z][a-z0-9-]*"))
                && !reply.isError()
                && isOverHttp(reply)) {
            effects.add(reports(ClientError.REQUEST_ID_MISMATCH, ""));
        }
        return effects;
    }

    /** A reply that no call waits for: a second one, or one to a notification or to nothing. */
    public static List<Evidence> ofExtraReply(Message reply) {
        return Stream.concat(Stream.of(aiSdk(reply, " and goes on")), clawCode(reply, "the next call").stream())
                .toList();
    }

    public static List<Evidence> ofWrongVersion(Message message) {
        if (!message.isReply()) {
            return List.of();
        }
        List<Evidence> effects =
                new ArrayList<>(List.of(line("@ai-sdk/mcp refuses the reply as invalid" + outcomeOfInvalid(message))));
        if (isOverHttp(message)) {
            effects.add(reports(ClientError.INVALID_ENVELOPE, ""));
        } else if (message.json().path("jsonrpc").isTextual()) {
            effects.add(reports(ClientError.UNSUPPORTED_VERSION, " and fails the call"));
        }
        return effects;
    }

    private static Evidence aiSdk(Message reply, String outcome) {
        if (reply.id().isValid() || Json.isWhole(reply.id().json())) {
            return reports(ClientError.UNKNOWN_MESSAGE_ID, outcome);
        }
        return reply.id().equals(Id.ABSENT) && reply.isError()
                ? reports(ClientError.NO_MESSAGE_ID, outcome)
                : line("@ai-sdk/mcp refuses the reply as invalid" + outcome);
    }

    private static String outcomeOfInvalid(Message reply) {
        return isOverHttp(reply) ? "" : HANGS;
    }

    /** It speaks stdio, and can read an id that is an unsigned 64-bit number, a string or null. */
    private static Optional<Evidence> clawCode(Message reply, String which) {
        Id id = reply.id();
        boolean readable = id instanceof Id.Text
                || id.equals(Id.NULL)
                || (id instanceof Id.Whole whole
                        && whole.value().signum() >= 0
                        && whole.value().bitLength() <= Long.SIZE);
        return readable && !isOverHttp(reply)
                ? Optional.of(reports(ClientError.MISMATCHED_ID, " and fails " + which))
                : Optional.empty();
    }

    private static boolean isOverHttp(Message message) {
        return message.frame().carrier().isPresent();
    }

    private static Evidence reports(ClientError error, String outcome) {
        return line(error.client() + " reports \"" + error.text() + "\"" + outcome);
    }

    private static Evidence line(String text) {
        return Evidence.of(LABEL, text);
    }
}
