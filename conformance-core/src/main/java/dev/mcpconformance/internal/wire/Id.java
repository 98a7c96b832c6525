package dev.mcpconformance.internal.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** A message's id. Two ids are equal only if type and value are: {@code 1}, {@code 1.0} and {@code "1"} all differ. */
public sealed interface Id {
    Id NULL = new Invalid(NullNode.getInstance());
    Id ABSENT = new Invalid(MissingNode.getInstance());

    JsonNode json();

    static Id of(String text) {
        return new Text(text);
    }

    static Id of(long value) {
        return new Whole(BigInteger.valueOf(value));
    }

    static Id from(JsonNode json) {
        if (json.isMissingNode()) {
            return ABSENT;
        }
        if (json.isTextual()) {
            return new Text(json.asText());
        }
        return json.isIntegralNumber() ? new Whole(json.bigIntegerValue()) : new Invalid(json);
    }

    default boolean isValid() {
        return !(this instanceof Invalid);
    }

    default boolean isNullOrAbsent() {
        return this instanceof Invalid && (json().isNull() || json().isMissingNode());
    }

    /** An integer outside ±(2^53−1), which JavaScript cannot hold. */
    default boolean isBeyondJavaScript() {
        return this instanceof Whole whole && whole.value().abs().bitLength() > 53;
    }

    default String type() {
        return this instanceof Text ? "string" : "integer";
    }

    default String describe() {
        return Json.describe(json());
    }

    /** A string id. */
    record Text(String value) implements Id {
        @Override
        public JsonNode json() {
            return TextNode.valueOf(value);
        }
    }

    /** An integer id, written with no fraction and no exponent. */
    record Whole(BigInteger value) implements Id {
        @Override
        public JsonNode json() {
            return Json.integer(value);
        }
    }

    /** Anything that MCP does not allow as a request's id. Its constructor is private so that {@link Id} always loads first. */
    final class Invalid implements Id {
        private final JsonNode json;

        private Invalid(JsonNode json) {
            this.json = json;
        }

        @Override
        public JsonNode json() {
            return json;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other || (other instanceof Invalid invalid && token().equals(invalid.token()));
        }

        @Override
        public int hashCode() {
            return token().hashCode();
        }

        /** Nodes of different classes are unequal, even for one number. */
        private String token() {
            return json.isMissingNode() ? "" : Json.write(json);
        }
    }
}
