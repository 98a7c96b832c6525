package dev.mcpconformance.internal.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Flaw;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.HttpEvent;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Message;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the replies of one connection with what the client sent. It is a fold over what was {@linkplain #sent sent} and the
 * {@linkplain #accept events}, and reads no clock, so a run and the replay of its recording come to the same end.
 *
 * <p>A reply with an unknown id is paired at once with an open request whose id it resembles. Otherwise it is an orphan:
 * it may answer an open request, or a notification, or nothing. The client can have orphans {@linkplain #adoptOrphans
 * adopted} so as to go on, and the ledger undoes that if the true reply turns up. So a fate is final only when the
 * exchange leaves the ledger.
 */
public final class Ledger {

    private static final int COST_OF_A_FRAME = 1024;
    private static final int RECENT = 64;

    private final Observer observer;
    private final long transcriptBytes;
    private final History history = new History();
    private final Blame blame = new Blame(history);
    private final HttpTraffic traffic;
    private final Map<Id, Exchange> open = new LinkedHashMap<>();

    /** Requests that the client sent while another with their id was open. Each is open in its turn. */
    private final List<Exchange> twins = new ArrayList<>();

    private final Interactions interactions = new Interactions();
    private final Orphans orphans;
    private final Fates fates = new Fates();
    private final Set<Id> strayIds = new HashSet<>();
    private long sentCount;

    /** Whether the latest changed id was that of the request before. */
    private boolean lagsByOne;

    private boolean spoiled;
    private boolean closed;
    private long heldBytes;
    private long progress;
    private Id lastRequestId = Id.ABSENT;
    private @Nullable OddInput oddInput;
    private Predicate<Exchange> adoptsLate = request -> false;

    public Ledger(Observer observer, long transcriptBytes) {
        this.observer = observer;
        this.transcriptBytes = transcriptBytes;
        this.orphans = new Orphans(transcriptBytes);
        this.traffic = new HttpTraffic(history, observer);
    }

    public Exchange sent(Frame frame) {
        boolean unjudged =
                frame.label().filter(label -> label.intent() == Intent.UNJUDGED).isPresent();
        if (unjudged && fates.hasAnswered() && !traffic.isUsed()) {
            // One stream carries everything, so whatever the server does from here on may be due to this frame.
            spoiled = true;
            fates.inputEnded(frame.nanos());
        }
        return sent(frame, unjudged ? Exchange.Kind.TRIAL : kindOf(frame.json()));
    }

    private void noteOdd(Exchange input) {
        if (oddInput == null) {
            oddInput = new OddInput(input);
        } else {
            oddInput.extendTo(input);
        }
    }

    /** Enters a request that a check has made, with any message in it, before the transport tells of it. */
    public HttpExchange sent(HttpRequest request, long nanos) {
        request.body()
                .ifPresent(frame -> sent(frame, request.isOnTrial() ? Exchange.Kind.TRIAL : kindOf(frame.json())));
        return traffic.track(request, nanos);
    }

    /** Enters a request whose message was {@linkplain #sent(Frame) sent} before, as {@link HttpEvent.Requested} does. */
    public HttpExchange requested(HttpRequest request, long nanos) {
        accept(new HttpEvent.Requested(request, nanos));
        return traffic.track(request, nanos);
    }

    /** Takes in the next event. One that concerns only the client, such as a pause, changes nothing. */
    public void accept(Event event) {
        if (event instanceof Event.Received received) {
            received(received.frame());
        } else if (event instanceof HttpEvent http) {
            http(http);
        } else if (event instanceof Event.GaveUp gaveUp) {
            history.of(gaveUp.request()).ifPresent(request -> request.giveUp(gaveUp.waited()));
        } else if (event instanceof Event.InputEnded) {
            fates.inputEnded(event.nanos());
        } else if (event instanceof Event.Ended ended) {
            fates.ended(ended);
        }
    }

    private void http(HttpEvent event) {
        if (event.request().purpose() == HttpRequest.Purpose.END_SESSION
                && !event.request().isOnTrial()) {
            fates.inputEnded(event.nanos());
        }
        traffic.take(event);
    }

    /** The latest GET for the session's own stream, once it has been served or refused. */
    public Optional<HttpExchange> getStream() {
        return traffic.getStream();
    }

    /** Whether an HTTP response is open, on which more can arrive. */
    public boolean hasOpenResponse() {
        return traffic.isOpen();
    }

    private Exchange sent(Frame frame, Exchange.Kind kind) {

        Exchange exchange = new Exchange(frame, kind, sentCount++, lastRequestId, oddInput);
        if (closed) { // A check may send before it learns that the server is gone.
            exchange.seal(new Fate.NoneDue());
            return exchange;
        }
        history.add(exchange);
        interactions.sent(exchange);
        if (exchange.kind() == Exchange.Kind.REQUEST) {
            open(exchange);
            lastRequestId = exchange.id();
        } else if (exchange.method().equals("notifications/cancelled")) {
            Optional.ofNullable(open.get(Id.from(exchange.params().path("requestId"))))
                    .ifPresent(Exchange::cancel);
        }
        if (exchange.isOdd()) {
            noteOdd(exchange);
        }
        observer.sent(exchange);
        hold(frame);
        return exchange;
    }

    private void open(Exchange request) {
        Exchange namesake = open.get(request.id());
        if (namesake == null
                || namesake.isCancelled()
                || namesake.isCutOff()
                || namesake.waited().isPresent()) {
            open.put(request.id(), request);
        } else {
            request.shareId();
            twins.add(request);
        }
    }

    /** Returns whether it was open. */
    private boolean shut(Exchange request) {
        if (!open.remove(request.id(), request)) {
            return twins.remove(request);
        }
        if (twins.isEmpty()) {
            return true;
        }
        twins.stream()
                .filter(twin -> twin.id().equals(request.id()))
                .findFirst()
                .ifPresent(twin -> {
                    twins.remove(twin);
                    open.put(twin.id(), twin);
                });
        return true;
    }

    /** The server has changed an id on an earlier connection. */
    public void expectChangedIds() {
        blame.expectChangedIds();
    }

    public boolean isOpen(Id id) {
        return open.containsKey(id);
    }

    /** What a client means by this id: the open request that it still waits for, or else the newest input with the id. */
    public Optional<Exchange> withId(Id id) {
        return Stream.concat(Stream.ofNullable(open.get(id)), twins.stream())
                .filter(request -> request.id().equals(id) && request.waited().isEmpty())
                .findFirst()
                .or(() -> history.withId(id));
    }

    /** Lets a request leave the ledger without a reply, so that a recording of very many takes bounded room. */
    public void forget(Exchange request) {
        shut(request);
        request.forget();
    }

    private Exchange.Kind kindOf(JsonNode json) {
        Id id = Id.from(json.path("id"));
        if (!"2.0".equals(json.path("jsonrpc").textValue())) {
            return Exchange.Kind.INVALID;
        }
        if (!json.has("method") && (json.has("result") || json.has("error"))) {
            return interactions.isPending(id) ? Exchange.Kind.RESPONSE : Exchange.Kind.STRAY_RESPONSE;
        }
        if (!json.path("method").isTextual()
                || (json.has("params") && !json.path("params").isObject())) {
            return Exchange.Kind.INVALID;
        }
        if (id.equals(Id.ABSENT)) {
            return Exchange.Kind.NOTIFICATION;
        }
        return id.isValid() ? Exchange.Kind.REQUEST : Exchange.Kind.INVALID;
    }

    /** Whether unjudged input has gone into a session, after which no rule sees what the server sends. */
    public boolean isSpoiled() {
        return spoiled;
    }

    private void received(Frame frame) {
        if (spoiled) {
            frame.messages().stream()
                    .filter(Message::isReply)
                    .forEach(reply -> history.withId(reply.id())
                            .filter(asker -> !asker.isAnswered())
                            .ifPresent(asker -> pair(asker, reply)));
            return;
        }
        observer.received(frame);
        for (Message message : frame.messages()) {
            if (message.isReply()) {
                onReply(message);
            } else if (message.isRequest()) {
                onRequest(message);
            } else if (message.method().equals("notifications/progress")) {
                openWithToken(message.params().path("progressToken")).ifPresent(request -> {
                    request.noteProgress();
                    progress++;
                });
            }
        }
        frame.brokenReply().ifPresent(this::onReply);
    }

    private void onRequest(Message message) {
        InputRequest request = interactions.asked(
                message, traffic.carrierOf(message.frame()).flatMap(HttpExchange::asker), open.values());
        if (request.needsAChoice()
                && request.call()
                        .filter(call -> !call.interaction().isEndless())
                        .isPresent()) {
            progress++;
        }
        if (message.isIntact()) {
            observer.asked(request);
        }
    }

    /** The progress of a task counts for the request that waits for its result. */
    private Optional<Exchange> openWithToken(JsonNode token) {
        return open.values().stream()
                .filter(request -> !token.isMissingNode()
                        && !request.isCancelled()
                        && request.call()
                                .params()
                                .path("_meta")
                                .path("progressToken")
                                .equals(token))
                .findFirst();
    }

    private void onReply(Message reply) {
        Optional<HttpExchange> carrier = traffic.carrierOf(reply.frame());
        carrier.ifPresent(http -> http.add(reply));
        if (carrier.filter(http -> pairByResponse(http, reply)).isEmpty()) {
            pairById(reply);
        }
        hold(reply.frame());
    }

    /** Over HTTP the response says what a reply is for, whatever its id. Returns false if only the id can tell. */
    private boolean pairByResponse(HttpExchange http, Message reply) {
        if (http.is(HttpRequest.Purpose.RESUME) && !open.containsKey(reply.id())) {
            boolean isReplayed =
                    history.withId(reply.id()).filter(Exchange::isAnswered).isPresent();
            if (isReplayed || http.request().isOnTrial()) {
                return true;
            }
        }
        Exchange asker = http.asker().orElse(null);
        if (asker == null
                || (asker.sent().json().isArray()
                        && http.isSuccess()
                        && !reply.id().isNullOrAbsent())) {
            return false;
        }
        if (HttpTraffic.isRefusal(http.response().orElseThrow(), asker, reply)) {
            return true;
        }
        boolean isOwn = reply.id().equals(asker.id());
        if (isOwn && asker.hasChangedId()) {
            pairById(asker.replaceReply(reply));
        } else if (isOwn || !asker.isAnswered() || asker.kind() == Exchange.Kind.TRIAL) {
            pair(asker, reply);
            Optional.ofNullable(open.get(reply.id()))
                    .ifPresent(owner -> owner.strayedAt(reply.frame().nanos()));
        } else {
            return false;
        }
        return true;
    }

    private void pairById(Message reply) {
        Exchange exact = open.get(reply.id());
        if (exact != null && lagsByOne && pairWithSuccessor(exact, reply)) {
            return;
        }
        if (exact != null && !exact.wasSentBefore(reply)) {
            if (history.withId(reply.id(), earlier -> earlier.wasSentBefore(reply))
                    .isPresent()) {
                keepOrphan(reply); // It was on its way before the id was used again.
                return;
            }
            if (cameOnAPost(reply)) {
                observer.stray(reply);
                return;
            }
        }
        Optional<Exchange> earlier = history.withId(reply.id());
        if (exact != null) {
            pair(exact, reply);
        } else if (reply.frame().has(Flaw.AMID_TEXT)
                && earlier.filter(input -> input.kind() == Exchange.Kind.TRIAL).isEmpty()) {
            blame.refusedInput(reply).ifPresent(input -> input.add(reply));
        } else if (earlier.flatMap(Exchange::reply)
                .filter(first -> !first.isIntact())
                .isPresent()) {
            earlier.orElseThrow().replaceReply(reply);
        } else {
            earlier.filter(input -> input.kind() != Exchange.Kind.REQUEST)
                    .or(() -> blame.refusedInput(reply))
                    .or(() -> earlier.isPresent() ? retyped(reply, earlier.get()) : resembled(reply))
                    .ifPresentOrElse(exchange -> pair(exchange, reply), () -> keepOrphan(reply));
        }
    }

    /** A request that need not be answered stays open, and would take the reply to the one after it. */
    private boolean pairWithSuccessor(Exchange namesake, Message reply) {
        if (!namesake.isCancelled() && !namesake.isListen()) {
            return false;
        }
        Optional<Exchange> successor = open.values().stream()
                .filter(request -> request.previousId().equals(reply.id()))
                .findFirst();
        successor.ifPresent(request -> pair(request, reply));
        return successor.isPresent();
    }

    private Optional<Exchange> resembled(Message reply) {
        Likeness received = new Likeness(reply.id());
        return open.values().stream()
                .filter(request -> request.resembles(received))
                .min(Comparator.comparing(request ->
                        request.id().json().isNumber() != reply.id().json().isNumber()));
    }

    /** The id of a request that was over long since is less likely repeated than made of an open one, as 42 is of "42". */
    private Optional<Exchange> retyped(Message reply, Exchange earlier) {
        Likeness received = new Likeness(reply.id());
        return earlier.reply()
                .filter(first -> !earlier.hasChangedId())
                .flatMap(first -> open.values().stream()
                        .filter(request -> !request.wasSentBefore(first) && request.wasSentBefore(reply))
                        .filter(request -> request.isRetypedAs(received))
                        .findFirst());
    }

    private void pair(Exchange exchange, Message reply) {
        List<InputRequest> asked =
                exchange.isAnswered() || !reply.isIntact() ? List.of() : interactions.replied(exchange, reply);
        exchange.add(exchange.pollsForItsOutcome() ? reply.asOutcomeOfItsTask() : reply);
        if (shut(exchange)) {
            progress++;
            fates.answered(exchange);
            if (oddInput != null) {
                oddInput.noteAnswered(exchange);
                oddInput = oddInput.isSurvived() ? null : oddInput;
            }
            if (exchange.hasChangedId()) {
                blame.expectChangedIds();
                lagsByOne = reply.id().equals(exchange.previousId()) && !exchange.isRetypedAs(new Likeness(reply.id()));
            }
        }
        observer.paired(exchange, reply);
        asked.forEach(observer::asked);
    }

    private void keepOrphan(Message reply) {
        observer.orphaned(reply);
        orphans.add(new Orphan(reply, sentCount));
        while (orphans.overflow()) {
            explain(orphans.takeOldest());
        }
    }

    /** Grows with each reply to an open request, and with each progress notification or question for one. */
    public long progress() {
        return progress;
    }

    /** The oldest reply with an unknown id that came after this open request was sent. */
    public Optional<Message> orphanFor(Exchange request) {
        return orphans.stream()
                .filter(orphan -> !request.isAnswered() && orphan.follows(request))
                .map(Orphan::reply)
                .findFirst();
    }

    /** Whether a notification came so shortly before the request that an orphan could be the reply to either. */
    public boolean followsNotification(Exchange request) {
        return history.newestFirst()
                .filter(exchange -> exchange.number() < request.number())
                .limit(2)
                .anyMatch(exchange -> exchange.kind() == Exchange.Kind.NOTIFICATION);
    }

    /** Pairs each of these requests that is still open with an orphan: one with a like id, or else the oldest. */
    public void adoptOrphans(Collection<Exchange> requests) {
        adopt(requests, (request, orphan) -> request.resembles(orphan.likeness()));
        adopt(requests, (request, orphan) -> true);
    }

    /** An orphan that must be explained may go to such an open request. */
    public void adoptOrphansLate(Predicate<Exchange> awaited) {
        adoptsLate = awaited;
    }

    private void adopt(Collection<Exchange> requests, BiPredicate<Exchange, Orphan> fits) {
        for (Exchange request : requests) {
            if (request.kind() == Exchange.Kind.REQUEST && !request.isAnswered()) {
                orphans.stream()
                        .filter(orphan -> orphan.follows(request) && fits.test(request, orphan))
                        .findFirst()
                        .ifPresent(orphan -> pair(request, orphans.take(orphan).reply()));
            }
        }
    }

    /** Gives every exchange its fate. */
    public void close(long nanos) {
        closed = true;
        traffic.close(fates.ending().map(Event.Ended::nanos).orElse(nanos));
        Event.Ended death = fates.death().orElse(null);
        if (death != null && open.values().stream().allMatch(fates::needsNoReply)) {
            history.newestFirst().findFirst().ifPresent(last -> observer.quit(death, last));
        }
        // An id that also comes when nothing could have drawn it is a habit of the server, whatever it follows.
        orphans.stream()
                .filter(orphan ->
                        orphan.reply().id().isValid() && blame.cause(orphan).isEmpty())
                .forEach(orphan -> strayIds.add(orphan.reply().id()));
        while (!orphans.isEmpty()) {
            explain(orphans.takeOldest());
        }
        retire(exchange -> true);
        observer.closed();
    }

    private void explain(Orphan orphan) {
        Message reply = orphan.reply();
        if (!reply.isIntact()) {
            return;
        }
        Optional<Exchange> misjudged =
                history.withId(reply.id(), orphan::follows).filter(Exchange::hasChangedId);
        Optional<Exchange> claimant =
                blame.claimant(orphan, open.values().stream().filter(adoptsLate));
        if (claimant.isPresent()) {
            pair(claimant.get(), reply);
        } else if (misjudged.isPresent()) {
            explain(new Orphan(
                    misjudged.get().replaceReply(reply), misjudged.get().number() + 1));
        } else {
            blame.cause(orphan)
                    .filter(cause -> !strayIds.contains(reply.id()))
                    .filter(cause -> cause.kind() == Exchange.Kind.REQUEST || !cameOnAPost(reply))
                    .ifPresentOrElse(exchange -> exchange.add(reply), () -> observer.stray(reply));
        }
    }

    /** Such a reply was not drawn by a notification, which had a POST of its own. */
    private static boolean cameOnAPost(Message reply) {
        return reply.frame()
                .carrier()
                .flatMap(response -> response.request().body())
                .isPresent();
    }

    /** Keeps the transcript bounded: past the limit, the oldest settled exchanges leave until half of it is free. */
    private void hold(Frame frame) {
        heldBytes += COST_OF_A_FRAME + frame.size();
        if (heldBytes <= transcriptBytes) {
            return;
        }
        Set<Exchange> leaving = new HashSet<>();
        long kept = 0;
        for (Exchange exchange : history.newestFirst().filter(this::isSettled).toList()) {
            kept += 2 * COST_OF_A_FRAME
                    + exchange.sent().size()
                    + exchange.reply().map(reply -> reply.frame().size()).orElse(0);
            if (kept > transcriptBytes / 2) {
                leaving.add(exchange);
            }
        }
        long newestLeaving = leaving.stream().mapToLong(Exchange::number).max().orElse(-1);
        orphans.stream()
                .filter(orphan -> orphan.sentBefore() <= newestLeaving + 1)
                .toList()
                .forEach(orphan -> explain(orphans.take(orphan)));
        retire(leaving::contains);
        leaving.forEach(Exchange::dropOddInputBefore);
        heldBytes = transcriptBytes / 2;
    }

    /** What was no request may still draw a reply while it is recent. */
    private boolean isSettled(Exchange exchange) {
        return exchange.isAnswered()
                || exchange.isForgotten()
                || ((exchange.isCutOff() || exchange.kind() != Exchange.Kind.REQUEST)
                        && sentCount - exchange.number() > RECENT);
    }

    private void retire(Predicate<Exchange> leaves) {
        List<Exchange> changed =
                history.oldestFirst().filter(Exchange::hasChangedId).toList();
        Map<Exchange, IdChange> changes = new HashMap<>();
        for (int i = 0; i < changed.size(); i++) {
            changes.put(
                    changed.get(i),
                    traffic.isMisrouted(changed.get(i))
                            ? IdChange.MISROUTED
                            : IdDiagnosis.of(
                                    changed, i, id -> history.withId(id).isPresent()));
        }
        for (Exchange exchange : history.remove(leaves)) {
            exchange.seal(fates.of(exchange, changes.get(exchange)));

            shut(exchange);
            observer.settled(exchange);
            for (Message reply : exchange.replies()) {
                if (reply.frame().size() > transcriptBytes / 2) {
                    reply.frame().abridge();
                }
            }
        }
    }
}
