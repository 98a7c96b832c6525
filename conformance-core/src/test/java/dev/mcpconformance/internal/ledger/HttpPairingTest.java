package dev.mcpconformance.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpEvent;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.SseEvent;
import java.net.URI;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Over HTTP a reply is paired by its response first, and by its id second. */
class HttpPairingTest {
    private final Traffic traffic = new Traffic();

    private static final URI ENDPOINT = URI.create("/mcp");

    private HttpResponse post(String message, int status) {
        HttpRequest request = new HttpRequest(
                HttpRequest.Purpose.MESSAGE, ENDPOINT, Headers.parse(Stream.empty()), traffic.frame(message));
        traffic.ledger.sent(request, traffic.tick());
        return respond(request, status);
    }

    private HttpResponse respond(HttpRequest request, int status) {
        HttpResponse response =
                new HttpResponse(request, status, Headers.parse(Stream.of("Content-Type: text/event-stream")));
        traffic.ledger.accept(new HttpEvent.Responded(response, traffic.tick()));
        return response;
    }

    private void reply(HttpResponse response, String message) {
        traffic.ledger.accept(new Event.Received(traffic.frame(message).carriedBy(response)));
    }

    private void finish(HttpResponse response) {
        traffic.ledger.accept(
                new HttpEvent.Finished(response.request(), HttpEvent.End.COMPLETE, "", false, traffic.tick()));
    }

    @Test
    void aReplyAnswersItsPostWhateverItsId() {
        HttpResponse response = post(Traffic.request(10), 200);
        reply(response, Traffic.result("'other'"));
        finish(response);
        traffic.close();

        assertThat(Traffic.changeOf(traffic.settled.get(0))).isEqualTo(IdChange.UNRELATED);
    }

    @Test
    void repliesOnEachOthersPostsAreMisrouted() {
        HttpResponse first = post(Traffic.request(10), 200);
        HttpResponse second = post(Traffic.request(20), 200);
        reply(first, Traffic.result(20));
        reply(second, Traffic.result(10));
        finish(first);
        finish(second);
        HttpResponse namesake = post(Traffic.request(20), 200);
        reply(namesake, Traffic.result(20));
        traffic.close();

        assertThat(traffic.settled.subList(0, 2)).extracting(Traffic::changeOf).containsOnly(IdChange.MISROUTED);
    }

    @Test
    void aResponseThatEndsWithoutAReplyIsARefusal() {
        HttpResponse response = post(Traffic.request(1), 400);
        assertThat(traffic.ledger.hasOpenResponse()).isTrue();

        finish(response);
        assertThat(traffic.ledger.hasOpenResponse()).isFalse();
        traffic.close();

        assertThat(traffic.settled.get(0).fate()).isInstanceOf(Fate.Refused.class);
    }

    @Test
    void theErrorThatExplainsARateLimitAnswersNothing() {
        HttpResponse response = post(Traffic.request(1), 429);
        reply(response, Traffic.error(1, -32000));
        finish(response);
        traffic.close();

        assertThat(traffic.settled.get(0).isAnswered()).isFalse();
        assertThat(traffic.settled.get(0).wasTurnedAway()).isTrue();
        assertThat(traffic.strays).isEmpty();
    }

    @Test
    void aResumedStreamCarriesTheReply() {
        HttpResponse broken = post(Traffic.request(1), 200);
        traffic.ledger.accept(
                new HttpEvent.Dispatched(broken.request(), new SseEvent.Fields("", "e1", null, false), traffic.tick()));
        finish(broken);
        HttpRequest resume = new HttpRequest(
                HttpRequest.Purpose.RESUME, ENDPOINT, Headers.parse(Stream.of("Last-Event-ID: e1")), null);

        Exchange request = traffic.ledger.sent(resume, traffic.tick()).asker().orElseThrow();
        assertThat(request.isCutOff()).isFalse();
        reply(respond(resume, 200), Traffic.result(1));
        traffic.close();

        assertThat(request.fate()).isInstanceOf(Fate.Answered.class);
    }

    @Test
    void unjudgedInputSpoilsNothing() {
        reply(post(Traffic.request(1), 200), Traffic.result(1));

        traffic.send(Traffic.request(2), Intent.UNJUDGED);

        assertThat(traffic.ledger.isSpoiled()).isFalse();
    }
}
