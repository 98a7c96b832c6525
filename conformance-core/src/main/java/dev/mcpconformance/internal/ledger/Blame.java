package dev.mcpconformance.internal.ledger;

import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what most likely drew a reply that no open request accounts for. */
final class Blame {
    /** A reply with a made-up id is tied to a notification only if little more than a fence came between. */
    private static final int NEARBY = 3;

    private final History history;
    private boolean changesIds;

    Blame(History history) {
        this.history = history;
    }

    void expectChangedIds() {
        changesIds = true;
    }

    /** The odd input that a reply refuses which has no id, or its id in another type. A server may refuse one such input many times. */
    Optional<Exchange> refusedInput(Message reply) {
        if (!reply.id().isNullOrAbsent()) {
            return history.newestFirst()
                    .limit(2)
                    .filter(input -> input.kind() == Exchange.Kind.INVALID
                            && !input.isAnswered()
                            && input.isRetypedAs(new Likeness(reply.id())))
                    .findFirst();
        }
        List<Exchange> odd = history.newestFirst()
                .takeWhile(exchange -> exchange.kind() != Exchange.Kind.NOTIFICATION)
                // If ids change and a later request has its answer, such an error is more likely for the next one.
                .takeWhile(exchange -> !changesIds || mayBeUnreadable(exchange) || !exchange.isAnswered())
                .filter(Blame::mayBeUnreadable)
                .limit(2)
                .toList();
        if (odd.isEmpty()) {
            return Optional.empty();
        }
        Exchange newest = odd.get(0);
        Exchange older = odd.get(odd.size() - 1);
        if (!reply.isError()) {
            return Optional.of(newest).filter(input -> input.id().equals(Id.NULL) && !input.isAnswered());
        }
        boolean fitsOnlyOlder =
                fits(reply, older) && !fits(reply, newest) && older.sent().size() > 0;
        return Optional.of(!older.isAnswered() && (newest.isAnswered() || fitsOnlyOlder) ? older : newest);
    }

    /** A valid batch is not odd, but a server that knows no batches refuses it all the same. */
    private static boolean mayBeUnreadable(Exchange input) {
        return input.isOdd() || input.kind() == Exchange.Kind.INVALID;
    }

    private static boolean fits(Message refusal, Exchange input) {
        return refusal.hasErrorCode(ErrorCode.PARSE_ERROR) != input.sent().isJson();
    }

    /** The request that the orphan repeats a reply to, or the input that should have drawn none. */
    Optional<Exchange> cause(Orphan orphan) {
        Message reply = orphan.reply();
        Optional<Exchange> copied = history.newestFirst()
                .filter(exchange -> exchange.kind() == Exchange.Kind.REQUEST && orphan.follows(exchange))
                .filter(exchange -> repeats(reply, exchange))
                .findFirst();
        Optional<Exchange> repeated = cancelledRequest(orphan).or(() -> copied).or(() -> garbledRequest(orphan));
        if (repeated.isPresent()) {
            return repeated;
        }
        List<Exchange> suspects = history.newestFirst()
                .filter(exchange -> exchange.kind() != Exchange.Kind.REQUEST && orphan.follows(exchange))
                .toList();
        Optional<Exchange> sameId = history.withId(reply.id(), orphan::follows);
        Optional<Exchange> named = suspects.stream()
                .filter(suspect -> !suspect.isAnswered() && names(reply, suspect))
                .findFirst();
        Optional<Exchange> nearest = suspects.stream()
                .filter(suspect -> !suspect.isAnswered())
                .filter(suspect -> isNear(orphan, suspect)
                        || suspect.kind() == Exchange.Kind.TRIAL
                        || (reply.isError() && suspect.kind() == Exchange.Kind.INVALID && sameId.isEmpty()))
                .filter(suspect -> sameId.filter(request -> request.number() > suspect.number())
                        .isEmpty())
                .findFirst();
        return named.or(() -> nearest).or(() -> sameId);
    }

    /** The oldest of these open requests that the orphan is more likely to answer than it is to have another cause. */
    Optional<Exchange> claimant(Orphan orphan, Stream<Exchange> requests) {
        List<Exchange> earlier = requests.filter(orphan::follows).toList();
        Optional<Exchange> rival = earlier.isEmpty() ? Optional.empty() : cause(orphan);
        return earlier.stream()
                .filter(request -> rival.filter(other -> isLikelier(other, request, orphan.reply()))
                        .isEmpty())
                .findFirst();
    }

    private static boolean isLikelier(Exchange rival, Exchange request, Message reply) {
        return rival.kind() == Exchange.Kind.REQUEST
                ? repeats(reply, rival) && request.waited().isEmpty()
                : rival.number() > request.number() || names(reply, rival);
    }

    private static boolean repeats(Message reply, Exchange exchange) {
        return exchange.reply()
                .filter(first ->
                        Arrays.equals(first.frame().bytes(), reply.frame().bytes()))
                .isPresent();
    }

    /** A cancelled request may still be answered, and the cancellation itself is then no suspect. */
    private Optional<Exchange> cancelledRequest(Orphan orphan) {
        return history.oldestFirst()
                .filter(exchange ->
                        changesIds && exchange.isCancelled() && !exchange.isAnswered() && orphan.follows(exchange))
                .findFirst();
    }

    /** A server that cuts a request into pieces refuses each of them. */
    private Optional<Exchange> garbledRequest(Orphan orphan) {
        return history.newestFirst()
                .filter(exchange -> orphan.reply().hasErrorCode(ErrorCode.PARSE_ERROR) && orphan.follows(exchange))
                .filter(exchange -> exchange.hasChangedId()
                        && exchange.reply().orElseThrow().isError())
                .findFirst();
    }

    private static boolean isNear(Orphan orphan, Exchange suspect) {
        return orphan.reply().id().isNullOrAbsent() || orphan.sentBefore() - suspect.number() <= NEARBY;
    }

    private static boolean names(Message reply, Exchange suspect) {
        return !suspect.method().isEmpty()
                && reply.isError()
                && Json.write(reply.error()).contains(suspect.method());
    }
}
