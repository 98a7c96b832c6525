package dev.mcpconformance.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Parses an event stream as the WHATWG HTML standard says, from chunks that may end anywhere. It departs in two ways:
 * data stays bytes, so that bad UTF-8 can be seen, and an event with an id or a retry time and no data is passed on too.
 */
public final class SseParser {
    private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";
    private static final int LONGEST_FIELD_START = "event: ".length() + BYTE_ORDER_MARK.length();

    private final WireLimits limits;
    private final Consumer<SseEvent> sink;
    private ByteArrayOutputStream line = new ByteArrayOutputStream();
    private byte @Nullable [] firstData;
    private @Nullable ByteArrayOutputStream joinedData;
    private String name = "";
    private @Nullable String id;
    private @Nullable Duration retry;
    private boolean atStart = true;
    private boolean afterCarriageReturn;

    public SseParser(WireLimits limits, Consumer<SseEvent> sink) {
        this.limits = limits;
        this.sink = sink;
    }

    public void accept(byte[] chunk, int length) {
        int start = 0;
        for (int at = 0; at < length; at++) {
            byte unit = chunk[at];
            if (unit == '\n' && afterCarriageReturn) {
                start = at + 1;
            } else if (unit == '\n' || unit == '\r') {
                append(chunk, start, at);
                start = at + 1;
                endLine();
            }
            afterCarriageReturn = unit == '\r';
        }
        append(chunk, start, length);
    }

    /** How many bytes wait for the end of their event. */
    public int pendingBytes() {
        return line.size() + (joinedData != null ? joinedData.size() : firstData == null ? 0 : firstData.length);
    }

    /** The event that would come if its last line and its blank line came now. A client never sees it before that. */
    public Optional<SseEvent> pending() {
        List<SseEvent> events = new ArrayList<>();
        SseParser copy = new SseParser(limits, events::add);
        copy.name = name;
        copy.atStart = atStart;
        copy.firstData = data();
        copy.line.writeBytes(line.toByteArray());
        copy.accept(new byte[] {'\n', '\n'}, 2);
        return events.stream().findFirst().filter(event -> event.fields().hasData());
    }

    private void append(byte[] chunk, int from, int to) {
        if (pendingBytes() + (long) (to - from) > limits.messageBytes() + (long) LONGEST_FIELD_START) {
            throw limits.tooLarge();
        }
        line.write(chunk, from, to - from);
    }

    private void endLine() {
        byte[] bytes = line.toByteArray();
        line = new ByteArrayOutputStream();
        String head = new String(bytes, 0, Math.min(bytes.length, LONGEST_FIELD_START), ISO_8859_1);
        int start = atStart && head.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0;
        atStart = false;
        if (bytes.length == start) {
            dispatch();
            return;
        }
        int colon = head.indexOf(':');
        int value = colon < 0 ? bytes.length : head.startsWith(" ", colon + 1) ? colon + 2 : colon + 1;
        setField(
                head.substring(start, colon < 0 ? head.length() : colon),
                Arrays.copyOfRange(bytes, value, bytes.length));
    }

    private void setField(String field, byte[] value) {
        switch (field) {
            case "data" -> addData(value);
            case "event" -> name = new String(value, UTF_8);
            case "id" -> {
                String text = new String(value, UTF_8);
                id = text.indexOf('\0') < 0 ? text : id;
            }
            case "retry" -> {
                String text = new String(value, UTF_8);
                retry = text.matches("[0-9]{1,12}") ? Duration.ofMillis(Long.parseLong(text)) : retry;
            }
            default -> {}
        }
    }

    /** Nearly every event has one data line, which may be large, so it is not copied again. */
    private void addData(byte[] value) {
        if (firstData == null) {
            firstData = value;
            return;
        }
        if (joinedData == null) {
            joinedData = new ByteArrayOutputStream();
            joinedData.writeBytes(firstData);
        }
        joinedData.write('\n');
        joinedData.writeBytes(value);
    }

    private byte @Nullable [] data() {
        return joinedData == null ? firstData : joinedData.toByteArray();
    }

    private void dispatch() {
        byte[] data = data();
        SseEvent.Fields fields = new SseEvent.Fields(name, id, retry, data != null && data.length > 0);
        firstData = null;
        joinedData = null;
        name = "";
        id = null;
        retry = null;
        if (data != null || fields.id() != null || fields.retry() != null) {
            sink.accept(new SseEvent(fields, data == null ? new byte[0] : data));
        }
    }
}
