package dev.mcpconformance.internal.engine.confirm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.internal.run.Settings;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class ShrinkerTest {
    private static final List<Integer> STEPS = IntStream.range(0, 40).boxed().toList();

    @Property(tries = 200, seed = "12")
    void keepsJustWhatIsNeededAndItsOrder(@ForAll @Size(min = 1, max = 4) Set<@IntRange(max = 39) Integer> needed) {
        assertThat(Shrinker.minimize(STEPS, rest -> rest.containsAll(needed)))
                .containsExactlyElementsOf(new TreeSet<>(needed));
    }

    @Property(tries = 40, seed = "12")
    void findsOneCauseAmongFortyWithinTheDefaultBudget(@ForAll @IntRange(max = 39) int cause) {
        AtomicInteger tries = new AtomicInteger();

        Shrinker.minimize(STEPS, rest -> tries.incrementAndGet() > 0 && rest.contains(cause));

        assertThat(tries)
                .hasValueLessThanOrEqualTo(
                        new Settings.Builder().build().limits().shrinks());
    }

    @Example
    void leavesOneStepEvenIfAnyWouldDo() {
        assertThat(Shrinker.minimize(STEPS, rest -> true)).hasSize(1);
    }
}
