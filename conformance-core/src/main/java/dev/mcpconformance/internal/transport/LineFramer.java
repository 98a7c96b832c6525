package dev.mcpconformance.internal.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mcpconformance.internal.wire.Flaw;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.JsonReader;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a byte stream into frames, one to a line. It also recognises the usual wrong framings and marks their frames, so
 * that one rule can name the fault while the other checks go on.
 */
public final class LineFramer {
    private static final Pattern LENGTH_HEADER = Pattern.compile("(?i)content-length:\\s*(\\d{1,9})\\s*");
    private static final Pattern OPENS_JSON = Pattern.compile("\\s*(\\{\\s*(\".*)?|\\[\\s*(\\{.*)?)", Pattern.DOTALL);
    private static final int MOST_FALSE_STARTS = 8;

    private final JsonReader json;
    private final Consumer<Frame> frames;
    private final boolean mendsLines;
    private ByteArrayOutputStream line = new ByteArrayOutputStream();

    /** The lines so far of a value that spreads over several. */
    private ByteArrayOutputStream spread = new ByteArrayOutputStream();

    private @Nullable Brackets spreadBrackets;
    private int announcedLength = -1;
    private boolean inBody;
    private boolean justAfterBody;

    public LineFramer(JsonReader json, Consumer<Frame> frames) {
        this(json, frames, true);
    }

    private LineFramer(JsonReader json, Consumer<Frame> frames, boolean mendsLines) {
        this.json = json;
        this.frames = frames;
        this.mendsLines = mendsLines;
    }

    /** For what a client sent. It neither joins nor splits lines, since a server answers each as it is. */
    public static LineFramer ofInput(JsonReader json, Consumer<Frame> frames) {
        return new LineFramer(json, frames, false);
    }

    public void accept(byte[] chunk, int length) {
        for (int from = 0; from < length; ) {
            from = inBody ? takeBody(chunk, from, length) : takeLine(chunk, from, length);
        }
    }

    /** The stream has ended. */
    public void finish() {
        byte[] rest = drainLine();
        if (spreadBrackets != null) {
            spread.writeBytes(rest);
            frames.accept(drainSpread().with(Flaw.UNTERMINATED));
        } else if (rest.length > 0) {
            split(Frame.read(rest, json)).forEach(frame -> frames.accept(frame.with(Flaw.UNTERMINATED)));
        }
    }

    public boolean holdsUnterminatedMessage() {
        byte[] pending = line.toByteArray();
        return head(pending).contains("\"jsonrpc\"") && new Brackets().findEnd(pending, 0) > 0;
    }

    private int takeLine(byte[] chunk, int from, int length) {
        int end = from;
        while (end < length && chunk[end] != '\n') {
            end++;
        }
        if (end < length && line.size() == 0) {
            requireRoom(end - from);
            onLine(Arrays.copyOfRange(chunk, from, end));
        } else {
            append(chunk, from, end - from);
            if (end < length) {
                onLine(drainLine());
            }
        }
        return end + 1;
    }

    private int takeBody(byte[] chunk, int from, int length) {
        int taken = Math.min(length - from, announcedLength - line.size());
        append(chunk, from, taken);
        if (line.size() == announcedLength) {
            inBody = false;
            justAfterBody = true;
            announcedLength = -1;
            frames.accept(Frame.read(drainLine(), json).with(Flaw.CONTENT_LENGTH));
        }
        return from + taken;
    }

    private void append(byte[] chunk, int from, int length) {
        requireRoom(length);
        line.write(chunk, from, length);
    }

    private void requireRoom(int length) {
        if ((long) line.size() + spread.size() + length > json.limits().messageBytes()) {
            throw json.limits().tooLarge();
        }
    }

    private void onLine(byte[] bytes) {
        String head = head(bytes);
        boolean endsBody = justAfterBody && head.isBlank();
        justAfterBody = false;
        Matcher header = head.startsWith("{") ? null : LENGTH_HEADER.matcher(head);
        if (header != null && header.matches()) {
            announcedLength = Integer.parseInt(header.group(1));
        } else if (announcedLength >= 0 && head.isBlank()) {
            inBody = true;
        } else if (!endsBody && !(announcedLength >= 0 && head.regionMatches(true, 0, "content-", 0, 8))) {
            announcedLength = -1;
            onContent(Frame.read(bytes, json), head);
        }
    }

    private void onContent(Frame frame, String head) {
        Brackets brackets = spreadBrackets;
        if (brackets != null && !(head.startsWith("{") && frame.json().has("jsonrpc"))) {
            spread.write('\n');
            spread.writeBytes(frame.bytes());
            if (brackets.findEnd(frame.bytes(), 0) >= 0 || brackets.isInString()) {
                frames.accept(drainSpread());
            }
            return;
        }
        if (brackets != null) {
            // A whole message follows, so the lines before it were a cut-off message or a log.
            frames.accept(drainSpread());
        }
        brackets = new Brackets();
        if (mendsLines
                && !frame.isJson()
                && OPENS_JSON.matcher(head).matches()
                && brackets.findEnd(frame.bytes(), 0) < 0
                && !brackets.isInString()) {
            spreadBrackets = brackets;
            spread.writeBytes(frame.bytes());
        } else {
            split(frame).forEach(frames);
        }
    }

    /** A line that is not JSON may still hold messages: back to back, or beside other text. */
    private List<Frame> split(Frame whole) {
        if (whole.isJson() || !mendsLines) {
            return List.of(whole);
        }
        byte[] bytes = whole.bytes();
        List<Frame> found = new ArrayList<>();
        boolean otherText = false;
        for (int at = 0, falseStarts = 0; at < bytes.length && falseStarts < MOST_FALSE_STARTS; at++) {
            int end = bytes[at] == '{' ? new Brackets().findEnd(bytes, at) : -1;
            Frame part = end < 0 ? null : Frame.read(Arrays.copyOfRange(bytes, at, end), json);
            if (part != null && part.json().has("jsonrpc")) {
                found.add(part);
                at = end - 1;
            } else if (!Character.isWhitespace(bytes[at])) {
                otherText = true;
                falseStarts += bytes[at] == '{' ? 1 : 0;
            }
        }
        if (!otherText && found.size() > 1) {
            return found.stream().map(part -> part.with(Flaw.SHARED_LINE)).toList();
        }
        return Stream.concat(Stream.of(whole), found.stream().map(part -> part.with(Flaw.AMID_TEXT)))
                .toList();
    }

    private byte[] drainLine() {
        byte[] bytes = line.toByteArray();
        // A new buffer, since reset() would hold on to the room of the largest message.
        line = new ByteArrayOutputStream();
        return bytes;
    }

    private Frame drainSpread() {
        byte[] bytes = spread.toByteArray();
        spread = new ByteArrayOutputStream();
        spreadBrackets = null;
        return Frame.read(bytes, json).with(Flaw.MULTI_LINE);
    }

    private static String head(byte[] bytes) {
        return new String(bytes, 0, Math.min(bytes.length, 256), ISO_8859_1);
    }
}
