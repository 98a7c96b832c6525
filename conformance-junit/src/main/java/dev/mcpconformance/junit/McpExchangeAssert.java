package dev.mcpconformance.junit;

import org.assertj.core.api.AbstractAssert;

/** Assertions on a reply. Each waits as long as it must. A failure shows the frames, and ends the connection. */
public final class McpExchangeAssert extends AbstractAssert<McpExchangeAssert, McpExchange> {
    McpExchangeAssert(McpExchange exchange) {
        super(exchange, McpExchangeAssert.class);
    }

    /** The reply has the id that was sent, in type and value. */
    public McpExchangeAssert echoesId() {
        actual.expectations.expectSameId();
        return this;
    }

    /** The reply is a JSON-RPC error with this code. */
    public McpExchangeAssert hasErrorCode(int code) {
        actual.expectations.expectErrorCode(code);
        return this;
    }

    /**
     * The reply has this value at this place. The order of an object's members does not matter.
     *
     * @param pointer a JSON pointer, such as {@code /result/content/0/text}
     * @param json the value as JSON, so a string has its quotes
     */
    public McpExchangeAssert hasJsonAt(String pointer, String json) {
        actual.expectations.expectJsonAt(pointer, json);
        return this;
    }

    /** No reply comes within the silence window after the answer to a later request. */
    public McpExchangeAssert hasNoReply() {
        actual.expectations.expectSilence();
        return this;
    }
}
