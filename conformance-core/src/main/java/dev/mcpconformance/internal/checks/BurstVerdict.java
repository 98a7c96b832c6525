package dev.mcpconformance.internal.checks;

import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.ledger.IdChange;
import dev.mcpconformance.internal.result.Finding;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What the fates of a burst's requests amount to: hundreds of lost replies are one finding. */
record BurstVerdict(List<Exchange> requests, String advice) {
    private static final int LARGE = 4096;

    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        lost().ifPresent(findings::add);
        for (Exchange request : requests) {
            Faults.changedId(request)
                    .map(finding -> isMixUp(request) ? mixUp(finding, request) : finding)
                    .ifPresent(findings::add);
            if (request.isAnswered() || HttpFaults.isExcused(request)) {
                Faults.silence(request).ifPresent(findings::add);
            }
        }
        return findings;
    }

    private static boolean isMixUp(Exchange request) {
        return request.fate() instanceof Fate.IdChanged changed
                && changed.change().isMixUp();
    }

    /** The request that this reply belongs to is not lost, and this finding says where it went. */
    private static boolean isMisrouted(Exchange request) {
        return request.fate() instanceof Fate.IdChanged changed && changed.change() == IdChange.MISROUTED;
    }

    private Finding mixUp(Finding finding, Exchange request) {
        return finding.withCause("With " + requests.size()
                        + " requests in flight, no reply carried this request's id, and this one was left over."
                        + " Keep each id with its own request, not in state that requests share.")
                .telling("id/" + request.id().type())
                .asSymptomOf(finding.symptomOf().isEmpty() ? "concurrency/crossed" : finding.symptomOf());
    }

    private Optional<Finding> lost() {
        List<Exchange> lost = requests.stream()
                .filter(request -> !request.isAnswered()
                        && !HttpFaults.isExcused(request)
                        && Faults.silence(request).isPresent())
                .toList();
        if (lost.isEmpty() || requests.stream().anyMatch(BurstVerdict::isMisrouted)) {
            return Optional.empty();
        }
        Exchange first = lost.get(0);
        String then = first.fate() instanceof Fate.Died died
                ? ", and the server " + died.ending().how()
                : HttpFaults.wasDropped(first) ? ", and the connection ended with no HTTP response" : "";
        String cause = lost.size() + " of " + requests.size() + " requests in flight together got no reply" + then
                + ". Each is served when it is sent alone. "
                + (HttpFaults.wasDropped(first) ? HttpFaults.ANSWER_EACH_POST : advice);
        List<Exchange> ofThatType = requests.stream()
                .filter(request -> request.id().type().equals(first.id().type()))
                .toList();
        boolean isLarge = first.sent().size() > LARGE;
        // Plain ids of one type are known to work, so losing them all says nothing about the type.
        boolean followsTheType = lost.equals(ofThatType) && (isLarge || lost.size() < requests.size());
        String story = followsTheType ? Faults.idStory(first, "unanswered") : Faults.LOST_IN_COMPANY;
        return Faults.silence(first)
                .map(finding ->
                        finding.withCause(cause).telling(story).asSymptomOf(isLarge ? StdioChecks.LARGE_REQUESTS : ""));
    }

    /** Any order passes. This only says what was seen. */
    static String reordering(List<Exchange> requests) {
        List<Exchange> inOrderSent = requests.stream()
                .filter(Exchange::isAnswered)
                .sorted(Comparator.comparing(request -> request.sent().nanos()))
                .toList();
        long latest = Long.MIN_VALUE;
        int overtook = 0;
        for (Exchange request : inOrderSent) {
            long arrival = request.reply().orElseThrow().frame().nanos();
            overtook += arrival < latest ? 1 : 0;
            latest = Math.max(latest, arrival);
        }
        return overtook == 0
                ? "All " + inOrderSent.size() + " replies came in order."
                : overtook + " of " + inOrderSent.size() + " replies overtook an earlier request.";
    }
}
