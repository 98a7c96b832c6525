package dev.mcpconformance.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExcerptsTest {
    private static final String PADDING = IntStream.range(0, 40)
            .mapToObj(index -> "'pad" + index + "':'" + "x".repeat(100) + "'")
            .collect(Collectors.joining(","));
    private static final String TOOLS = IntStream.range(0, 300)
            .mapToObj(index -> "{'name':'tool" + index + "'," + PADDING + ",'icons':[{'src':'icon" + index
                    + "'}],'password':'hunter22'}")
            .collect(Collectors.joining(
                    ",",
                    "{'result':{'tools':[",
                    "]," + PADDING + ",'ttlMs':-1,'v':'1900-01-01'},'jsonrpc':'2.0','id':7}"));

    @Test
    void shortFrameIsShownAsItCame() {
        assertThat(frame("{ 'id': 1e2, 'id': 1 }").excerpt()).isEqualTo("{ \"id\": 1e2, \"id\": 1 }");
    }

    @Test
    void longFrameKeepsItsEnvelopeAndMarksEachGap() {
        assertThat(frame(TOOLS).excerpt())
                .hasSizeLessThan(220)
                .startsWith("{\"result\":{\"tools\":[")
                .endsWith(",…},\"jsonrpc\":\"2.0\",\"id\":7}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /result/tools/217/icons/0/src is no URI.         | "icons":[{"src":"icon217"}]
            The result has 3 at /tools/9/name, and not 4.    | "name":"tool9"
            /result/tools/250/inputSchema is missing.        | {"name":"tool250",
            result.ttlMs is negative.                        | "ttlMs":-1
            It serves 1900-01-01.                            | "v":"1900-01-01"
            The list gained "tool123" during the calls.      | "name":"tool123"
            """)
    void whatTheCauseSpeaksOfStaysInSight(String cause, String part) {
        assertThat(frame(TOOLS).excerpt()).doesNotContain(part);
        assertThat(frame(TOOLS).excerptFor(cause)).contains(part, "\"id\":7").hasSizeLessThan(500);
    }

    @Test
    void secretLookingMemberIsNotBroughtIntoSight() {
        assertThat(frame(TOOLS).excerptFor("/result/tools/3/password is wrong."))
                .doesNotContain("hunter22");
    }

    @Test
    void wordsOfAnErrorStayInSight() {
        String words = "The database ".repeat(15) + "is locked";

        assertThat(frame("{'error':{'data':{" + PADDING + "}," + PADDING + ",'code':-1,'message':'" + words
                                + "'},'id':1}")
                        .excerpt())
                .contains(words, "\"code\":-1");
        assertThat(frame("{'result':{" + PADDING + ",'content':[{'text':'" + words + "'}],'isError':true},'id':1}")
                        .excerpt())
                .contains(words, "\"isError\":true");
    }

    @Test
    void byteOrderMarkAndBrokenCharactersStayInSight() {
        String text = "x".repeat(500);
        Frame latin1 = Frame.read(
                ("{'result':{" + PADDING + ",'a':'" + text + "é" + text + "'}}")
                        .replace('\'', '"')
                        .getBytes(ISO_8859_1),
                JsonReader.DEFAULT);

        assertThat(frame("\uFEFF" + TOOLS).excerpt()).startsWith("\uFEFF{");
        assertThat(latin1.excerptFor("Its bytes are shown as \uFFFD.")).contains("x…\uFFFD…\"");
        assertThat(frame("{'result':{'a':'" + text + "\\ud83d'}}").excerptFor("/result/a has a lone surrogate."))
                .contains("x…\ud83d…\"");
    }

    private static Frame frame(String json) {
        return Frame.of(json.replace('\'', '"'));
    }
}
