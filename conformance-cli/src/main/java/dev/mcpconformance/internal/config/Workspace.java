package dev.mcpconformance.internal.config;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/**
 * The folder that a config file belongs to.
 *
 * @param isProject whether the file is a project's own, whose client starts servers in that folder
 */
record Workspace(Path folder, boolean isProject) {
    static Workspace of(Path config) {
        Path folder = requireNonNull(config.toAbsolutePath().normalize().getParent());
        return folder.endsWith(".vscode") || folder.endsWith(".cursor")
                ? new Workspace(requireNonNull(folder.getParent()), true)
                : new Workspace(folder, config.endsWith(".mcp.json"));
    }
}
