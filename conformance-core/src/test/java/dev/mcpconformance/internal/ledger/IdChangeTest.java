package dev.mcpconformance.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.internal.wire.Intent;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a changed id is named. */
class IdChangeTest {
    private final Traffic traffic = new Traffic();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "'42' | 42 | COERCED",
                "'null' | null | COERCED",
                "42 | '42' | STRINGIFIED",
                "42 | 42.0 | FLOATED",
                "9007199254740993 | 9007199254740992 | ROUNDED",
                "4294967301 | 5 | WRAPPED",
                "42 | 43 | SHIFTED",
                "'Ab c' | 'abc' | NORMALISED",
                "'abcdef' | 'abc' | TRUNCATED",
                "'aéb' | 'a?b' | REENCODED",
                "'a/b' | 'a_b' | ESCAPED",
                "0 | null | DROPPED",
                "42 | 'other' | UNRELATED"
            })
    void oneReplyShowsTheChange(String sent, String received, IdChange change) {
        Exchange request = traffic.send(Traffic.request(sent), Intent.VALID);
        traffic.serve(received);
        traffic.ledger.adoptOrphans(List.of(request));
        traffic.close();

        assertThat(Traffic.changeOf(request)).isEqualTo(change);
    }

    @ParameterizedTest
    @CsvSource({"7, 7, CONSTANT", "7, 8, COUNTER", "100, 200, PREVIOUS", "500, 100, ANOTHER_REQUEST"})
    void theNeighboursShowTheChange(int firstReply, int secondReply, IdChange change) {
        traffic.roundTrip(100);
        Exchange first = traffic.ping(200);
        traffic.serve(firstReply);
        traffic.ledger.adoptOrphans(List.of(first));
        Exchange second = traffic.ping(300);
        traffic.serve(secondReply);
        traffic.ledger.adoptOrphans(List.of(second));
        traffic.close();

        assertThat(Traffic.changeOf(second)).isEqualTo(change);
    }
}
