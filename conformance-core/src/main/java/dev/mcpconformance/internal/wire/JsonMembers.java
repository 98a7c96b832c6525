package dev.mcpconformance.internal.wire;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.recording.Entry;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The members of a JSON object, in order. Nearly all objects have only a few, and for two of them one flat array takes less
 * than a third of the room of a hash map.
 */
final class JsonMembers extends AbstractMap<String, JsonNode> {
    /** An object with more moves to a hash map, so that no search is long. */
    static final int MOST_FLAT = 32;

    /** Each name, followed by its value. */
    private @Nullable Object[] slots = new Object[4];

    private int count;
    private @Nullable Map<String, JsonNode> hashed;

    @Override
    public int size() {
        return hashed == null ? count : hashed.size();
    }

    @Override
    public boolean containsKey(Object name) {
        return get(name) != null;
    }

    @Override
    public @Nullable JsonNode get(Object name) {
        if (hashed != null) {
            return hashed.get(name);
        }
        int index = indexOf(name);
        return index < 0 ? null : value(index);
    }

    @Override
    public @Nullable JsonNode put(String name, JsonNode value) {
        if (hashed != null) {
            return hashed.put(name, value);
        }
        int index = indexOf(name);
        if (index >= 0) {
            return replaceAt(index, value);
        }
        if (count == MOST_FLAT) {
            hashed = new LinkedHashMap<>(this);
            slots = new Object[0];
            count = 0;
            return hashed.put(name, value);
        }
        if (2 * count == slots.length) {
            slots = Arrays.copyOf(slots, 2 * slots.length);
        }
        slots[2 * count] = name;
        slots[2 * count + 1] = value;
        count++;
        return null;
    }

    @Override
    public @Nullable JsonNode remove(Object name) {
        return hashed == null ? super.remove(name) : hashed.remove(name);
    }

    @Override
    public Set<Entry<String, JsonNode>> entrySet() {
        return hashed == null ? new View<>(Member::new) : hashed.entrySet();
    }

    @Override
    public Set<String> keySet() {
        return hashed == null ? new View<>(this::name) : hashed.keySet();
    }

    @Override
    public Collection<JsonNode> values() {
        return hashed == null ? new View<>(this::value) : hashed.values();
    }

    private int indexOf(Object name) {
        for (int index = 0; index < count; index++) {
            if (name(index).equals(name)) {
                return index;
            }
        }
        return -1;
    }

    private String name(int index) {
        return (String) requireNonNull(slots[2 * index]);
    }

    private JsonNode value(int index) {
        return (JsonNode) requireNonNull(slots[2 * index + 1]);
    }

    private JsonNode replaceAt(int index, JsonNode value) {
        JsonNode earlier = value(index);
        slots[2 * index + 1] = value;
        return earlier;
    }

    private void removeAt(int index) {
        count--;
        System.arraycopy(slots, 2 * index + 2, slots, 2 * index, 2 * (count - index));
        Arrays.fill(slots, 2 * count, 2 * count + 2, null);
    }

    private final class Member extends SimpleEntry<String, JsonNode> {
        private static final long serialVersionUID = 1L;

        Member(int index) {
            super(name(index), value(index));
        }

        @Override
        public JsonNode setValue(JsonNode value) {
            JsonMembers.this.replace(getKey(), value);
            return super.setValue(value);
        }
    }

    /** Made anew for each use, since a view that is kept would add to the room that every object takes. */
    private final class View<T> extends AbstractSet<T> {
        private final IntFunction<T> at;

        View(IntFunction<T> at) {
            this.at = at;
        }

        @Override
        public int size() {
            return count;
        }

        @Override
        public Iterator<T> iterator() {
            return new Iterator<>() {
                private int next;

                @Override
                public boolean hasNext() {
                    return next < count;
                }

                @Override
                public T next() {
                    if (!hasNext()) {
                        throw new NoSuchElementException();
                    }
                    return at.apply(next++);
                }

                @Override
                public void remove() {
                    removeAt(--next);
                }
            };
        }

        /** The default of a set would tell streams that the order is free, and that no two values are equal. */
        @Override
        public Spliterator<T> spliterator() {
            return Spliterators.spliterator(this, Spliterator.ORDERED);
        }
    }
}
