package dev.mcpconformance.internal.result;

import java.util.List;
import java.util.Optional;

/**
 * How far a run got into the server's tools.
 *
 * @param next what to do about those that went untested
 */
public record ToolReach(List<Row> tools, Optional<String> next) {
    public static final ToolReach NONE = new ToolReach(List.of(), Optional.empty());

    /**
     * One tool, over all revisions. Its text is masked, and not yet escaped.
     *
     * @param note why no call succeeded; empty if one did
     */
    public record Row(String name, long calls, long succeeded, String note) {}

    public long called() {
        return tools.stream().filter(tool -> tool.calls() > 0).count();
    }
}
