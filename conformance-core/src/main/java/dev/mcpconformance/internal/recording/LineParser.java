package dev.mcpconformance.internal.recording;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Optional;

/** Reads the lines of a recording with one parser, since making a parser costs more than reading a line does. */
final class LineParser {
    private static final JsonFactory JSON = new JsonFactory();
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final int USUAL_MEMBERS = 6;

    private JsonParser parser = newParser();

    private static JsonParser newParser() {
        try {
            return JSON.createNonBlockingByteArrayParser();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Empty unless the bytes are one JSON object. */
    Optional<Line> read(byte[] bytes) {
        try {
            ((ByteArrayFeeder) parser.getNonBlockingInputFeeder()).feedInput(bytes, 0, bytes.length);
            if (next() == JsonToken.START_OBJECT) {
                Line line = members();
                if (parser.nextToken() == JsonToken.NOT_AVAILABLE && endsWithBrace(bytes)) {
                    return Optional.of(line);
                }
            }
        } catch (IOException notJson) {
            // The caller knows the line's number, and whether it is the last.
        }
        parser = newParser();
        return Optional.empty();
    }

    /** The parser would take the start of another value for one that goes on in the next line. */
    private static boolean endsWithBrace(byte[] bytes) {
        int last = bytes.length - 1;
        while (Character.isWhitespace(bytes[last])) {
            last--;
        }
        return bytes[last] == '}';
    }

    private JsonToken next() throws IOException {
        JsonToken token = parser.nextToken();
        if (token == JsonToken.NOT_AVAILABLE) {
            throw new IOException("The line ends within its value");
        }
        return token;
    }

    private Line members() throws IOException {
        Line line = new Line(new ArrayList<>(USUAL_MEMBERS), new ArrayList<>(USUAL_MEMBERS));
        while (next() == JsonToken.FIELD_NAME) {
            line.names().add(parser.currentName());
            line.values().add(next() == JsonToken.START_ARRAY ? array() : scalar());
        }
        return line;
    }

    private JsonNode array() throws IOException {
        ArrayNode array = NODES.arrayNode();
        while (next() != JsonToken.END_ARRAY) {
            array.add(scalar());
        }
        return array;
    }

    /** No member of this format is nested deeper, so what a later version may have added is skipped. */
    private JsonNode scalar() throws IOException {
        return switch (parser.currentToken()) {
            case VALUE_STRING -> NODES.textNode(parser.getText());
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? NODES.numberNode(parser.getBigIntegerValue())
                        : NODES.numberNode(parser.getLongValue());
            case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDoubleValue());
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
            case VALUE_NULL -> NODES.nullNode();
            default -> {
                parser.skipChildren();
                yield NODES.objectNode();
            }
        };
    }
}
