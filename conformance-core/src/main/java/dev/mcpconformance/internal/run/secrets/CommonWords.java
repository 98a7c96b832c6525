package dev.mcpconformance.internal.run.secrets;

import dev.mcpconformance.internal.spec.Revision;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Values that are not looked for in other text, because masking them would garble the evidence and hide nothing. */
final class CommonWords {
    private static final Pattern LITERAL = Pattern.compile("(?i)true|false|null|none|bearer|basic|\\d{1,5}");
    private static final Pattern WEAK_PASSWORD =
            Pattern.compile("[a-z]{1,5}|secret|example|default|password|postgres|postgresql|mongodb|database");

    /** Any part of one of these words occurs in correct messages. */
    private static final String PROTOCOL =
            """
            jsonrpc method params result error code message data protocolVersion capabilities clientInfo serverInfo
            instructions experimental extensions listChanged supportedVersions resultType input_required inputRequests
            inputResponses requestState cacheScope private public initialize server/discover logging/setLevel tools/list
            tools/call prompts/list prompts/get resources/list resources/read resources/templates/list resources/subscribe
            resources/unsubscribe subscriptions/listen completion/complete sampling/createMessage elicitation/create
            roots/list tasks/list tasks/get tasks/result tasks/cancel notifications/initialized notifications/cancelled
            notifications/progress notifications/message notifications/resources/updated notifications/tools/list_changed
            notifications/prompts/list_changed notifications/resources/list_changed notifications/subscriptions/acknowledged
            io.modelcontextprotocol/subscriptionId progressToken requestId nextCursor name title description arguments
            inputSchema outputSchema structuredContent isError annotations readOnlyHint destructiveHint idempotentHint
            openWorldHint additionalProperties properties required type object string number integer boolean array text
            contents messages completions resourceTemplates uriTemplate resource_link mimeType assistant endpoint stdio
            application/json text/event-stream text/plain streamable-http localhost 127.0.0.1 mcp-conformance
            """ + Stream.of(Revision.values()).map(Revision::date).collect(Collectors.joining(" "));

    private CommonWords() {}

    static boolean includes(String value) {
        return LITERAL.matcher(value).matches() || PROTOCOL.contains(value);
    }

    /** What a development database has for a password, and a server has in the names of its tools and resources. */
    static boolean isWeakPassword(String value) {
        return WEAK_PASSWORD.matcher(value).matches();
    }
}
