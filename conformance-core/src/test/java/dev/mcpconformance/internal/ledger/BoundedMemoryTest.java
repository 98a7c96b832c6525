package dev.mcpconformance.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The ledger holds only so much, and loses no exchange for that. */
class BoundedMemoryTest {
    private final Traffic traffic = new Traffic(64 << 10);

    @Test
    void oldExchangesLeaveAndAnOpenRequestStays() {
        Exchange slow = traffic.ping("'slow'");
        for (int id = 1; id <= 5000; id++) {
            traffic.roundTrip(id);
            assertThat(id - traffic.settled.size()).isLessThan(40);
        }
        traffic.serve("'slow'");
        traffic.close();

        assertThat(slow.fate()).isInstanceOf(Fate.Answered.class);
        assertThat(traffic.settled).hasSize(5001).doesNotHaveDuplicates();
    }

    @Test
    void aDuplicateOfAnExchangeThatLeftIsStillTold() {
        IntStream.range(0, 200).forEach(traffic::roundTrip);
        traffic.serve(0);
        traffic.close();

        assertThat(traffic.strays).hasSize(1);
    }

    @Test
    void aFloodOfOrphansIsExplainedAsItComes() {
        IntStream.range(0, 5000).forEach(traffic::serve);

        assertThat(traffic.strays).hasSizeGreaterThanOrEqualTo(4000);
    }

    @Test
    void endlessOddInputIsNotKeptAsAChain() {
        Exchange last = traffic.send("not JSON");
        for (int line = 0; line < 5000; line++) {
            last = traffic.send("not JSON");
        }

        assertThat(Stream.iterate(
                        Optional.of(last), Optional::isPresent, input -> input.flatMap(Exchange::oddInputBefore)))
                .hasSizeLessThan(200);
    }
}
