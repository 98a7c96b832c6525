package dev.mcpconformance.internal.diagnosis;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What real clients report when a server is at fault, and the checks that find the cause. */
public enum ClientError {
    UNKNOWN_MESSAGE_ID(
            "@ai-sdk/mcp",
            "Received a response for an unknown message ID",
            "A reply's id matched no open call. If the call hangs, its reply carried another id. If it succeeds, the reply was a duplicate, answered a notification, or came after the client gave up.",
            "id.*",
            "response.duplicate",
            "response.unsolicited",
            "notification.no-reply"),
    NO_MESSAGE_ID(
            "@ai-sdk/mcp",
            "Received a response without a message ID",
            "An error came with no id. If the call hangs, the error was its reply. Otherwise it answered a notification.",
            "id.*",
            "notification.no-reply"),
    MISMATCHED_ID(
            "claw-code",
            "used mismatched id",
            "This client takes the next message for the reply, and compares the id with its type. The id was changed, or an extra reply came first.",
            "id.*",
            "response.duplicate",
            "response.unsolicited",
            "notification.no-reply"),
    UNSUPPORTED_VERSION(
            "claw-code",
            "used unsupported jsonrpc version",
            "The reply's jsonrpc member is a string other than \"2.0\".",
            "message.jsonrpc-version"),
    REQUEST_ID_MISMATCH(
            "openwork's probe",
            "request_id_mismatch",
            "This client sends string ids, and the result did not carry the same string.",
            "id.*"),
    INVALID_ENVELOPE(
            "openwork's probe",
            "invalid_jsonrpc_envelope",
            "The reply's jsonrpc is not \"2.0\", its result is not an object, or the result of initialize has no protocolVersion.",
            "message.jsonrpc-version",
            "response.result-*",
            "batch.not-sent",
            "lifecycle.*"),
    PAGINATION(
            "openwork's probe",
            "pagination_unsupported",
            "tools/list gave a nextCursor. That is legal, but this client reads only one page. Leave the cursor out of the last page, or send all tools in one.",
            "tools.list*");

    private final String client;
    private final String text;
    private final String meaning;
    private final String checks;

    ClientError(String client, String text, String meaning, String... checks) {
        this.client = client;
        this.text = text;
        this.meaning = meaning;
        this.checks = String.join(",", checks);
    }

    /** The errors that this pasted text holds, or is a telling part of, in any letter case and spacing. */
    public static List<ClientError> in(String pasted) {
        String words = words(pasted);
        return Stream.of(values())
                .filter(error -> words.contains(words(error.text))
                        || (words.contains(" ") && words(error.text).contains(words)))
                .toList();
    }

    private static String words(String text) {
        return text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", " ").strip();
    }

    public String client() {
        return client;
    }

    public String text() {
        return text;
    }

    public String meaning() {
        return meaning;
    }

    /** Patterns for {@code --only}, with commas between. */
    public String checks() {
        return checks;
    }
}
