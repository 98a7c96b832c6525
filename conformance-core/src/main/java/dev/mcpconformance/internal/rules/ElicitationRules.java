package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.ledger.Interaction;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.ClientMethod;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What an elicitation says, beyond its shape. */
final class ElicitationRules {
    static final String NO_ELICITATION = "The server asked the user nothing.";

    private static final Pattern LINK = Pattern.compile("(?i)\\bhttps?://[^\\s\"'<>)]++");

    /** Hosts that stand for a machine under development, or for an example. */
    private static final Pattern NOT_PUBLIC = Pattern.compile(
            "(?i)https?://(([\\w-]++\\.)*(localhost|test|local|invalid|example|example\\.(com|org|net))|127(\\.\\d++){3}|\\[::1])(?![\\w.-]*\\w)");

    /** An address may also be data, or show what to type. */
    private static final Pattern INVITATION =
            Pattern.compile("(?i)\\b(click|visit|open|go to|follow|sign in|log in|see)\\b[^.\\n]{0,40}$|]\\($");

    static final List<Rule> ALL = List.of(
            rule("elicitation.supported-mode", "An elicitation is in a mode that the client declared")
                    .enforces("elicitation.supported-mode")
                    .fedBy("capability.")
                    .whenNoToolShowsIt(NO_ELICITATION)
                    .onInputRequests(request -> request.is(ClientMethod.ELICITATION), (request, context) -> {
                        if (request.isInAnUndeclaredMode()) {
                            context.report(
                                    context.about(
                                            request,
                                            Verdict.FAIL,
                                            "The elicitation is in the mode " + (request.isUrl() ? "url" : "form")
                                                    + ", which the client did not declare. Look at its capability first: one that names no mode means forms only."));
                        }
                    }),
            rule("elicitation.links", "A URL to open is https, and a form has no link to click")
                    .detail("Local hosts and those of examples may be http.")
                    .enforces("elicitation.url-https", "elicitation.form-no-links")
                    .fedBy("tools.")
                    .whenNoToolShowsIt(NO_ELICITATION)
                    .judgesUse()
                    .onInputRequests(request -> request.is(ClientMethod.ELICITATION), ElicitationRules::judgeLinks),
            rule("elicitation.url-id", "Each URL has its own elicitationId, which its completion repeats")
                    .enforces("elicitation.url-id", "elicitation.complete-notification")
                    .fedBy("tools.")
                    .whenNoToolShowsIt("The server asked the user to open no URL.")
                    .observes(context -> new UrlIds(context, new Recent<>())),
            rule("elicitation.required-error-code", "A request that waits for a URL to be opened gets error -32042")
                    .enforces("elicitation.required-error-code")
                    .fedBy("tools.")
                    .whenNoToolShowsIt("No error listed URLs to open.")
                    .onAnswers(
                            answer -> answer.reply()
                                    .error()
                                    .at("/data/elicitations/0")
                                    .has("url"),
                            (answer, context) -> {
                                if (!answer.reply().hasErrorCode(ErrorCode.URL_ELICITATION_REQUIRED)) {
                                    context.report(answer.fail(
                                                    "The error lists URLs for the user to open, and clients look for those only under the code -32042.")
                                            .about(answer.subject().orElse(null)));
                                }
                            }),
            rule("elicitation.endless", "A call stops asking a user who declines")
                    .see("client/elicitation#response-actions")
                    .in(revision -> revision.era() == Era.HANDSHAKE && !revision.isBefore(Revision.V2025_06_18))
                    .fedBy("elicitation.")
                    .whenNoToolShowsIt(NO_ELICITATION)
                    .judgesUse()
                    .onInputRequests(
                            request -> request.is(ClientMethod.ELICITATION),
                            (request, context) -> request.call()
                                    .map(Exchange::interaction)
                                    .filter(Interaction::isEndless)
                                    .ifPresent(endless -> context.report(context.about(
                                            request,
                                            Verdict.WARN,
                                            endless.ignoresRefusals()
                                                    ? "The call asks the same again whenever the user declines or cancels, so the user has no way out. End the call then."
                                                    : "The call has asked the user more than "
                                                            + Interaction.MOST_ELICITATIONS
                                                            + " times. Give its questions an end.")))));

    private ElicitationRules() {}

    private static void judgeLinks(InputRequest request, RuleContext context) {
        String url = request.params().path("url").asText();
        if (request.isUrl()
                && url.toLowerCase(Locale.ROOT).startsWith("http://")
                && !NOT_PUBLIC.matcher(Excerpts.cut(url, 300)).lookingAt()) {
            context.report(context.about(
                            request,
                            Verdict.WARN,
                            "The url is not https, so what the user types there can be read on the way.")
                    .breaking("elicitation.url-https"));
        } else if (request.isForm() && Json.leaves(request.params()).anyMatch(text -> invitesAClick(text.asText()))) {
            context.report(context.about(
                            request,
                            Verdict.WARN,
                            "The form asks the user to follow a link, and clients do not make that clickable. Use an elicitation in the mode url.")
                    .breaking("elicitation.form-no-links"));
        }
    }

    private static boolean invitesAClick(String text) {
        return LINK.matcher(text)
                .results()
                .anyMatch(link -> INVITATION
                        .matcher(text.substring(Math.max(0, link.start() - 60), link.start()))
                        .find());
    }

    /** An elicitation that is still open may be offered again, so an id is repeated only if it comes with another URL. */
    private record UrlIds(RuleContext context, Recent<JsonNode, JsonNode> urls) implements Observer {
        @Override
        public void asked(InputRequest request) {
            if (request.isUrl() && request.params().path("elicitationId").isTextual()) {
                context.judging(request.method());
                context.tally().judged("elicitation.url-id");
                if (isAnothersId(request.params())) {
                    context.report(context.about(
                                    request,
                                    Verdict.FAIL,
                                    "This elicitationId came before with another URL, so a client cannot tell which was completed. Make a new id for each.")
                            .breaking("elicitation.url-id"));
                }
            }
        }

        private boolean isAnothersId(JsonNode elicitation) {
            return urls.put(elicitation.path("elicitationId"), elicitation.path("url"))
                    .filter(earlier -> !earlier.equals(elicitation.path("url")))
                    .isPresent();
        }

        @Override
        public void received(Frame frame) {
            for (Message message : frame.messages()) {
                message.error()
                        .path("data")
                        .path("elicitations")
                        .forEach(listed -> urls.put(listed.path("elicitationId"), listed.path("url")));
                JsonNode id = message.params().path("elicitationId");
                if (message.method().equals("notifications/elicitation/complete") && id.isTextual()) {
                    context.judging(message.method());
                    context.tally().judged("elicitation.complete-notification");
                    if (urls.get(id).isEmpty()) {
                        context.report(Finding.fail(
                                        "This client was never given that elicitationId. Repeat the id of the elicitation, and tell only the client that it was for.",
                                        context.negotiated().exhibits(message))
                                .breaking("elicitation.complete-notification"));
                    }
                }
            }
        }
    }
}
