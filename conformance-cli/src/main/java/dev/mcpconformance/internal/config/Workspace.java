package dev.mcpconformance.internal.config;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/**
 * The folder that a config file belongs to.
 *
 * @param isProject whether the file is a project's own, whose client starts servers in that folder
 */
record Workspace(Path folder, boolean isProject) {
    static Workspace of(Path config, Surroundings surroundings) {
        Path folder = folderOf(config);
        return switch (String.valueOf(folder.getFileName())) {
            case ".vscode", ".cursor" -> new Workspace(requireNonNull(folder.getParent()), true);
            // In the home folder these serve all projects, and the client works in the folder where it was started.
            case ".gemini", ".zed", ".codex" ->
                surroundings.home().equals(folder.getParent())
                        ? new Workspace(surroundings.directory(), false)
                        : new Workspace(requireNonNull(folder.getParent()), true);
            default -> new Workspace(folder, config.endsWith(".mcp.json"));
        };
    }

    static Path folderOf(Path config) {
        return requireNonNull(config.toAbsolutePath().normalize().getParent());
    }

    /** A path of the file, which may be relative or start from the home folder. */
    Path resolve(String path) {
        if (path.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("A path has a null character.");
        }
        return folder.resolve(withHome(path));
    }

    static String withHome(String path) {
        return path.startsWith("~/") ? System.getProperty("user.home") + path.substring(1) : path;
    }
}
