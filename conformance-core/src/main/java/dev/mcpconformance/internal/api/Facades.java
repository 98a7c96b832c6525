package dev.mcpconformance.internal.api;

import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.run.SystemProperties;

/** Not part of {@link Facade}, whose static methods the published types would inherit. */
public final class Facades {
    private Facades() {}

    public static <T> T behind(Facade<T> facade) {
        return facade.behind;
    }

    /** The defaults, changed by the options, and then by system properties. */
    public static Settings.Builder settings(Facade<SettingsChange> options) {
        Settings.Builder settings = new Settings.Builder();
        behind(options).applyTo(settings);
        SystemProperties.applyTo(settings);
        return settings;
    }
}
