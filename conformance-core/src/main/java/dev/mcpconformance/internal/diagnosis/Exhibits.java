package dev.mcpconformance.internal.diagnosis;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.wire.Document;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.HttpEvent;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lines of evidence. */
public final class Exhibits {
    private Exhibits() {}

    public static Evidence sent(Frame frame) {
        return exhibit("sent", frame, "").showing(frame);
    }

    public static Evidence sent(HttpRequest request) {
        return Evidence.of("request", Excerpts.of(request)).showing(request);
    }

    public static Evidence received(Frame frame) {
        return exhibit("received", frame, "").arrivedAt(frame.nanos());
    }

    public static Evidence received(Exchange exchange, Message reply) {
        return exhibit("received", reply.frame(), "after " + Durations.format(exchange.timeUntil(reply)))
                .arrivedAt(reply.frame().nanos());
    }

    /** What was sent, and every reply to it. */
    public static List<Evidence> of(Exchange... exchanges) {
        List<Evidence> lines = new ArrayList<>();
        for (Exchange exchange : exchanges) {
            lines.add(sent(exchange.sent()));
            exchange.http()
                    .filter(http -> !http.isSuccess()
                            || (http.replies().isEmpty()
                                    && !http.is(HttpRequest.Purpose.LEGACY_MESSAGE)
                                    && (exchange.kind() != Exchange.Kind.NOTIFICATION || http.status() != 202)))
                    .filter(http -> http.status() != 0 || http.wasEndedByServer())
                    .ifPresent(http -> lines.addAll(response(http, !exchange.isAnswered())));
            exchange.replies().stream().limit(3).forEach(reply -> lines.add(received(exchange, reply)));
            if (!exchange.isAnswered() && exchange.kind() != Exchange.Kind.NOTIFICATION && !exchange.isCutOff()) {
                String waited = exchange.waited()
                        .map(time -> " in " + Durations.format(time))
                        .orElse("");
                lines.add(Evidence.of("received", "no reply" + waited));
            }
        }
        return lines;
    }

    /** The request with the headers that matter, and the response with its replies or else its body. */
    public static List<Evidence> of(HttpExchange http) {
        List<Evidence> lines = new ArrayList<>(List.of(sent(http.request())));
        http.request().body().ifPresent(body -> lines.add(sent(body)));
        lines.addAll(response(http, http.replies().isEmpty()));
        http.replies().forEach(reply -> lines.add(Evidence.excerpt("received", reply.frame()::excerptFor, "")));
        return lines;
    }

    public static List<Evidence> of(HttpExchange first, HttpExchange second) {
        return join(of(first), of(second));
    }

    /** A request, and the head of its response. */
    public static List<Evidence> of(HttpResponse response) {
        return Stream.of(
                        Stream.of(sent(response.request())),
                        response.request().body().filter(body -> body.size() > 0).map(Exhibits::sent).stream(),
                        Stream.of(Evidence.of("response", Excerpts.of(response))))
                .flatMap(lines -> lines)
                .toList();
    }

    /** The same, and of its body these members or else the start. */
    public static List<Evidence> of(Document document, String... members) {
        String body = members.length > 0 && document.json() instanceof ObjectNode whole
                ? Stream.of(members)
                        .filter(whole::has)
                        .map(member -> Json.quote(member) + ":" + Excerpts.of(whole.path(member)) + ",")
                        .collect(Collectors.joining("", "{", "…}"))
                : Excerpts.ofBody(document.body());
        return join(of(document.response()), body.isEmpty() ? List.of() : List.of(Evidence.of("body", body)));
    }

    /** The frame, and the HTTP request and response that it came in. */
    public static List<Evidence> carried(Frame frame) {
        List<Evidence> lines = new ArrayList<>();
        frame.carrier().ifPresent(response -> {
            lines.add(sent(response.request()));
            response.request().body().ifPresent(body -> lines.add(sent(body)));
            lines.add(Evidence.of("response", Excerpts.of(response)));
        });
        lines.add(Evidence.excerpt("received", frame::excerptFor, "").arrivedAt(frame.nanos()));
        return lines;
    }

    private static List<Evidence> response(HttpExchange http, boolean withBody) {
        String none = http.ending()
                .filter(ending -> ending.end() == HttpEvent.End.BROKEN)
                .map(ending -> "none: " + ending.text())
                .orElse("none");
        Evidence head =
                Evidence.of("response", http.response().map(Excerpts::of).orElse(none));
        return withBody && !http.body().isBlank()
                ? List.of(head, Evidence.of("body", Excerpts.ofBody(http.body())))
                : List.of(head);
    }

    public static List<Evidence> stderr(String text) {
        return LastWords.of(text).stream()
                .map(line -> Evidence.of("stderr", line))
                .toList();
    }

    public static List<Evidence> join(List<Evidence> first, List<Evidence> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static Evidence exhibit(String label, Frame frame, String note) {
        String size = frame.size() > 4096 ? frame.size() + " bytes" : "";
        String status = frame.carrier()
                .map(response -> response.request().method() + " " + response.status())
                .orElse("");
        String notes =
                Stream.of(status, size, note).filter(part -> !part.isEmpty()).collect(Collectors.joining(", "));
        Evidence line = Evidence.excerpt(label, frame::excerptFor, notes);
        return line.text().isBlank() ? new Evidence(label, "(a blank line)", notes) : line;
    }
}
