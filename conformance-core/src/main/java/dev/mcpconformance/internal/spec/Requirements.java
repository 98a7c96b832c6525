package dev.mcpconformance.internal.spec;

import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The table of requirements in {@code requirements.tsv}. Its rows are model-labelled. */
public final class Requirements {
    private static final Map<String, Requirement> BY_KEY = load();

    private Requirements() {}

    public static Requirement get(String key) {
        Requirement requirement = BY_KEY.get(key);
        if (requirement == null) {
            throw new IllegalArgumentException("No requirement has the key " + key);
        }
        return requirement;
    }

    public static Collection<Requirement> all() {
        return Collections.unmodifiableCollection(BY_KEY.values());
    }

    private static Map<String, Requirement> load() {
        Map<String, Requirement> byKey = new LinkedHashMap<>();
        Kit.rows("requirements.tsv").map(Requirements::parse).forEach(row -> byKey.put(row.key(), row));
        return byKey;
    }

    private static Requirement parse(String[] cells) {
        Revision from = Revision.of(cells[2]).orElseThrow();
        Revision to = Revision.of(cells[3]).orElse(Revision.newest());
        return new Requirement(
                cells[0],
                Requirement.Level.valueOf(cells[1]),
                EnumSet.range(from, to),
                cells[4],
                Requirement.Observable.valueOf(cells[5].toUpperCase(Locale.ROOT)),
                cells[6],
                cells[7]);
    }
}
