package dev.mcpconformance.internal.api;

/** A published value, and the internal one behind it. */
public abstract class Facade<T> {
    final T behind;

    protected Facade(T behind) {
        this.behind = behind;
    }
}
