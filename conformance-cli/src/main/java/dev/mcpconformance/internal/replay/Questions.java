package dev.mcpconformance.internal.replay;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The server's own requests that the client has not answered. A call may be waiting for one. */
final class Questions {
    private static final int MOST = 1000;

    /** {@code post} is the message on whose HTTP response it came, if it came on one. */
    private record Question(String method, long nanos, Optional<Frame> post) {}

    /** Requests that take the same path through a server. */
    private record Route(String method, String name) {
        static Route of(Exchange request) {
            return new Route(request.method(), request.params().path("name").asText(""));
        }
    }

    private final Map<Id, Question> open = new LinkedHashMap<>();

    /** When the newest request was sent that the server has served while a question was open. */
    private final Map<Route, Long> served = new HashMap<>();

    void asked(Message request) {
        if (!request.method().equals("ping") && open.size() < MOST) {
            Frame frame = request.frame();
            open.put(
                    request.id(),
                    new Question(
                            request.method(),
                            frame.nanos(),
                            frame.carrier()
                                    .flatMap(response -> response.request().body())));
        }
    }

    /** Returns whether it was open. */
    boolean drop(Id id) {
        boolean wasOpen = open.remove(id) != null;
        if (open.isEmpty()) {
            served.clear();
        }
        return wasOpen;
    }

    /** An error shows nothing, since it may have been sent before the request joined any queue. */
    void served(Exchange request) {
        if (!open.isEmpty() && request.isSuccess() && served.size() < MOST) {
            served.merge(Route.of(request), request.sent().nanos(), Math::max);
        }
    }

    /** The method of a question that this request may have caused, or may be queued behind. */
    Optional<String> holdingUp(Exchange request) {
        return open.values().stream()
                .filter(question -> mayHaveCaused(request, question) || !wasOvertaken(request, question))
                .map(Question::method)
                .findFirst();
    }

    private static boolean mayHaveCaused(Exchange request, Question question) {
        return question.post().map(request.sent()::equals).orElse(request.sent().nanos() <= question.nanos());
    }

    private boolean wasOvertaken(Exchange request, Question question) {
        return served.getOrDefault(Route.of(request), Long.MIN_VALUE)
                > Math.max(request.sent().nanos(), question.nanos());
    }
}
