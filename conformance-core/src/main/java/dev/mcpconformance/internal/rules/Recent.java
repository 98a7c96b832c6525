package dev.mcpconformance.internal.rules;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A map that forgets its oldest entries, so that a rule's state stays bounded. */
final class Recent<K, V> {
    private static final int CAPACITY = 2000;

    private final Map<K, V> entries = new LinkedHashMap<>();

    /** Returns what the key had before. */
    Optional<V> put(K key, V value) {
        Optional<V> earlier = Optional.ofNullable(entries.put(key, value));
        if (entries.size() > CAPACITY) {
            entries.remove(entries.keySet().iterator().next());
        }
        return earlier;
    }

    Optional<V> get(K key) {
        return Optional.ofNullable(entries.get(key));
    }
}
