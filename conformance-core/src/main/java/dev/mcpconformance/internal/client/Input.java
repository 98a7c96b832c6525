package dev.mcpconformance.internal.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.inputs.AnswerPolicy;
import dev.mcpconformance.internal.inputs.Case;
import dev.mcpconformance.internal.inputs.InteractiveCall;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.transport.http.Requests;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Origin;
import dev.mcpconformance.internal.wire.Urls;
import java.net.URI;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Something to send, and why. It is written anew for each session, since ids and headers differ.
 *
 * <pre>{@code
 * Input.of(question).withId(Id.of(0))
 * Input.of(question).edited(request -> request.remove("method")).invalid("a request with no method")
 * }</pre>
 */
public final class Input {
    /** How long its reply is waited for. */
    public enum Patience {
        USUAL,
        /** It may rightly take long, and is cancelled after a second. */
        BRIEF_THEN_CANCEL,
        /** It may rightly take long, and is cancelled after a whole timeout. It was silent only if it gave no progress in that time. */
        TIMEOUT_THEN_CANCEL
    }

    /** Who chose a call's arguments. */
    enum Author {
        /** The check, which knows how the server usually answers. */
        CHECK,
        /** The user, so it is sent whatever befell others, and waited for in full. */
        USER,
        /** Exploring, so a refusal is an answer like any other. */
        GENERATOR
    }

    private Function<Session, Frame> writer;
    private @Nullable Function<Requests, HttpRequest> bodiless;
    private @Nullable Question question;
    private @Nullable Id id;
    private @Nullable Trait trait;
    private @Nullable UnaryOperator<Headers> headers;
    private @Nullable String query;
    private @Nullable String subject;
    private @Nullable Case variation;
    private Author author = Author.CHECK;
    private Intent intent = Intent.VALID;
    private Delivery delivery = Delivery.ONE_WRITE;
    private Patience patience = Patience.USUAL;
    private AnswerPolicy answers = AnswerPolicy.DECLINING;
    private AnswerPolicy usualAnswers = AnswerPolicy.DECLINING;
    private boolean isFromStranger;
    private boolean isChanged;
    private boolean isLabelled = true;
    private boolean pausesReading;
    private String check = "";

    private Input(Function<Session, Frame> writer) {
        this.writer = writer;
    }

    /** A plain request. */
    public static Input of(Question question) {
        return new Input(session -> Frame.of(session.request(question, session.nextId())))
                .with(copy -> copy.question = question);
    }

    public static Input of(Question question, Id id) {
        return new Input(session -> Frame.of(session.request(question, id))).with(copy -> {
            copy.question = question;
            copy.id = id;
            copy.isChanged = true;
        });
    }

    /** The call again, answered as it was. It is cancelled if it then stays silent. */
    public static Input of(InteractiveCall call) {
        return of(call.question())
                .answering(call.answers())
                .about(call.subject())
                .waiting(Patience.TIMEOUT_THEN_CANCEL)
                .with(copy -> {
                    copy.isChanged = true;
                    copy.usualAnswers = call.answers();
                });
    }

    /** A call that explores a tool. Its plain form is where the exploring started. */
    public static Input of(Case variation) {
        return of(variation.start())
                .varied(variation)
                .about(variation.start().name())
                .answering(AnswerPolicy.ACCEPTING);
    }

    /** A plain request for this, sent and answered as this one is. */
    public Input asking(Question other) {
        return rewritten(of(other).writer).with(copy -> copy.question = other);
    }

    /** The same input with the arguments of this case. */
    public Input varied(Case other) {
        return rewritten(of(other.question()).writer).with(copy -> {
            copy.variation = other;
            copy.trait = other.trait().orElse(null);
            copy.author = Author.GENERATOR;
        });
    }

    public static Input of(Frame frame) {
        return new Input(session -> frame);
    }

    /** A frame of a user's own test, whose intent the ledger reads from its bytes. */
    public static Input unlabelled(Frame frame) {
        return of(frame).with(copy -> copy.isLabelled = false);
    }

    boolean isLabelled() {
        return isLabelled;
    }

    public static Input notification(String method, ObjectNode params) {
        return of(Frame.of(Opening.message(Id.ABSENT, method, params))).having(Trait.of("the notification " + method));
    }

    /** An HTTP request with no body. Only its sender judges the response. */
    public static Input http(Function<Requests, HttpRequest> request) {
        return of(Frame.of("")).withHeaders(UnaryOperator.identity()).with(copy -> copy.bodiless = request);
    }

    public Input edited(Consumer<ObjectNode> edit) {
        return spelled(request -> {
            edit.accept(request);
            return Frame.of(request);
        });
    }

    public Input spelled(Function<ObjectNode, Frame> spelling) {
        return rewritten(writer.andThen(frame -> spelling.apply(frame.json().deepCopy())));
    }

    /** The same input as it was once sent, or a part of that. */
    public Input sentAs(Frame frame) {
        return rewritten(session -> frame);
    }

    private Input rewritten(Function<Session, Frame> other) {
        return with(copy -> {
            copy.writer = other;
            copy.isChanged = true;
        });
    }

    /** Over HTTP, with headers of the check's choice. Only its sender judges the response. */
    public Input withHeaders(UnaryOperator<Headers> change) {
        return with(copy -> {
            copy.headers = change;
            copy.isChanged = true;
        });
    }

    /** Over HTTP, with this added to the query of its URL. */
    public Input withQuery(String parameter) {
        return withHeaders(headers().orElse(UnaryOperator.identity())).with(copy -> copy.query = parameter);
    }

    /** Over HTTP, from a client that has opened no session. */
    public Input fromStranger() {
        return withHeaders(headers().orElse(UnaryOperator.identity())).with(copy -> copy.isFromStranger = true);
    }

    public Input having(Trait other) {
        return with(copy -> copy.trait = other);
    }

    /** No correct client sends it, so that silence or a crash only warns. */
    public Input invalid(String what) {
        return as(Intent.INVALID).having(Trait.of(what));
    }

    public Input as(Intent other) {
        return with(copy -> copy.intent = other);
    }

    public Input delivered(Delivery other) {
        return with(copy -> {
            copy.delivery = other;
            copy.isChanged = true;
        });
    }

    /** The kit stops reading for a moment as it sends this, so that the server's writes meet a full buffer. */
    public Input whileNotReading() {
        return with(copy -> copy.pausesReading = true);
    }

    boolean pausesReading() {
        return pausesReading;
    }

    public Input waiting(Patience other) {
        return with(copy -> copy.patience = other);
    }

    /** How the kit answers what the server asks meanwhile. Only the survey knows what the user has allowed. */
    public Input answering(AnswerPolicy policy) {
        return with(copy -> copy.answers = policy);
    }

    public AnswerPolicy answers() {
        return answers;
    }

    /** The call as other checks may repeat it, if it is a plain one, or a generated one that fits the schema. */
    Optional<Question> repeatableCall() {
        return (variation == null
                        ? question().filter(any -> !isChanged)
                        : variation().filter(Case::fitsTheSchema).map(Case::question))
                .filter(any -> isRepeatable());
    }

    /** Names the tool that it tries, which is then the subject of a crash or a lost reply. */
    public Input about(String tool) {
        return with(copy -> copy.subject = tool);
    }

    /** It is the entry of the calls file with this name. */
    public Input written(String entry) {
        return about(entry).with(copy -> copy.author = Author.USER);
    }

    /** Names the check that reports a fault which this input draws. */
    public Input by(String checkId) {
        return with(copy -> copy.check = checkId);
    }

    private Input with(Consumer<Input> change) {
        Input copy = new Input(writer);
        copy.bodiless = bodiless;
        copy.question = question;
        copy.id = id;
        copy.trait = trait;
        copy.headers = headers;
        copy.query = query;
        copy.subject = subject;
        copy.variation = variation;
        copy.author = author;
        copy.intent = intent;
        copy.delivery = delivery;
        copy.patience = patience;
        copy.answers = answers;
        copy.usualAnswers = usualAnswers;
        copy.isFromStranger = isFromStranger;
        copy.isChanged = isChanged;
        copy.isLabelled = isLabelled;
        copy.pausesReading = pausesReading;
        copy.check = check;
        change.accept(copy);
        return copy;
    }

    Frame frameFor(Session session) {
        return writer.apply(session);
    }

    Optional<Function<Requests, HttpRequest>> bodiless() {
        return Optional.ofNullable(bodiless);
    }

    public boolean hasBody() {
        return bodiless == null;
    }

    public Optional<UnaryOperator<Headers>> headers() {
        return Optional.ofNullable(headers);
    }

    /** The request with the headers and the query that the check chose. */
    HttpRequest onTrial(HttpRequest usual) {
        HttpRequest request = usual.onTrial(headers().orElseThrow());
        return query == null
                ? request
                : request.to(URI.create(Urls.originOf(usual.uri())
                        + Origin.target(usual.uri())
                        + (usual.uri().getRawQuery() == null ? "?" : "&")
                        + query));
    }

    boolean isFromStranger() {
        return isFromStranger;
    }

    /** The id, if the check chose it. */
    Optional<Id> id() {
        return Optional.ofNullable(id);
    }

    /** Whether its answer is how the server usually answers its question. */
    boolean isPlain() {
        return question != null && !isChanged && author == Author.CHECK;
    }

    Author author() {
        return author;
    }

    public boolean isWritten() {
        return author == Author.USER;
    }

    public Optional<String> subject() {
        return Optional.ofNullable(subject);
    }

    public Optional<Case> variation() {
        return Optional.ofNullable(variation);
    }

    /** The control of an experiment: its question, with no change, and answered as usual. */
    public Optional<Input> plain() {
        return question().map(asked -> of(asked).answering(usualAnswers).by(check));
    }

    /** The plain request that it was made from. */
    public Optional<Question> question() {
        return Optional.ofNullable(question);
    }

    public boolean isRepeatable() {
        return question == null || question.isRepeatable() || (variation != null && !variation.isUnchanged());
    }

    public Optional<Trait> trait() {
        return Optional.ofNullable(trait);
    }

    public Intent intent() {
        return intent;
    }

    public Delivery delivery() {
        return delivery;
    }

    Patience patience() {
        return patience;
    }

    public String check() {
        return check;
    }
}
