package dev.mcpconformance.internal.spec;

import java.util.Locale;
import java.util.Map;

/** Turns a requirement's source into a link for one revision, since pages moved between revisions. */
public final class SpecLinks {
    private static final String SITE = "https://modelcontextprotocol.io/specification/";
    private static final String JSON_RPC = "https://www.jsonrpc.org/specification#";
    private static final Map<String, String> JSON_RPC_SECTIONS = Map.of(
            "4", "request_object", "4.1", "notification", "5", "response_object", "5.1", "error_object", "6", "batch");

    private SpecLinks() {}

    public static String of(String source, Revision revision) {
        if (source.startsWith("jsonrpc#")) {
            return JSON_RPC + JSON_RPC_SECTIONS.getOrDefault(source.substring("jsonrpc#".length()), "overview");
        }
        String page = revision.era() == Era.HANDSHAKE ? beforeTheMove(source) : source;
        // A server may agree on a revision that does not describe the transport it is reached by.
        if (source.endsWith("#http-with-sse")) {
            return SITE + Revision.V2024_11_05 + "/" + source;
        }
        if (page.startsWith("schema#")) {
            // The schema has had a page of its own since 2025-06-18.
            page = revision.isBefore(Revision.V2025_06_18) ? "basic/index" : page.toLowerCase(Locale.ROOT);
        }
        if (revision == Revision.V2024_11_05) {
            page = page.replace("basic/index", "basic/messages");
        }
        return SITE + revision + "/" + page.replace("/index", "");
    }

    private static String beforeTheMove(String source) {
        return source.replaceFirst("#(result|error)-responses$", "#responses")
                .replace("basic/patterns/", "basic/utilities/")
                .replaceFirst("basic/authorization/[a-z-]+", "basic/authorization")
                .replace("basic/transports/stdio#shutdown", "basic/lifecycle#shutdown")
                .replaceFirst("basic/transports/(stdio|streamable-http).*", "basic/transports#$1")
                .replace("basic/transports/index#messages", "basic/transports");
    }
}
