package dev.mcpconformance.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Strict JSON into a tree that keeps each number as it was written. No object mapper does that. */
public final class JsonReader {
    public static final JsonReader DEFAULT = new JsonReader(WireLimits.DEFAULT);
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final int LONGEST_NUMBER = 1000;
    private static final int SMALL_MESSAGE = 16 << 10;
    private static final int RECENT_STRINGS = 2039;
    private static final int DIGITS_OF_AN_INT = 9;

    /** A value, and a name that its outermost object has twice. The last such member wins, as in JavaScript. */
    public record Parsed(JsonNode value, @Nullable Repeat repeat) {}

    /**
     * A member that appears twice.
     *
     * @param first the value that a parser sees which keeps the first
     */
    public record Repeat(String name, JsonNode first, JsonNode last) {
        public boolean differs() {
            return !first.equals(last);
        }
    }

    private final WireLimits limits;
    private final JsonFactory factory;

    public JsonReader(WireLimits limits) {
        this.limits = limits;
        // The limits are enforced below, where the message can name the option that raises them.
        this.factory = JsonFactory.builder()
                .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(Integer.MAX_VALUE)
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNumberLength(Integer.MAX_VALUE)
                        .build())
                .build();
    }

    public WireLimits limits() {
        return limits;
    }

    public Optional<JsonNode> tryRead(String text) {
        return tryRead(text.getBytes(UTF_8)).map(Parsed::value);
    }

    public Optional<Parsed> tryRead(byte[] bytes) {
        try {
            return Optional.of(read(bytes));
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }

    /** Reads through a decoder, because Jackson would accept UTF-16 and a byte-order mark in raw bytes. */
    public Parsed read(byte[] bytes) throws IOException {
        try (JsonParser parser = parser(bytes)) {
            Parsed parsed = readValue(
                    parser, bytes.length <= SMALL_MESSAGE ? RecentStrings.NONE : new RecentStrings(RECENT_STRINGS));
            if (parser.nextToken() != null) {
                throw new IOException("Text follows the value");
            }
            return parsed;
        } catch (NumberFormatException e) {
            throw new IOException("A number is out of range", e);
        }
    }

    /** A reader's buffers cost more than a small message does, and a string would double a large one. */
    private JsonParser parser(byte[] bytes) throws IOException {
        return bytes.length <= SMALL_MESSAGE
                ? factory.createParser(new String(bytes, UTF_8))
                : factory.createParser(new InputStreamReader(new ByteArrayInputStream(bytes), UTF_8));
    }

    /** The first name that the object at this JSON pointer has twice, which a parsed value no longer shows. */
    public Optional<String> repeatedNameAt(String pointer, byte[] json) {
        Set<String> names = new HashSet<>();
        try (JsonParser parser = factory.createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.FIELD_NAME
                        && parser.getParsingContext()
                                .getParent()
                                .pathAsPointer()
                                .toString()
                                .equals(pointer)
                        && !names.add(parser.currentName())) {
                    return Optional.of(parser.currentName());
                }
            }
            return Optional.empty();
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }

    private Parsed readValue(JsonParser parser, RecentStrings strings) throws IOException {
        Deque<JsonNode> open = new ArrayDeque<>();
        Repeat repeat = null;
        for (int values = 0; ; ) {
            JsonToken token = parser.nextToken();
            if (token == null) {
                throw new IOException("There is no value");
            }
            if (token == JsonToken.FIELD_NAME) {
                continue;
            }
            JsonNode value = token.isStructEnd() ? open.pop() : node(parser, token, strings);
            if (!token.isStructEnd()) {
                if (open.peek() instanceof ArrayNode array) {
                    array.add(value);
                } else if (open.peek() instanceof ObjectNode object) {
                    JsonNode earlier = object.replace(strings.name(parser.currentName()), value);
                    if (earlier != null && open.size() == 1 && (repeat == null || !repeat.differs())) {
                        repeat = new Repeat(parser.currentName(), earlier, value);
                    }
                }
                if (token.isStructStart()) {
                    open.push(value);
                }
                enforceLimits(++values, open.size());
            }
            if (open.isEmpty()) {
                return new Parsed(value, repeat);
            }
        }
    }

    private void enforceLimits(int values, int depth) {
        if (depth > limits.nesting()) {
            throw new LimitExceeded("The server nested JSON more than " + limits.nesting() + " deep.", "--max-nesting");
        }
        if (values > limits.values()) {
            throw new LimitExceeded(
                    "The server sent a message of more than " + limits.values() + " values.", "--max-message");
        }
    }

    private static JsonNode node(JsonParser parser, JsonToken token, RecentStrings strings) throws IOException {
        return switch (token) {
            case START_OBJECT -> new ObjectNode(NODES, new JsonMembers());
            case START_ARRAY -> NODES.arrayNode(2);
            case VALUE_STRING -> strings.node(parser.getText());
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(token == JsonToken.VALUE_TRUE);
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser.getText(), token);
            default -> NODES.nullNode();
        };
    }

    private static JsonNode number(String text, JsonToken token) {
        if (text.length() > LONGEST_NUMBER) {
            // Converting digits takes quadratic time, and no check needs the value of such a number.
            return new WrittenNumber(
                    text, BigDecimal.valueOf(text.startsWith("-") ? -Double.MAX_VALUE : Double.MAX_VALUE));
        }
        if (token == JsonToken.VALUE_NUMBER_FLOAT || text.equals("-0")) {
            return new WrittenNumber(text, new BigDecimal(text));
        }
        return text.length() <= DIGITS_OF_AN_INT
                ? NODES.numberNode(Integer.parseInt(text))
                : Json.integer(new BigInteger(text));
    }

    /** A number that is not a plain integer, such as {@code 1.0}, {@code 1e2} or {@code -0}. */
    private static final class WrittenNumber extends DecimalNode {
        private static final long serialVersionUID = 1L;
        private final String token;

        WrittenNumber(String token, BigDecimal value) {
            super(value);
            this.token = token;
        }

        @Override
        public String asText() {
            return token;
        }
    }
}
