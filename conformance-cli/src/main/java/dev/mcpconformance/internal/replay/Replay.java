package dev.mcpconformance.internal.replay;

import dev.mcpconformance.internal.recording.Entry;
import dev.mcpconformance.internal.recording.Header;
import dev.mcpconformance.internal.rules.Rule;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.JsonReader;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Turns entries into the traffic of their connections. Its state is bounded, however long the recording is. */
public sealed interface Replay permits StdioReplay, HttpReplay, RunReplay {
    /**
     * How to judge.
     *
     * @param timeout the time without progress after which a request is overdue
     */
    record Setup(List<Rule> rules, Duration timeout, JsonReader json, int transcriptBytes, int stderrBytes) {
        Setup withTranscript(int bytes) {
            return new Setup(rules, timeout, json, bytes, stderrBytes);
        }
    }

    static Replay of(Header header, Setup setup, Watcher watcher) {
        return header.transport() == TransportKind.STDIO
                ? new StdioReplay(setup, watcher)
                : new HttpReplay(header, setup, watcher);
    }

    /** For a recording whose outline {@linkplain Outline#hasMarks has marks}. */
    static Replay of(Header header, Outline outline, Setup setup, Watcher watcher) {
        return new RunReplay(header.transport(), outline, setup, watcher);
    }

    void accept(Entry entry);

    /** The connections that have not been closed. */
    Stream<Dialogue> dialogues();

    /** Closes every connection at the time when the recording ends. */
    void finish(long nanos);

    /** The requests that have become overdue since the last call. */
    default List<Call> newlyOverdue(long nanos) {
        return dialogues()
                .flatMap(dialogue -> dialogue.newlyOverdue(nanos).stream())
                .toList();
    }

    default boolean isWaiting() {
        return dialogues().anyMatch(dialogue -> dialogue.patience().isWaiting());
    }
}
