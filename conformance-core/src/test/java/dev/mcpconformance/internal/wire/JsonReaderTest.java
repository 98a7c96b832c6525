package dev.mcpconformance.internal.wire;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonReaderTest {
    private static final String LISTING = IntStream.range(0, 5000)
            .mapToObj(number -> "{\"type\":\"string\",\"name" + number + "\":\"tool " + number + "\"}")
            .collect(joining(",", "[", "]"));

    @Test
    void largeMessageKeepsEveryString() {
        assertThat(Json.write(read(LISTING))).isEqualTo(LISTING);
    }

    @Test
    void largeMessageHoldsARepeatedStringOnceEvenWhenItIsCut() {
        JsonNode listing = read(LISTING);
        Json.cutStrings(listing, 100);

        assertThat(listing.get(0).get("type")).isSameAs(listing.get(1).get("type"));
        assertThat(listing.get(0).fieldNames().next())
                .isSameAs(listing.get(1).fieldNames().next());
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-99999999", "999999999", "2147483647", "2147483648", "9223372036854775808"})
    void integerEqualsTheOneThatTheKitBuilds(String digits) {
        assertThat(read(digits)).isEqualTo(Json.integer(new BigInteger(digits)));
    }

    private static JsonNode read(String text) {
        return JsonReader.DEFAULT.tryRead(text).orElseThrow();
    }
}
