package dev.mcpconformance.internal.spec;

/** The reserved members of {@code _meta}. */
public final class MetaKey {
    public static final String PROTOCOL_VERSION = "io.modelcontextprotocol/protocolVersion";
    public static final String CLIENT_CAPABILITIES = "io.modelcontextprotocol/clientCapabilities";
    public static final String CLIENT_INFO = "io.modelcontextprotocol/clientInfo";
    public static final String SERVER_INFO = "io.modelcontextprotocol/serverInfo";

    public static final String LOG_LEVEL = "io.modelcontextprotocol/logLevel";
    public static final String RELATED_TASK = "io.modelcontextprotocol/related-task";
    public static final String SUBSCRIPTION_ID = "io.modelcontextprotocol/subscriptionId";

    private MetaKey() {}
}
