package dev.mcpconformance.internal.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.JsonReader;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonSchemasTest {
    private final JsonSchemas schemas = new JsonSchemas();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'object'}                                                              | Valid
            {'$ref':'#'}                                                                   | Valid
            {'$ref':'https://example.invalid/schema'}                                      | Valid
            {'properties':{'a':{'pattern':'[^]'}}}                                         | Valid
            {'properties':{'type':{'default':{'type':5}}},'x-vendor':{'type':5}}           | Valid
            {'$schema':'http://json-schema.org/draft-07/schema#','items':[{}]}             | Valid
            {'$schema':'https://json-schema.org/draft-07/schema','items':[{}]}             | Valid
            {'$schema':'http://json-schema.org/draft-04/schema#','minimum':1,'exclusiveMinimum':true} | Valid
            {'$schema':'https://json-schema.org/draft/2019-09/schema','not':{'type':5}}    | /not/type
            {'$schema':'https://example.invalid/dialect','type':5}                         | Undecided
            {'items':[{}]}                                                                 | /items
            {'properties':{'a':{'type':'str'}}}                                            | /properties/a/type
            {'properties':{'a':{'required':true}}}                                         | /properties/a/required
            {'required':['a','a']}                                                         | /required
            """)
    void judgesASchemaInItsDialect(String schema, String expected) {
        assertThat(name(schemas.judgeSchema(parse(schema)))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'properties':{'a':{'type':'integer'}}}                 | {'a':2.0}             | Valid
            {'properties':{'a':{'type':'integer'}}}                 | {'a':'2'}             | /a
            {'properties':{'a':{'enum':[1.5,{'b':1}]}}}             | {'a':{'b':1.00}}      | Valid
            {'properties':{'a':{'format':'email'}}}                 | {'a':'nobody'}        | Valid
            {'properties':{'a':{'$ref':'#'}},'type':'object'}       | {'a':{'a':1}}         | /a/a
            {'$defs':{'a b':{'type':'null'}},'items':{'$ref':'#/$defs/a%20b'}} | [1]        | /0
            {'patternProperties':{'^x':{}},'additionalProperties':false} | {'xa':1}         | Valid
            {'patternProperties':{'^x':{}},'additionalProperties':false} | {'xa':1,'b':1}   | /b
            {'items':{'pattern':'^a+$'}}                            | ['b']                 | /0
            {'$ref':'#'}                                            | {}                    | Undecided
            {'$ref':'#/$defs/gone'}                                 | {}                    | Undecided
            {'not':{'$ref':'https://example.invalid/schema'}}       | {}                    | Undecided
            {'pattern':'[^]'}                                       | 'a'                   | Undecided
            {'pattern':'^(.*a){25}$'}                               | 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!' | Undecided
            {'patternProperties':{'^(.*a){25}$':{}}}                | {'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!':1} | Undecided
            {'multipleOf':3}                                        | 1e999999999           | Undecided
            """)
    void judgesAValue(String schema, String value, String expected) {
        assertThat(name(schemas.judgeOfValues(parse(schema), false).apply(parse(value))))
                .isEqualTo(expected);
    }

    @Test
    void acceptsDraft7WhereNoDialectIsTheDefault() {
        JsonNode tuple = parse("{'items':[{'type':'string'}]}");

        assertThat(name(schemas.judgeOfValues(tuple, true).apply(parse("['a',1]"))))
                .isEqualTo("Valid");
    }

    @Test
    void givesUpOnReferencesThatDoubleAtEachStep() {
        ObjectNode schema = Json.object().put("$ref", "#/$defs/0");
        ObjectNode definitions = schema.putObject("$defs");
        for (int level = 0; level < 60; level++) {
            JsonNode next = Json.object().put("$ref", "#/$defs/" + (level + 1));
            definitions
                    .putObject(Integer.toString(level))
                    .putArray("allOf")
                    .add(next)
                    .add(next);
        }
        definitions.putObject("60");

        assertThat(schemas.judgeOfValues(schema, false).apply(Json.object()))
                .isEqualTo(new Validity.Undecided("it takes more than 300000 steps"));
    }

    @Test
    void givesUpOnAHugeValueAndThenJudgesTheNext() {
        Function<JsonNode, Validity> judge = schemas.judgeOfValues(parse("{'items':{'type':'string'}}"), false);
        ArrayNode huge = Json.array();
        IntStream.range(0, 1_000_000).forEach(huge::add);

        assertThat(name(judge.apply(huge))).isEqualTo("Undecided");
        assertThat(name(judge.apply(parse("[1]")))).isEqualTo("/0");
    }

    private static String name(Validity validity) {
        return validity instanceof Validity.Invalid invalid
                ? invalid.pointer()
                : validity.getClass().getSimpleName();
    }

    private static JsonNode parse(String singleQuoted) {
        return JsonReader.DEFAULT.tryRead(singleQuoted.replace('\'', '"')).orElseThrow();
    }
}
