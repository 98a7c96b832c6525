package dev.mcpconformance.internal.inputs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.schema.JsonSchemas;
import dev.mcpconformance.internal.schema.Validity;
import dev.mcpconformance.internal.wire.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentsTest {
    private static final JsonSchemas SCHEMAS = new JsonSchemas();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'enum':['a',2,null]}",
                "{'const':{'a':1}}",
                "{'type':['null','boolean']}",
                "{'type':'integer','minimum':10,'maximum':11}",
                "{'type':'integer','exclusiveMaximum':-3}",
                "{'type':'integer','minimum':4,'multipleOf':3}",
                "{'type':'integer','multipleOf':0.5}",
                "{'type':'number','exclusiveMinimum':0,'exclusiveMaximum':1}",
                "{'type':'number','multipleOf':0.1,'maximum':0.9}",
                "{'type':'string','minLength':40}",
                "{'type':'string','maxLength':2}",
                "{'type':'string','pattern':'^[A-Z]{3}$','examples':['EUR']}",
                "{'type':'array','minItems':12,'items':{'type':'integer'}}",
                "{'type':'array','maxItems':0}",
                "{'type':'array','minItems':3,'uniqueItems':true,'items':{'enum':['a','b','c']}}",
                "{'type':'array','minItems':2,'uniqueItems':true,'items':{'type':'string'}}",
                "{'anyOf':[{'type':'null'},{'$ref':'#/$defs/small'}]}",
                "{'type':'object','required':['b'],'properties':{'b':{'$ref':'#/$defs/small'}}}"
            })
    void derivedArgumentsFitTheirSchema(String property) {
        JsonNode schema = requiring(property);

        for (int variant = 0; variant < 4; variant++) {
            JsonNode arguments = Arguments.varied(schema, "marker", variant);
            assertThat(SCHEMAS.judgeOfValues(schema, false).apply(arguments))
                    .as("%s", arguments)
                    .isEqualTo(new Validity.Valid());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'integer','default':42}                            | 42
            {'type':'string','format':'date'}                          | 2025-01-02
            {'type':'string','format':'uri'}                           | https://example.invalid/
            {'type':'integer','minimum':5,'exclusiveMinimum':true}     | 6
            """)
    void defaultsFormatsAndOlderBoundsAreKept(String property, String expected) {
        assertThat(Arguments.required(requiring(property), "marker", 0)
                        .path("a")
                        .asText())
                .isEqualTo(expected);
    }

    @Test
    void schemaThatRequiresItselfStillEnds() {
        JsonNode schema = requiring("{'type':'array','minItems':100,'items':{'$ref':'#'}}");

        assertThat(Json.write(Arguments.required(schema, "marker", 0))).hasSizeLessThan(20_000);
    }

    private static JsonNode requiring(String property) {
        return Json.object(
                ("{'type':'object','required':['a'],'$defs':{'small':{'type':'integer','maximum':0}},'properties':{'a':"
                                + property + "}}")
                        .replace('\'', '"'));
    }
}
