package dev.mcpconformance.internal.checks.auth;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.wire.HttpResponse;

/** What came of one credential at one place. */
record Attempt(Credential credential, Place place, HttpExchange http, boolean isServed) {
    int status() {
        return http.status();
    }

    HttpResponse response() {
        return http.response().orElseThrow();
    }

    /** Says what was sent and what came of it, with no full stop. */
    String story() {
        return place.request() + " with " + credential.description()
                + (isServed ? " was served" : " got status " + status());
    }

    /** A fault that is confined to the GET or the DELETE has that as its subject. One that the status does not show must repeat. */
    Finding finding(Verdict verdict, String cause) {
        Finding finding = Finding.of(verdict, cause, Exhibits.of(http)).about(place.isPost() ? null : place.name());
        return isServed == http.isSuccess() ? finding : finding.asInferred();
    }
}
