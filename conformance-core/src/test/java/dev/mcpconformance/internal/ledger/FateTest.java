package dev.mcpconformance.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** How an exchange ends. */
class FateTest {
    private static final String LISTEN = "{'jsonrpc':'2.0','id':1,'method':'subscriptions/listen'}";

    private final Traffic traffic = new Traffic();

    @Test
    void aReplyAfterTheClientGaveUpIsLate() {
        Exchange request = traffic.ping(1);
        traffic.giveUp(request);
        traffic.serve(1);
        traffic.close();

        assertThat(request.fate()).isInstanceOf(Fate.Late.class);
    }

    @Test
    void aReplyThatOnlyTheEndOfInputBringsWasHeldBack() {
        Exchange request = traffic.ping(1);
        traffic.giveUp(request);
        traffic.endInput();
        traffic.serve(1);
        traffic.close();

        assertThat(request.fate()).isInstanceOf(Fate.HeldBack.class);
    }

    @Test
    void aRequestThatLaterOnesOvertookWasIgnored() {
        Exchange request = traffic.ping(10);
        traffic.roundTrip(20);
        traffic.giveUp(request);
        traffic.close();

        assertThat(request.fate()).isEqualTo(new Fate.Ignored());
    }

    @Test
    void aServerThatAnswersNothingMoreHangs() {
        traffic.roundTrip(1);
        traffic.roundTrip(2);
        Exchange request = traffic.ping(3);
        traffic.giveUp(request);
        traffic.endInput();
        traffic.exit();
        traffic.close();

        assertThat(request.fate()).isEqualTo(new Fate.Hung("boom", false));
    }

    @Test
    void aServerThatEndsOnAnOpenRequestDied() {
        traffic.roundTrip(1);
        Exchange request = traffic.ping(2);
        traffic.exit();
        traffic.close();

        assertThat(request.fate())
                .isInstanceOfSatisfying(
                        Fate.Died.class, died -> assertThat(died.atOnce()).isTrue());
        assertThat(traffic.quitAfter).isEmpty();
    }

    @Test
    void aServerThatEndsBetweenRequestsQuit() {
        Exchange last = traffic.roundTrip(1);
        traffic.exit();
        traffic.close();

        assertThat(traffic.quitAfter).containsExactly(last);
    }

    @Test
    void aRunningSubscriptionIsNotWhatTheServerEndedOn() {
        Exchange listen = traffic.send(LISTEN);
        Exchange last = traffic.roundTrip(2);
        traffic.exit();
        traffic.close();

        assertThat(listen.fate()).isEqualTo(new Fate.NoneDue());
        assertThat(traffic.quitAfter).containsExactly(last);
    }

    @Test
    void aServerThatEndsRightOnASubscriptionDied() {
        Exchange listen = traffic.send(LISTEN);
        traffic.exit();
        traffic.close();

        assertThat(listen.fate()).isInstanceOf(Fate.Died.class);
    }

    @Test
    void noReplyIsDueUnlessTheClientWaitedForIt() {
        traffic.sendNotification();
        traffic.ping(1);
        Exchange cancelled = traffic.ping(2);
        traffic.cancel(2);
        traffic.giveUp(cancelled);
        traffic.endInput();
        traffic.exit();
        traffic.close();

        assertThat(traffic.settled).extracting(Exchange::fate).hasSize(4).containsOnly(new Fate.NoneDue());
    }
}
