package dev.mcpconformance.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One unit of traffic: its raw bytes, when it passed, and the JSON in it, if any. */
public final class Frame implements Outgoing {
    private static final Set<String> ENVELOPE = Set.of("jsonrpc", "id", "method", "params", "result", "error");
    private static final List<String> PAYLOADS =
            List.of("protocolVersion", "supportedVersions", "serverInfo", "resultType");
    private static final Pattern REPLY_START = Pattern.compile("^\\s*\\{\\s*\"(jsonrpc|id|result|error)\"\\s*:");
    private static final Pattern ID = Pattern.compile("\"id\"\\s*:\\s*(-?\\d{1,40}|\"[^\"\\\\]{0,200}\")\\s*[,}]");
    private static final int SNIFFED_BYTES = 512;

    private static final int KEPT_WHEN_ABRIDGED = 4096;

    private final int size;
    private byte[] bytes;
    private final long nanos;
    private final JsonReader.@Nullable Parsed parsed;
    private final Set<Flaw> flaws;
    private final @Nullable HttpResponse carrier;
    private final @Nullable Label label;

    /** Kept, since every rule asks for them. */
    private @Nullable List<Message> messages;

    private Frame(
            byte[] bytes,
            JsonReader.@Nullable Parsed parsed,
            Set<Flaw> flaws,
            long nanos,
            @Nullable HttpResponse carrier,
            @Nullable Label label) {
        this.carrier = carrier;
        this.label = label;
        this.bytes = bytes;
        this.size = bytes.length;
        this.parsed = parsed;
        this.flaws = flaws;
        this.nanos = nanos;
    }

    public static Frame of(JsonNode json) {
        return new Frame(
                Json.write(json).getBytes(UTF_8),
                new JsonReader.Parsed(json, null),
                Set.of(),
                System.nanoTime(),
                null,
                null);
    }

    public static Frame of(String text) {
        return read(text.getBytes(UTF_8), JsonReader.DEFAULT);
    }

    public static Frame read(byte[] bytes, JsonReader reader) {
        Set<Flaw> flaws = EnumSet.noneOf(Flaw.class);
        if (!isUtf8(bytes)) {
            flaws.add(Flaw.INVALID_UTF8);
        }
        byte[] text = bytes;
        if (bytes.length >= 3 && bytes[0] == (byte) 0xEF && bytes[1] == (byte) 0xBB && bytes[2] == (byte) 0xBF) {
            flaws.add(Flaw.BYTE_ORDER_MARK);
            text = Arrays.copyOfRange(bytes, 3, bytes.length);
        }
        return new Frame(
                bytes,
                reader.tryRead(text).orElse(null),
                flaws.isEmpty() ? Set.of() : flaws,
                System.nanoTime(),
                null,
                null);
    }

    public Frame with(Flaw flaw) {
        Set<Flaw> more = EnumSet.of(flaw);
        more.addAll(flaws);
        return new Frame(bytes, parsed, more, nanos, carrier, label);
    }

    /** The same frame, passing at this moment. */
    public Frame now() {
        return at(System.nanoTime());
    }

    /** The same frame, passing at this time of a recording. */
    public Frame at(long time) {
        return new Frame(bytes, parsed, flaws, time, carrier, label);
    }

    public Frame carriedBy(HttpResponse response) {
        return new Frame(bytes, parsed, flaws, nanos, response, label);
    }

    public Frame labelled(Label why) {
        return new Frame(bytes, parsed, flaws, nanos, carrier, why);
    }

    /** Whether the kit sent it, for this check. */
    public boolean isSentBy(String check) {
        return label != null && label.check().equals(check);
    }

    public Optional<Label> label() {
        return Optional.ofNullable(label);
    }

    /** The HTTP response that the frame came in; empty over stdio. */
    public Optional<HttpResponse> carrier() {
        return Optional.ofNullable(carrier);
    }

    /** Not a copy, since a frame can be large. Callers leave it as it is. */
    public byte[] bytes() {
        return bytes;
    }

    public int size() {
        return size;
    }

    /** Frees the room of a huge frame that the rules have judged, for all who hold it. Its bytes and long strings are cut. */
    public void abridge() {
        bytes = Arrays.copyOf(bytes, Math.min(bytes.length, KEPT_WHEN_ABRIDGED));
        Json.cutStrings(json(), KEPT_WHEN_ABRIDGED);
    }

    public long nanos() {
        return nanos;
    }

    public boolean has(Flaw flaw) {
        return flaws.contains(flaw);
    }

    public boolean isFlawed() {
        return !flaws.isEmpty();
    }

    /** A missing node if the frame is not JSON. */
    public JsonNode json() {
        return parsed == null ? MissingNode.getInstance() : parsed.value();
    }

    public boolean isJson() {
        return parsed != null;
    }

    public Optional<JsonReader.Repeat> repeatedMember() {
        return Optional.ofNullable(parsed).map(JsonReader.Parsed::repeat);
    }

    public String excerpt() {
        return excerptFor("");
    }

    /** With all in sight that the cause speaks of. */
    public String excerptFor(String cause) {
        return Excerpts.of(this, cause);
    }

    /** The bytes as Latin-1, which is enough to search them for ASCII. */
    public String ascii() {
        return new String(bytes, ISO_8859_1);
    }

    /** The messages in this frame: one, several for a batch, or none for a log line. */
    public List<Message> messages() {
        List<Message> found = messages;
        if (found == null) {
            found = findMessages();
            messages = found;
        }
        return found;
    }

    private List<Message> findMessages() {
        if (json().isArray()) {
            return Json.elements(json())
                    .filter(Frame::isMeantAsMessage)
                    .map(json -> new Message(this, json))
                    .toList();
        }
        return isMeantAsMessage(json()) ? List.of(new Message(this, json())) : List.of();
    }

    /** What can be made of a frame that starts like a reply and is not JSON. */
    public Optional<Message> brokenReply() {
        // One that the end of the stream cut off is no reply at all.
        if (isJson() || has(Flaw.UNTERMINATED)) {
            return Optional.empty();
        }
        String head = head();
        if (!REPLY_START.matcher(head).find() || head.contains("\"method\"")) {
            return Optional.empty();
        }
        ObjectNode json = Json.object();
        legibleId().ifPresent(id -> json.set("id", id.json()));
        return Optional.of(new Message(this, json));
    }

    /** The id that a lenient reader would find at the start of broken JSON. */
    public Optional<Id> legibleId() {
        Matcher id = ID.matcher(head());
        return id.find() ? JsonReader.DEFAULT.tryRead(id.group(1)).map(Id::from) : Optional.empty();
    }

    private String head() {
        return new String(bytes, 0, Math.min(bytes.length, SNIFFED_BYTES), UTF_8);
    }

    /** Tells a faulty message from a structured log line, which may well have an id, a method or an error. */
    private static boolean isMeantAsMessage(JsonNode json) {
        if (!json.isObject() || json.has("jsonrpc")) {
            return json.isObject();
        }
        boolean onlyEnvelope = json.properties().stream().allMatch(member -> ENVELOPE.contains(member.getKey()));
        boolean reply = json.has("id")
                && (json.path("result").isObject() || json.path("error").has("code"));
        boolean barePayload = (PAYLOADS.stream().anyMatch(json::has) && json.has("capabilities"))
                || json.path("tools").isArray()
                || json.path("content").isArray();
        return onlyEnvelope || reply || (barePayload && !json.has("level"));
    }

    private static boolean isUtf8(byte[] bytes) {
        int ascii = 0;
        while (ascii < bytes.length && bytes[ascii] >= 0) {
            ascii++;
        }
        if (ascii == bytes.length) {
            return true;
        }
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes, ascii, bytes.length - ascii);
        CharBuffer scratch = CharBuffer.allocate(Math.min(bytes.length + 2, 8192));
        CoderResult result;
        do {
            result = decoder.decode(in, scratch.clear(), true);
        } while (result.isOverflow());
        return !result.isError();
    }
}
