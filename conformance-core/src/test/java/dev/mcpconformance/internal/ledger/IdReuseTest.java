package dev.mcpconformance.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Ids that one session uses again after their replies. */
class IdReuseTest {
    private final Traffic traffic = new Traffic();

    @Test
    void eachOfHundredsOfNamesakesGetsItsOwnReply() {
        List<Exchange> requests =
                IntStream.range(0, 600).mapToObj(round -> traffic.roundTrip(0)).toList();
        traffic.close();

        assertThat(requests)
                .allMatch(request ->
                        request.replies().size() == 1 && request.latency().toMillis() == 1 && !request.sharesItsId());
    }

    @Test
    void aStringThatComesBackAsAnEarlierNumberIsCoerced() {
        for (int round = 0; round < 100; round++) {
            traffic.roundTrip(42);
            Exchange text = traffic.ping("'42'");
            traffic.serve(42);
            assertThat(text.isAnswered()).isTrue();
        }
        traffic.close();

        for (Exchange request : traffic.settled) {
            assertThat(request.replies()).hasSize(1);
            if (request.id() instanceof Id.Text) {
                assertThat(Traffic.changeOf(request)).isEqualTo(IdChange.COERCED);
            } else {
                assertThat(request.fate()).isInstanceOf(Fate.Answered.class);
            }
        }
    }

    @Test
    void aDuplicateIsNotLeftWithTheLookAlikeThatFollows() {
        Exchange number = traffic.roundTrip(42);
        Exchange text = traffic.ping("'42'");
        traffic.serve(42);
        traffic.serve("'42'");
        Exchange laterText = traffic.roundTrip("'42'");
        Exchange laterNumber = traffic.roundTrip(42);
        traffic.close();

        assertThat(number.replies()).hasSize(2);
        assertThat(List.of(text, laterText, laterNumber))
                .allMatch(request -> request.fate() instanceof Fate.Answered
                        && request.replies().size() == 1);
    }

    @Test
    void aDuplicateThatArrivedBeforeTheIdWasUsedAgainIsNoAnswer() {
        Exchange first = traffic.roundTrip(0);
        Frame unread = traffic.frame(Traffic.result(0));
        Exchange second = traffic.ping(0);

        traffic.ledger.accept(new Event.Received(unread));
        traffic.giveUp(second);
        traffic.close();

        assertThat(first.replies()).hasSize(2);
        assertThat(second.fate()).isInstanceOf(Fate.Hung.class);
    }

    @Test
    void aDuplicateGoesToTheNamesakeOfItsTime() {
        Exchange first = traffic.roundTrip(0);
        traffic.receive(Traffic.error(0, -32603));
        Exchange second = traffic.roundTrip(0);
        traffic.close();

        assertThat(first.replies()).hasSize(2);
        assertThat(second.replies()).hasSize(1);
        assertThat(traffic.strays).isEmpty();
    }

    @Test
    void theSameChangeToTheSameIdIsNoConstant() {
        for (int round = 0; round < 3; round++) {
            Exchange request = traffic.ping("''");
            traffic.serve("'fresh'");
            traffic.ledger.adoptOrphans(List.of(request));
        }
        traffic.close();

        assertThat(traffic.settled).extracting(Traffic::changeOf).containsOnly(IdChange.UNRELATED);
    }

    @Test
    void givingUpConcernsOnlyTheVeryRequest() {
        Exchange lost = traffic.ping(0);
        traffic.giveUp(lost);
        Exchange again = traffic.roundTrip(0);
        traffic.close();

        assertThat(lost.fate()).isInstanceOf(Fate.Ignored.class);
        assertThat(again.fate()).isInstanceOf(Fate.Answered.class);
    }
}
