package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import java.util.List;

/** The server uses only what it declared. */
final class CapabilityRules {
    static final List<Rule> ALL =
            List.of(rule("logging.capability", "A server that sends log messages declares logging")
                    .verifies("logging.capability")
                    .whenUnseen("The server sent no log message.")
                    .onMessages(message -> message.method().equals("notifications/message"), (message, context) -> {
                        if (context.negotiated()
                                .serverCapabilities()
                                .filter(declared -> !declared.has("logging"))
                                .isPresent()) {
                            context.fail(
                                    message,
                                    "The server sent a log message, and its capabilities have no \"logging\". Declare it, or log to stderr.");
                        }
                    }));

    private CapabilityRules() {}
}
