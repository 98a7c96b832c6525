package dev.mcpconformance.internal.survey;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.inputs.ListKind;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Does what a client must do to be told of changes: it subscribes or listens, or waits for its GET stream. */
final class Subscription {
    private static final String ACKNOWLEDGED = "notifications/subscriptions/acknowledged";

    private final Client client;
    private final Session session;
    private final String check;
    private final List<Supplier<Input>> endings = new ArrayList<>();
    private Optional<String> obstacle = Optional.empty();

    Subscription(Client client, String check, List<ListKind> lists, List<String> uris) {
        this.client = client;
        this.session = client.session();
        this.check = check;
        if (lists.isEmpty() && uris.isEmpty()) {
            return;
        }
        if (client.revision().era() == Era.STATELESS) {
            listen(lists, uris);
        } else {
            uris.forEach(this::subscribe);
            if (session.awaitGetStream(client.waits().brief())
                    .filter(get -> !get.isEventStream())
                    .isPresent()) {
                obstacle = obstacle.or(() ->
                        Optional.of("The server offers no GET stream, so it must send it on the stream of the call."));
            }
        }
    }

    private void listen(List<ListKind> lists, List<String> uris) {
        ObjectNode filter = Json.object();
        lists.forEach(kind -> filter.put(kind.capability() + "ListChanged", true));
        if (!uris.isEmpty()) {
            uris.forEach(filter.putArray("resourceSubscriptions")::add);
        }
        List<Frame> acknowledgments =
                session.overhear(frame -> frame.json().path("method").asText().equals(ACKNOWLEDGED));
        Exchange listen = client.start(
                Input.of(Question.of("subscriptions/listen", Json.object().set("notifications", filter)))
                        .waiting(Input.Patience.BRIEF_THEN_CANCEL)
                        .by(check));
        session.waitUntil(
                () -> !acknowledgments.isEmpty() || session.isOver(listen),
                client.waits().brief());
        if (acknowledgments.isEmpty()) {
            obstacle = Optional.of("The server did not acknowledge subscriptions/listen.");
        }
        if (!session.isOver(listen)) {
            endings.add(() -> session.cancellationOf(listen));
            // If listening holds up the server, that must not be blamed on the call that follows.
            client.ask(Input.of(client.samples().fence()).by(check));
        }
    }

    private void subscribe(String uri) {
        ObjectNode params = Json.object().put("uri", uri);
        Exchange request =
                client.ask(Input.of(Question.of("resources/subscribe", params)).by(check));
        if (request.isSuccess()) {
            endings.add(() -> Input.of(Question.of("resources/unsubscribe", params)));
        } else {
            obstacle =
                    Optional.of("The server did not take resources/subscribe: it " + ToolErrors.outcome(request) + ".");
        }
    }

    /** What may have kept notifications away, in a sentence. */
    Optional<String> obstacle() {
        return obstacle;
    }

    void end() {
        for (Supplier<Input> ending : endings) {
            if (session.isUsable()) {
                client.ask(ending.get().by(check));
            }
        }
    }
}
