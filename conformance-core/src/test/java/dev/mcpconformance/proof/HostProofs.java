package dev.mcpconformance.proof;

import static dev.mcpconformance.proof.Proof.advises;
import static dev.mcpconformance.proof.Proof.warns;

import java.util.List;
import java.util.stream.Stream;

/** The limits of hosts. A listing is all that these need; {@code HostRulesTest} has the finer cases. */
final class HostProofs {
    static final List<Proof> ALL = Stream.of(
                    warns("tool-name-with-dot", "hosts.tool-name", "Claude Desktop"),
                    warns("property-name-with-brackets", "hosts.property-name", "the property \"filter[id]\""),
                    warns("schema-root-union", "hosts.root-union", "refused by the Claude API and the OpenAI API"),
                    warns("array-without-items", "hosts.array-items", "/properties/ids is an array without items"),
                    advises("required-without-property", "hosts.schema-rewritten", "not among its properties"),
                    advises("description-empty", "hosts.description", "has no description"),
                    warns("too-many-tools", "hosts.tool-count", "The server lists 135 tools"))
            .map(proof -> proof.with(options -> options.only("hosts.*")))
            .toList();

    private HostProofs() {}
}
