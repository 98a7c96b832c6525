package dev.mcpconformance.junit;

import dev.mcpconformance.internal.engine.Conversation;
import dev.mcpconformance.internal.junit.Expectations;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;
import org.assertj.core.api.AssertProvider;

/** Something that was sent, and what comes of it. Give it to AssertJ's {@code assertThat}. */
public final class McpExchange implements AssertProvider<McpExchangeAssert> {
    final Expectations expectations;

    McpExchange(Conversation conversation, Exchange exchange) {
        this.expectations = new Expectations(conversation, exchange);
    }

    /** Waits for the reply, and returns its JSON text. The test fails if none comes. */
    public String reply() {
        return Json.write(expectations.reply().json());
    }

    /** Waits for the reply, and returns the JSON text of the first eight requests that the server made of the client for this one. */
    public List<String> asked() {
        return expectations.asked().stream()
                .map(request -> Json.write(request.json()))
                .toList();
    }

    @Override
    public McpExchangeAssert assertThat() {
        return new McpExchangeAssert(this);
    }
}
