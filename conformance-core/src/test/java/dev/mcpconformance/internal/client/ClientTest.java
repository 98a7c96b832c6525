package dev.mcpconformance.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.wire.Json;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Waiting and slowing down, on a clock that the test drives. */
class ClientTest {
    private static final Input PING = Input.of(Question.of("ping"));
    private static final Question CALL = Question.toolCall("add", Json.object(), "");

    private final CannedServer server = new CannedServer();
    private final Client client = server.client();
    private final Duration timeout = client.waits().timeout();

    private Duration timeOf(Runnable work) {
        long start = server.nanos();
        work.run();
        return server.since(start);
    }

    private void answerCalls(CannedServer.Reply reply) {
        server.replies = request -> request.has("params") ? reply : CannedServer.Reply.AT_ONCE;
    }

    @Test
    void replyJustWithinTheTimeoutCounts() {
        answerCalls(new CannedServer.Reply(timeout.minusMillis(100), "\"result\":{}"));

        assertThat(client.ask(Input.of(CALL)).isAnsweredInTime()).isTrue();
    }

    @Test
    void progressRenewsTheTimeout() {
        answerCalls(new CannedServer.Reply(timeout.plusSeconds(5), "\"result\":{}"));
        server.sendAfter(
                timeout.minusSeconds(1),
                "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/progress\",\"params\":{\"progressToken\":1,\"progress\":1}}");

        assertThat(client.ask(Input.of(CALL)).isAnsweredInTime()).isTrue();
    }

    @Test
    void firstLostReplyGetsTheWholeTimeoutAndTheNextDoesNot() {
        answerCalls(CannedServer.Reply.NEVER);

        assertThat(timeOf(() -> client.ask(Input.of(CALL)))).isBetween(timeout, timeout.plusSeconds(1));
        assertThat(timeOf(() -> client.ask(Input.of(CALL)))).isLessThan(timeout.dividedBy(4));
    }

    @Test
    void invalidInputIsNotWaitedForLong() {
        answerCalls(CannedServer.Reply.NEVER);

        assertThat(timeOf(() -> client.ask(Input.of(CALL).invalid("odd input"))))
                .isLessThan(timeout.dividedBy(4));
    }

    @Test
    void rateLimitIsWaitedOut() {
        long lifts = server.nanos() + Duration.ofSeconds(4).toNanos();
        server.replies = request -> server.nanos() < lifts ? CannedServer.Reply.REFUSAL : CannedServer.Reply.AT_ONCE;

        assertThat(client.ask(PING).isSuccess()).isTrue();
        assertThat(server.received).hasSizeLessThan(60);
    }

    @Test
    void rateLimitThatNeverLiftsStopsTheRun() {
        server.replies = request -> CannedServer.Reply.REFUSAL;

        assertThatThrownBy(() -> client.ask(PING))
                .isInstanceOfSatisfying(
                        Halt.class, halt -> assertThat(halt.obstacle()).isPresent());
    }

    @Test
    void refusalBesideAControlThatIsServedStands() {
        answerCalls(CannedServer.Reply.REFUSAL);

        assertThat(timeOf(
                        () -> assertThat(client.ask(Input.of(CALL)).isSuccess()).isFalse()))
                .isLessThan(Duration.ofSeconds(1));
    }

    @Test
    void callThatMayBeMadeOnceIsNotRepeatedForARateLimit() {
        server.replies = request -> CannedServer.Reply.REFUSAL;

        client.ask(Input.of(CALL.onlyOnce()));

        assertThat(server.received).hasSize(1);
    }
}
