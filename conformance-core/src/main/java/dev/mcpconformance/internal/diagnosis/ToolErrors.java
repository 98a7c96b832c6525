package dev.mcpconformance.internal.diagnosis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.regex.Pattern;

/** What a tool says when a call does not succeed. */
public final class ToolErrors {
    private static final int WIDTH = 160;
    private static final int LONGEST_IN_FULL = 8000;

    /**
     * SDKs put what a handler throws into a result with isError, as they do a refusal of its arguments. Only the words of
     * a runtime, or of an SDK's check of the output, tell the two apart.
     */
    private static final Pattern OF_A_BUG = Pattern.compile(
            "(?i:internal (server )?error|output validation|invalid structured content|no structured (content|output))"
                    + "|\\b(Reference|Attribute|Name|Import|ModuleNotFound|NotImplemented|UnboundLocal)Error\\b"
                    + "|\\b(NullPointer|NullReference|ClassCast)Exception\\b|Traceback \\(most recent call last\\)"
                    + "|Cannot read propert|is not a function|is not defined|object has no attribute|nil pointer dereference");

    private static final Pattern OF_A_LIMIT = Pattern.compile(
            "(?i)rate.?limit|too many (\\w+ )?(requests|calls)|throttl|quota|\\b429\\b|slow down|overloaded|(?<!resource )\\bbusy\\b|at capacity"
                    + "|concurren\\w+ limit|(try again|retry) (later|in|after|shortly)");

    /** Before 2026-07-28 there is no code for it, so the words must name both what is lacking and the lack. */
    private static final List<Pattern> OF_A_MISSING_CAPABILITY = List.of(
            Pattern.compile(
                    "(?i)elicit|client.{0,80}(sampling|roots|capabilit)|(sampling|roots)(.{0,80}(client|capabilit)|( is| are)? (not |un))"),
            Pattern.compile("(?i)support|capabilit|declare|advertise|available|requires|needs"));

    private ToolErrors() {}

    /** Whether the tool itself is at fault, whatever its arguments were. */
    public static boolean isInternal(Message reply) {
        return (reply.hasErrorCode(ErrorCode.INTERNAL_ERROR) || says(reply, OF_A_BUG)) && !lacksACapability(reply);
    }

    /** Whether it refuses in the words of a limit on load. */
    public static boolean isLimit(Message reply) {
        return reply.hasErrorCode(429) || says(reply, OF_A_LIMIT);
    }

    /** Whether the call was refused for a capability that the kit has not declared, or until its user has opened a URL. */
    public static boolean needsMoreOfItsClient(Exchange call) {
        // A tool that has been given all that it asked for may speak of elicitation in any error.
        return call.reply()
                .filter(reply -> reply.asksForInput() ? !call.interaction().isEndless() : lacksACapability(reply))
                .filter(reply -> !call.interaction().wasAccepted() || reply.hasErrorCode(ErrorCode.MISSING_CAPABILITY))
                .isPresent();
    }

    private static boolean lacksACapability(Message reply) {
        return reply.hasErrorCode(ErrorCode.MISSING_CAPABILITY)
                || reply.hasErrorCode(ErrorCode.URL_ELICITATION_REQUIRED)
                || OF_A_MISSING_CAPABILITY.stream().allMatch(part -> says(reply, part));
    }

    /** Whether it is a refusal in such words. */
    public static boolean says(Message reply, Pattern pattern) {
        return !reply.isSuccess()
                && pattern.matcher(Excerpts.cut(words(reply), 2000)).find();
    }

    /** How a call ended that did not succeed. It completes "It …". */
    public static String outcome(Exchange call) {
        if (call.call().startedTask().isPresent()
                && (call.isCancelled()
                        || call.startedTask().isPresent()
                        || call.reply()
                                .filter(reply -> reply.answer().isMissingNode())
                                .isPresent())) {
            return "started a task that gave no result";
        }
        if (call.isCancelled() && call.waited().isEmpty()) {
            return (call.isInteractive() ? "asked for input, got it, and " : "")
                    + (call.hadProgress()
                            ? "was cancelled while it reported progress"
                            : "was cancelled after a second");
        }
        return call.reply()
                .filter(reply -> call.isAnsweredInTime())
                .map(reply -> reply.asksForInput()
                        ? call.interaction().isEndless()
                                ? "never stopped asking for input"
                                : "was left while it asked for input"
                        : (call.interaction().wasRefused() ? "asked the user, who declined, and then " : "")
                                + "answered " + quote(reply))
                .orElse("got no reply in time");
    }

    /** The error in the server's own words, on one line and in quotes. */
    public static String quote(Message reply) {
        String quoted =
                Json.quote(Excerpts.cut(Excerpts.cut(words(reply), 2000).strip().replaceAll("\\s+", " "), WIDTH));
        return reply.isError() ? "error " + Excerpts.of(reply.error().path("code")) + " " + quoted : quoted;
    }

    /** The whole error, which the excerpt of a frame may hide. There is none for a success. */
    public static List<Evidence> inFull(Message reply) {
        if (reply.isSuccess() || reply.asksForInput() || reply.answer().isMissingNode()) {
            return List.of();
        }
        JsonNode content = reply.result().path("content");
        boolean isOneText = content.size() == 1 && content.at("/0/text").isTextual();
        return Excerpts.cut(isOneText ? words(reply) : Json.write(reply.answer()), LONGEST_IN_FULL)
                .lines()
                .filter(line -> !line.isBlank())
                .map(line -> Evidence.of("error", line))
                .toList();
    }

    private static String words(Message reply) {
        return (reply.isError() ? reply.error().path("message") : reply.result().at("/content/0/text")).asText();
    }
}
