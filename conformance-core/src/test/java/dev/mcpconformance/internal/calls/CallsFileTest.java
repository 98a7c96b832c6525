package dev.mcpconformance.internal.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import dev.mcpconformance.internal.schema.JsonSchemas;
import dev.mcpconformance.internal.schema.Validity;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.JsonFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CallsFileTest {
    private static final Path SAMPLE = Path.of("src/test/resources/calls/reference.jsonc");
    private static final JsonNode SCHEMA =
            JsonFile.read(Path.of("../docs/calls.schema.json"), "schema").json();

    @TempDir
    Path folder;

    @Test
    void fileFromWindowsReadsLikeACleanOne() throws IOException {
        Path file = folder.resolve("calls.json");
        String clean = Files.readString(SAMPLE);
        CallsFile expected = CallsFile.read(Files.writeString(file, clean), Map.of());

        Files.writeString(file, "\uFEFF" + clean.replace("\n", "\r\n").replace("repeat", "Repeat"));

        assertThat(CallsFile.read(file, Map.of())).isEqualTo(expected);
        assertThat(expected.examples()).hasSize(8);
    }

    @Test
    void entriesOfOneToolGetNamesOfTheirOwn() throws IOException {
        assertThat(read("{'tool':'a'},{'tool':'a'},{'name':'a','prompt':'b'}").examples())
                .extracting(Example::name)
                .containsExactly("a", "a #2", "a #3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'tool':'a','Skip':'no'}                          | true  | "Skip" is not a member here
            {'tool':'a','answers':{'action':'accept'}}        | true  | "answers" must be an array
            {'tool':'a','answers':['accept']}                 | true  | Each answer is an object like
            {'tool':'a','answers':[{'action':'yes'}]}         | true  | must be one of "accept", "decline", "cancel"
            {'tool':'a','answers':[{'sure':true}]}            | true  | "sure" is not a member here
            {'tool':'a','notifies':['tools/list_changed']}    | true  | the whole method of each notification
            {'tool':'a','skip':true}                          | true  | "skip" must be a string
            {'tool':'a','prompt':'b'}                         | true  | just one of
            {'name':'a'}                                      | true  | just one of
            {'tool':'a','use':'twice'}                        | true  | must be one of "once", "repeat", "explore"
            {'prompt':'a','use':'explore'}                    | true  | must be one of "once", "repeat" here
            {'tool':'a','arguments':'{}'}                     | true  | "arguments" must be an object
            {'resource':'a:b','arguments':{}}                 | true  | takes no arguments
            {'tool':'a','expect':{'content.0':1}}             | true  | "content.0" is not a JSON pointer
            {'tool':'a','keep':{'/id':'id'}}                  | true  | a name and then a pointer
            {'tool':'a','skip':'no','skip':'yes'}             | false | "skip" is given twice
            {'tool':'a','arguments':{'x':'${id}'}}            | false | No earlier entry keeps a value named "id"
            {'resource':'a:${env:UNSET}'}                     | false | "UNSET" is not set
            """)
    void wrongEntryIsRefusedWithItsLine(String entry, boolean isSeenByEditors, String says) throws IOException {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("{'tool':'first'},\n" + entry))
                .withMessageContaining("calls.json, line 3: ")
                .withMessageContaining(says);
        assertThat(bySchema(folder.resolve("calls.json")) instanceof Validity.Invalid)
                .isEqualTo(isSeenByEditors);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                        | is an object like
            [{"tool":"a"}]            | is an object like
            {"calls":[]}              | is an object like
            {"format":2,"more":[]}    | needs a later version
            {"format":1}              | must be an array
            {"format":1,"calls":[s3c] | is not valid JSON at line 1
            """)
    void wrongFileIsRefused(String text, String says) throws IOException {
        Path file = Files.writeString(folder.resolve("calls.json"), text);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> CallsFile.read(file, Map.of()))
                .withMessageContaining(says)
                .withMessageNotContaining("s3c");
    }

    @Test
    void schemaForEditorsHasTheMembersThatTheKitReads() {
        assertThat(bySchema(SAMPLE)).isEqualTo(new Validity.Valid());
        assertThat(SCHEMA.at("/definitions/entry/properties").fieldNames())
                .toIterable()
                .containsExactlyElementsOf(EntryReader.MEMBERS);
    }

    @Test
    void referenceKeepsItsTypeOnlyWhereItIsTheWholeString() {
        JsonNode written = Json.object("{\"a\":\"${n}\",\"b\":[\"#${n}$1\"],\"c\":\"$${n}\"}");

        assertThat(Json.write(References.fill(written, name -> IntNode.valueOf(7))))
                .isEqualTo("{\"a\":7,\"b\":[\"#7$1\"],\"c\":\"${n}\"}");
        assertThat(References.fill(References.escape(written), name -> IntNode.valueOf(7)))
                .isEqualTo(written);
    }

    private static Validity bySchema(Path file) {
        return new JsonSchemas()
                .judgeOfValues(SCHEMA, false)
                .apply(JsonFile.read(file, "calls file").json());
    }

    private CallsFile read(String entries) throws IOException {
        String text = "{'format':1,'calls':[\n" + entries + "]}";
        return CallsFile.read(Files.writeString(folder.resolve("calls.json"), text.replace('\'', '"')), Map.of());
    }
}
