package dev.mcpconformance.internal.spec;

import static java.util.Map.entry;

import java.util.Locale;
import java.util.Map;

/** Turns a requirement's source into a link for one revision, since pages and sections moved between revisions. */
public final class SpecLinks {
    private static final String SITE = "https://modelcontextprotocol.io/specification/";
    private static final String JSON_RPC = "https://www.jsonrpc.org/specification#";
    private static final Map<String, String> JSON_RPC_SECTIONS = Map.of(
            "4", "request_object", "4.1", "notification", "5", "response_object", "5.1", "error_object", "6", "batch");

    /** Pages that begin like this exist only since that revision. A server may use an older one, and still be held to them. */
    private static final Map<String, Revision> SINCE = Map.ofEntries(
            entry("basic/authorization#authorization-server-discovery", Revision.V2025_06_18),
            entry("basic/authorization#token-theft", Revision.V2025_06_18),
            entry("basic/index#meta", Revision.V2025_06_18),
            entry("basic/index#messages", Revision.V2025_03_26),
            entry("basic/lifecycle#timeouts", Revision.V2025_03_26),
            entry("basic/transports#protocol-version-header", Revision.V2025_06_18),
            entry("client/elicitation#error-handling", Revision.V2025_11_25),
            entry("client/elicitation#form-mode", Revision.V2025_11_25),
            entry("server/tools#structured-content", Revision.V2025_06_18));

    /** The last revision with a handshake is the last that has these, or has them in this place. */
    private static final String GONE_WITH_THE_HANDSHAKE =
            "basic/(lifecycle|transports#|utilities/).*|schema#Initialize.*";

    private SpecLinks() {}

    public static String of(String source, Revision revision) {
        if (source.startsWith("jsonrpc#")) {
            return JSON_RPC + JSON_RPC_SECTIONS.getOrDefault(source.substring("jsonrpc#".length()), "overview");
        }
        Revision nearest = nearestWith(source, revision);
        String page = nearest.era() == Era.HANDSHAKE ? beforeTheMove(source) : source;
        if (page.startsWith("schema")) {
            // The schema has had a page of its own since 2025-06-18.
            page = nearest.isBefore(Revision.V2025_06_18) ? "basic/index" : page.toLowerCase(Locale.ROOT);
        }
        if (nearest == Revision.V2024_11_05) {
            page = page.replace("basic/index", "basic/messages");
        }
        return SITE + nearest + "/" + page.replace("/index", "");
    }

    private static Revision nearestWith(String source, Revision revision) {
        if (source.endsWith("#http-with-sse")) {
            return TransportKind.SSE.describedBy(revision);
        }
        if (revision.era() == Era.STATELESS) {
            return source.matches(GONE_WITH_THE_HANDSHAKE) ? Era.HANDSHAKE.newest() : revision;
        }
        String page = beforeTheMove(source);
        boolean isOfStreamableHttp = page.matches("basic/transports#(?!stdio|security-warning).*");
        return SINCE.entrySet().stream()
                .filter(since -> page.startsWith(since.getKey()) && revision.isBefore(since.getValue()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(isOfStreamableHttp ? TransportKind.HTTP.describedBy(revision) : revision);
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
