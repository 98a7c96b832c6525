package dev.mcpconformance.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which reply goes with what the client sent. */
class PairingTest {
    private final Traffic traffic = new Traffic();

    @Test
    void repliesInAnyOrderFindTheirRequests() {
        Exchange number = traffic.ping(1);
        Exchange text = traffic.ping("'1'");
        traffic.serve("'1'");
        traffic.serve(1);
        traffic.close();

        assertThat(List.of(number, text)).allMatch(request -> request.fate() instanceof Fate.Answered);
        assertThat(number.latency()).hasMillis(3);
        assertThat(text.latency()).hasMillis(1);
        assertThat(traffic.settled).containsExactly(number, text);
    }

    @Test
    void progressCountsOnlyForAnOpenRequest() {
        Exchange call =
                traffic.send("{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'_meta':{'progressToken':7}}}");
        String progress = "{'jsonrpc':'2.0','method':'notifications/progress','params':{'progressToken':7}}";
        traffic.receive(progress);
        traffic.serve(1);
        traffic.receive(progress);

        assertThat(call.hadProgress()).isTrue();
        assertThat(traffic.ledger.progress()).isEqualTo(2);
    }

    @Test
    void aSecondReplyGoesToItsRequestHoweverLate() {
        Exchange first = traffic.roundTrip(10);
        Exchange second = traffic.ping(11);
        traffic.serve(10);
        traffic.serve(11);
        traffic.close();

        assertThat(first.replies()).hasSize(2);
        assertThat(second.replies()).hasSize(1);
        assertThat(traffic.strays).isEmpty();
    }

    @Test
    void twoOpenRequestsWithOneIdAreAnsweredInTurn() {
        Exchange first = traffic.ping(1);
        Exchange twin = traffic.ping(1);
        traffic.serve(1);
        assertThat(first.isAnswered()).isTrue();
        assertThat(twin.isAnswered()).isFalse();

        traffic.serve(1);

        assertThat(twin.isAnswered()).isTrue();
        assertThat(twin.sharesItsId()).isTrue();
    }

    @Test
    void aReplyThatNothingDrewIsAStray() {
        traffic.roundTrip(1);
        traffic.serve("'made-up'");
        traffic.close();

        assertThat(traffic.strays).extracting(Message::id).containsExactly(Id.of("made-up"));
    }

    @Test
    void anErrorWithoutAnIdAnswersTheNotificationAndNotTheFence() {
        Exchange notification = traffic.sendNotification();
        Exchange fence = traffic.ping(1);
        traffic.receive(Traffic.error(null, -32601));
        assertThat(traffic.ledger.followsNotification(fence)).isTrue();

        traffic.serve(1);
        traffic.close();

        assertThat(notification.isAnswered()).isTrue();
        assertThat(fence.replies()).hasSize(1);
    }

    @Test
    void anOrphanWaitsUntilItIsAdopted() {
        Exchange request = traffic.ping(10);
        traffic.serve("'other'");
        assertThat(request.isAnswered()).isFalse();
        assertThat(traffic.ledger.orphanFor(request)).isPresent();

        traffic.ledger.adoptOrphans(List.of(request));

        assertThat(request.isAnswered()).isTrue();
        assertThat(traffic.ledger.isOpen(request.id())).isFalse();
    }

    @Test
    void anOrphanAnswersNothingThatWasSentAfterIt() {
        traffic.serve("'other'");
        Exchange request = traffic.ping(10);

        traffic.ledger.adoptOrphans(List.of(request));

        assertThat(request.isAnswered()).isFalse();
    }

    @Test
    void anAdoptionIsUndoneWhenTheTrueReplyTurnsUp() {
        Exchange notification = traffic.sendNotification();
        Exchange request = traffic.ping(10);
        traffic.receive(Traffic.error(null, -32601));
        traffic.ledger.adoptOrphans(List.of(request));

        traffic.serve(10);
        traffic.close();

        assertThat(request.fate()).isInstanceOf(Fate.Answered.class);
        assertThat(request.isSuccess()).isTrue();
        assertThat(notification.isAnswered()).isTrue();
    }

    @Test
    void aRefusalGoesToTheInvalidInputAndNotToTheFence() {
        Exchange garbage = traffic.send("not JSON");
        Exchange fence = traffic.ping(1);

        traffic.receive(Traffic.error(null, -32700));

        assertThat(garbage.isAnswered()).isTrue();
        assertThat(fence.isAnswered()).isFalse();
    }

    @Test
    void aValidBatchTakesItsRefusalAndExcusesNothing() {
        Exchange batch = traffic.send("[" + Traffic.request(1) + "]", Intent.VALID);
        Exchange fence = traffic.ping(2);

        traffic.receive(Traffic.error(null, -32600));

        assertThat(batch.isAnswered()).isTrue();
        assertThat(batch.isOdd()).isFalse();
        assertThat(fence.isSilenceTolerable()).isFalse();
    }

    @Test
    void unjudgedInputSpoilsOnlyASessionThatIsUnderWay() {
        traffic.send(Traffic.request(1), Intent.UNJUDGED);
        traffic.serve(1);
        traffic.send(Traffic.request(2), Intent.UNJUDGED);
        traffic.roundTrip(3);
        assertThat(traffic.ledger.isSpoiled()).isFalse();

        Exchange trial = traffic.send(Traffic.request(4), Intent.UNJUDGED);
        traffic.serve(4);
        traffic.serve("'made-up'");
        traffic.exit();
        traffic.close();

        assertThat(traffic.ledger.isSpoiled()).isTrue();
        assertThat(trial.isAnswered()).isTrue();
        assertThat(traffic.seen).hasSize(2);
        assertThat(traffic.strays).isEmpty();
        assertThat(traffic.quitAfter).isEmpty();
    }
}
