package dev.mcpconformance.internal.survey;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.calls.Example;
import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.inputs.ListKind;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Listens for the notifications that one entry of the calls file must cause. It is made just before the call. */
final class ExpectedNotices {
    private static final String LOG = "notifications/message";
    private static final int MOST_RESOURCES = 50;

    private final Client client;
    private final Survey survey;
    private final Subscription subscription;
    private final Session session;
    private final Map<Example.Notice, List<Frame>> heard = new LinkedHashMap<>();

    /** An update that names no resource may be of a listed one, or of one that the file {@code reads}. */
    ExpectedNotices(Client client, Survey survey, List<Example.Notice> notices, Supplier<List<String>> reads) {
        this.client = client;
        this.survey = survey;
        List<ListKind> lists = ListKind.ANNOUNCED.stream()
                .filter(kind ->
                        notices.stream().anyMatch(notice -> notice.method().equals(kind.announcement())))
                .toList();
        List<String> uris = notices.stream()
                .filter(notice -> notice.method().equals(Example.Notice.UPDATED))
                .flatMap(notice -> notice.uri()
                        .map(Stream::of)
                        .orElseGet(() -> Stream.concat(reads.get().stream(), listedResources())
                                .limit(MOST_RESOURCES)))
                .distinct()
                .toList();
        if (notices.stream().anyMatch(notice -> notice.method().equals(LOG))
                && client.revision().era() == Era.HANDSHAKE
                && survey.declares("logging")) {
            client.ask(Input.of(Question.of("logging/setLevel", Json.object().put("level", "debug")))
                    .by(ListChanges.CHECK));
        }
        this.subscription = new Subscription(client, ListChanges.CHECK, lists, uris);
        this.session = client.session();
        notices.forEach(notice -> heard.put(notice, session.overhear(frame -> is(notice, uris, frame.json()))));
    }

    private Stream<String> listedResources() {
        return survey.declares("resources") ? survey.listAgain(ListKind.RESOURCES).keys().stream() : Stream.empty();
    }

    /** An update is of a resource that the kit has subscribed to, or of a part of one. */
    private static boolean is(Example.Notice notice, List<String> subscribed, JsonNode message) {
        return message.path("method").asText().equals(notice.method())
                && (!notice.method().equals(Example.Notice.UPDATED)
                        || notice.uri().map(List::of).orElse(subscribed).stream()
                                .anyMatch(message.at("/params/uri").asText()::startsWith));
    }

    /** In 2026-07-28 a request asks for its own log messages. */
    Question prepare(Question call) {
        return client.revision().era() == Era.STATELESS
                        && heard.keySet().stream()
                                .anyMatch(notice -> notice.method().equals(LOG))
                ? call.withMeta(MetaKey.LOG_LEVEL, TextNode.valueOf("debug"))
                : call;
    }

    /** Waits for them once the call has ended, and says in words which did not come. */
    Optional<String> missedBy(Exchange call) {
        Duration most =
                call.isSuccess() ? client.waits().timeout() : client.waits().quiet();
        session.waitUntil(() -> heard.values().stream().noneMatch(List::isEmpty), most);
        Optional<String> missed = heard.entrySet().stream()
                .filter(notice -> notice.getValue().isEmpty())
                .map(notice -> describe(notice.getKey()))
                .reduce((some, more) -> some + " and " + more)
                .map(all -> "The call had to cause " + all + ", and none came within the timeout. "
                        + subscription
                                .obstacle()
                                .orElse("Send it once the change is made, to each client that has asked for it."));
        subscription.end();
        return missed;
    }

    private static String describe(Example.Notice notice) {
        return Excerpts.cut(notice.method(), 80)
                + notice.uri()
                        .map(uri -> " for " + Json.quote(Excerpts.cut(uri, 200)))
                        .orElse(
                                notice.method().equals(Example.Notice.UPDATED)
                                        ? " for a resource that is listed or that the file reads (the entry can name another as \"uri\")"
                                        : "");
    }
}
