package dev.mcpconformance.internal.wire;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A JSON file that a person wrote, so it may have comments, trailing commas and a byte-order mark. */
public final class JsonFile {
    private static final int LARGEST = 16 << 20;

    private final Path path;
    private final JsonNode json;
    private final Map<JsonPointer, Integer> lines = new HashMap<>();
    private @Nullable JsonPointer repeated;

    private JsonFile(Path path, byte[] bytes) throws IOException {
        JsonMapper mapper = mapper();
        this.path = path;
        this.json = mapper.readTree(bytes);
        try (JsonParser parser = mapper.createParser(bytes)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.FIELD_NAME || token == JsonToken.START_OBJECT) {
                    noteLine(parser, token);
                }
            }
        }
    }

    private static JsonMapper mapper() {
        return JsonMapper.builder()
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                .enable(
                        DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                        DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .build();
    }

    private void noteLine(JsonParser parser, JsonToken token) {
        JsonPointer place = parser.getParsingContext().pathAsPointer();
        int line = parser.currentTokenLocation().getLineNr();
        if (token == JsonToken.START_OBJECT) {
            lines.putIfAbsent(place, line);
        } else if (lines.put(place, line) != null && repeated == null) {
            repeated = place;
        }
    }

    /**
     * What cannot be read throws {@link IllegalArgumentException} with a message for users.
     *
     * @param kind what the file is, such as "config file"
     */
    public static JsonFile read(Path path, String kind) {
        return open(path, kind, in -> {
            byte[] bytes = in.readNBytes(LARGEST + 1);
            if (bytes.length > LARGEST) {
                throw new IllegalArgumentException(path + " is over 16 MiB, which is too large for a " + kind + ".");
            }
            return new JsonFile(path, bytes);
        });
    }

    /**
     * Passes over the members that are not wanted, so the file may be of any size. It fails as {@link #read} does.
     *
     * @param wanted is given the names that lead to a member
     */
    public static JsonNode readParts(Path path, String kind, Predicate<List<String>> wanted) {
        ObjectReader reader = mapper().reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
        return open(path, kind, in -> {
            try (JsonParser parser = reader.createParser(in)) {
                JsonNode json = parser.nextToken() == null
                        ? MissingNode.getInstance()
                        : parts(reader, parser, List.of(), wanted);
                if (parser.nextToken() != null) {
                    throw new JsonParseException(parser, "Text after the value");
                }
                return json;
            }
        });
    }

    private static JsonNode parts(
            ObjectReader reader, JsonParser parser, List<String> place, Predicate<List<String>> wanted)
            throws IOException {
        if (!parser.isExpectedStartObjectToken()) {
            return reader.readTree(parser);
        }
        ObjectNode kept = JsonNodeFactory.instance.objectNode();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            List<String> member = Stream.concat(place.stream(), Stream.of(name)).toList();
            parser.nextToken();
            if (wanted.test(member)) {
                kept.set(name, parts(reader, parser, member, wanted));
            } else {
                parser.skipChildren();
            }
        }
        return kept;
    }

    private interface Reading<T> {
        T from(InputStream in) throws IOException;
    }

    private static <T> T open(Path path, String kind, Reading<T> reading) {
        try (InputStream in = Files.newInputStream(path)) {
            return reading.from(in);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(path + " is not valid JSON" + where(e.getLocation()) + ". " + why(e), e);
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException("The " + kind + " " + path + " does not exist.", e);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "Cannot read " + path + ". Check that it is a text file that you may read.", e);
        }
    }

    private static String where(@Nullable JsonLocation location) {
        return location == null ? "" : " at line " + location.getLineNr() + ", column " + location.getColumnNr();
    }

    /** Jackson's own words would quote the file, which may hold credentials. */
    private static String why(JsonProcessingException e) {
        String reason = String.valueOf(e.getOriginalMessage());
        if (reason.contains("UTF-8")) {
            return "Save it as UTF-8.";
        }
        if (reason.contains("'`'")) {
            return "Remove the backticks, such as those of a Markdown fence.";
        }
        if (reason.startsWith("Non-standard token")) {
            return "JSON has no NaN and no Infinity.";
        }
        return reason.contains("escape")
                ? "Write each backslash twice."
                : "Check the quotes, commas and brackets there.";
    }

    public JsonNode json() {
        return json;
    }

    /** The first member that its object has twice. The last such member wins. */
    public Optional<JsonPointer> repeatedMember() {
        return Optional.ofNullable(repeated);
    }

    /** The line of this member or, if it is not there, of what should hold it. */
    public int lineOf(JsonPointer place) {
        Integer line = lines.get(place);
        if (line != null) {
            return line;
        }
        return place.head() == null ? 1 : lineOf(place.head());
    }

    /** To throw for what is wrong at this place. */
    public IllegalArgumentException refusal(JsonPointer place, String problem) {
        return new IllegalArgumentException(path + ", line " + lineOf(place) + ": " + problem);
    }
}
