package dev.mcpconformance.internal.ledger;

import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Message;
import dev.mcpconformance.internal.wire.SseEvent;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells several observers, in their order. Most of the dozens of rules want one kind of event, and are spared the others. */
public class Observers implements Observer {
    private static final ClassValue<Set<String>> OVERRIDDEN = new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
            return Stream.of(type.getMethods())
                    .filter(method -> method.getDeclaringClass() != Observer.class)
                    .map(Method::getName)
                    .collect(Collectors.toUnmodifiableSet());
        }
    };

    private final List<Observer> all = new ArrayList<>();
    private final List<Observer> ofSent = new ArrayList<>();
    private final List<Observer> ofReceived = new ArrayList<>();
    private final List<Observer> ofPaired = new ArrayList<>();
    private final List<Observer> ofSettled = new ArrayList<>();

    public final void add(Observer observer) {
        all.add(observer);
        Set<String> wanted = OVERRIDDEN.get(observer.getClass());
        Map.of("sent", ofSent, "received", ofReceived, "paired", ofPaired, "settled", ofSettled)
                .forEach((event, observers) -> {
                    if (wanted.contains(event)) {
                        observers.add(observer);
                    }
                });
    }

    @Override
    public void sent(Exchange exchange) {
        for (Observer observer : ofSent) {
            observer.sent(exchange);
        }
    }

    @Override
    public void received(Frame frame) {
        for (Observer observer : ofReceived) {
            observer.received(frame);
        }
    }

    @Override
    public void paired(Exchange exchange, Message reply) {
        for (Observer observer : ofPaired) {
            observer.paired(exchange, reply);
        }
    }

    @Override
    public void asked(InputRequest request) {
        for (Observer observer : all) {
            observer.asked(request);
        }
    }

    @Override
    public void orphaned(Message reply) {
        for (Observer observer : all) {
            observer.orphaned(reply);
        }
    }

    @Override
    public void settled(Exchange exchange) {
        for (Observer observer : ofSettled) {
            observer.settled(exchange);
        }
    }

    @Override
    public void stray(Message reply) {
        for (Observer observer : all) {
            observer.stray(reply);
        }
    }

    @Override
    public void quit(Event.Ended ending, Exchange last) {
        for (Observer observer : all) {
            observer.quit(ending, last);
        }
    }

    @Override
    public void dispatched(HttpExchange http, SseEvent.Fields event) {
        for (Observer observer : all) {
            observer.dispatched(http, event);
        }
    }

    @Override
    public void finished(HttpExchange http) {
        for (Observer observer : all) {
            observer.finished(http);
        }
    }

    @Override
    public void closed() {
        for (Observer observer : all) {
            observer.closed();
        }
    }
}
