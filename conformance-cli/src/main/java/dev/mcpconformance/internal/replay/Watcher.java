package dev.mcpconformance.internal.replay;

import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.wire.LimitExceeded;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;

/** Is told what a replay finds. */
public interface Watcher {
    /** A connection begins. The observers that this returns see its traffic, each event just after the rules. */
    default List<Observer> opened(Dialogue dialogue) {
        return List.of();
    }

    /** A reply has been paired, or the client sent what needs none. A pairing may be revised until the call is settled. */
    default void happened(Call call) {}

    /** A reply has come that no open request has the id of. */
    default void unmatched(long connection, Message reply) {}

    default void settled(Call call) {}

    /** Nothing that the client sent accounts for this reply. */
    default void stray(long connection, Message reply) {}

    /** Something was not read or not kept, because of a limit. */
    default void overflowed(LimitExceeded limit) {}

    /** All of this connection has been judged. */
    default void closed(Dialogue dialogue) {}

    /** The results have been reported, so a failure from here on loses none of them. */
    default void finish() {}

    /** Tells each of these. */
    static Watcher all(List<Watcher> watchers) {
        return new Watcher() {
            @Override
            public List<Observer> opened(Dialogue dialogue) {
                return watchers.stream()
                        .flatMap(watcher -> watcher.opened(dialogue).stream())
                        .toList();
            }

            @Override
            public void happened(Call call) {
                watchers.forEach(watcher -> watcher.happened(call));
            }

            @Override
            public void unmatched(long connection, Message reply) {
                watchers.forEach(watcher -> watcher.unmatched(connection, reply));
            }

            @Override
            public void settled(Call call) {
                watchers.forEach(watcher -> watcher.settled(call));
            }

            @Override
            public void stray(long connection, Message reply) {
                watchers.forEach(watcher -> watcher.stray(connection, reply));
            }

            @Override
            public void overflowed(LimitExceeded limit) {
                watchers.forEach(watcher -> watcher.overflowed(limit));
            }

            @Override
            public void finish() {
                watchers.forEach(Watcher::finish);
            }

            @Override
            public void closed(Dialogue dialogue) {
                watchers.forEach(watcher -> watcher.closed(dialogue));
            }
        };
    }
}
