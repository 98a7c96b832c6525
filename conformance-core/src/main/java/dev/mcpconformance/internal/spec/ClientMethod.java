package dev.mcpconformance.internal.spec;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a server can ask of its client, beside a ping. */
public enum ClientMethod {
    ELICITATION("elicitation/create", "elicitation"),
    SAMPLING("sampling/createMessage", "sampling"),
    ROOTS("roots/list", "roots");

    /** The requests of a client in whose course a server may ask. */
    public static final Set<String> ASKED_IN = Set.of("tools/call", "prompts/get", "resources/read");

    private final String method;
    private final String capability;

    ClientMethod(String method, String capability) {
        this.method = method;
        this.capability = capability;
    }

    public static Optional<ClientMethod> of(String method) {
        return Stream.of(values()).filter(kind -> kind.method.equals(method)).findFirst();
    }

    public String method() {
        return method;
    }

    /** What a client declares that takes it. */
    public String capability() {
        return capability;
    }
}
