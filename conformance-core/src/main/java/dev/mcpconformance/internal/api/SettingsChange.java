package dev.mcpconformance.internal.api;

import dev.mcpconformance.internal.run.Settings;

/** What published options do to the settings. JDK 17's Javadoc crashes on a published type that names {@link Settings.Builder}. */
@FunctionalInterface
public interface SettingsChange {
    void applyTo(Settings.Builder settings);
}
