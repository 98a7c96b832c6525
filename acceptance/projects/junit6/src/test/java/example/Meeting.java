package example;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Each test class waits here for the other, which proves that they run at once. */
final class Meeting {
    private static final CountDownLatch BOTH = new CountDownLatch(2);

    private Meeting() {}

    static void attend() {
        BOTH.countDown();
        assertTrue(assertDoesNotThrow(() -> BOTH.await(2, TimeUnit.MINUTES)), "The classes run in parallel");
    }
}
