package dev.mcpconformance.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Label;
import org.junit.jupiter.api.Test;

/** How long odd input excuses silence, on canned traffic. */
class OddInputTest {
    private static final String LARGE =
            "{\"jsonrpc\":\"2.0\",\"id\":9,\"method\":\"ping\",\"params\":{\"a\":\"" + "x".repeat(40_000) + "\"}}";

    private final Ledger ledger = new Ledger(new Observer() {}, 1 << 20);

    private Exchange ping(int id) {
        return ledger.sent(Frame.of("{\"jsonrpc\":\"2.0\",\"id\":" + id + ",\"method\":\"ping\"}"));
    }

    private void answer(int id, String outcome) {
        ledger.accept(new Event.Received(Frame.of("{\"jsonrpc\":\"2.0\",\"id\":" + id + "," + outcome + "}")));
    }

    private void serve(int id) {
        answer(id, "\"result\":{}");
    }

    @Test
    void excusesWhatFollowsUntilAnotherRequestIsAnswered() {
        ledger.sent(Frame.of("not JSON"));
        Exchange lost = ping(1);
        Exchange fence = ping(2);
        assertThat(lost.isSilenceTolerable()).isTrue();

        serve(2);

        assertThat(lost.isSilenceTolerable()).isFalse();
        assertThat(ping(3).isSilenceTolerable()).isFalse();
        assertThat(fence.isSilenceTolerable())
                .as("the first to be answered may have been held up")
                .isTrue();
    }

    @Test
    void theExcuseIsTheLastOddInputBeforeTheRequest() {
        ledger.sent(Frame.of("not JSON"));
        Exchange odd = ledger.sent(Frame.of("nor this"));
        Exchange request = ping(1);
        ledger.sent(Frame.of("later"));

        assertThat(request.oddInputBefore()).contains(odd);
    }

    @Test
    void aLabelOverrulesTheBytes() {
        Exchange large = ledger.sent(Frame.of(LARGE).labelled(new Label("", Intent.VALID)));

        assertThat(large.isSilenceTolerable()).isFalse();
        assertThat(ping(1).oddInputBefore()).isEmpty();
    }

    @Test
    void replyToAnEarlierRequestShowsNothing() {
        ping(1);
        ledger.sent(Frame.of("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\"}")
                .labelled(new Label("", Intent.INVALID)));
        serve(1);

        assertThat(ping(2).isSilenceTolerable()).isTrue();
    }

    @Test
    void largeRequestThatWasServedExcusesNothing() {
        ledger.sent(Frame.of(LARGE));
        serve(9);

        assertThat(ping(1).isSilenceTolerable()).isFalse();
    }

    @Test
    void largeRequestThatWasRefusedStillExcusesTheNext() {
        ledger.sent(Frame.of(LARGE));
        answer(9, "\"error\":{\"code\":-32600,\"message\":\"Too large\"}");

        assertThat(ping(1).isSilenceTolerable()).isTrue();
    }
}
