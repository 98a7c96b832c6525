package dev.mcpconformance.internal.ledger;

import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Label;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Canned traffic for one ledger, a millisecond apart. JSON is written with single quotes. */
final class Traffic implements Observer {
    final Ledger ledger;
    final List<Exchange> settled = new ArrayList<>();
    final List<Message> strays = new ArrayList<>();
    final List<Frame> seen = new ArrayList<>();
    final List<Exchange> quitAfter = new ArrayList<>();
    private long nanos;

    Traffic() {
        this(1 << 20);
    }

    Traffic(int transcriptBytes) {
        ledger = new Ledger(this, transcriptBytes);
    }

    long tick() {
        nanos += 1_000_000;
        return nanos;
    }

    Frame frame(String text) {
        return Frame.of(text.replace('\'', '"')).at(tick());
    }

    static String request(Object id) {
        return "{'jsonrpc':'2.0','id':" + id + ",'method':'ping'}";
    }

    static String result(Object id) {
        return "{'jsonrpc':'2.0','id':" + id + ",'result':{}}";
    }

    static String error(Object id, int code) {
        return "{'jsonrpc':'2.0','id':" + id + ",'error':{'code':" + code + ",'message':'No'}}";
    }

    Exchange send(String text) {
        return ledger.sent(frame(text));
    }

    Exchange send(String text, Intent intent) {
        return ledger.sent(frame(text).labelled(new Label("a.check", intent)));
    }

    Exchange ping(Object id) {
        return send(request(id));
    }

    /** A request and its correct reply. */
    Exchange roundTrip(Object id) {
        Exchange request = ping(id);
        serve(id);
        return request;
    }

    Exchange sendNotification() {
        return send("{'jsonrpc':'2.0','method':'notifications/initialized'}");
    }

    void cancel(Object id) {
        send("{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':" + id + "}}");
    }

    void receive(String text) {
        ledger.accept(new Event.Received(frame(text)));
    }

    void serve(Object id) {
        receive(result(id));
    }

    void giveUp(Exchange request) {
        ledger.accept(new Event.GaveUp(request.sent(), Duration.ofSeconds(10), tick()));
    }

    void endInput() {
        ledger.accept(new Event.InputEnded(tick()));
    }

    void exit() {
        ledger.accept(new Event.Ended("exited with status 1", "boom", tick()));
    }

    void close() {
        ledger.close(tick());
    }

    static IdChange changeOf(Exchange request) {
        return ((Fate.IdChanged) request.fate()).change();
    }

    @Override
    public void received(Frame frame) {
        seen.add(frame);
    }

    @Override
    public void settled(Exchange exchange) {
        settled.add(exchange);
    }

    @Override
    public void stray(Message reply) {
        strays.add(reply);
    }

    @Override
    public void quit(Event.Ended ending, Exchange last) {
        quitAfter.add(last);
    }
}
