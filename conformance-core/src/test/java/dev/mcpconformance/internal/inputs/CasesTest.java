package dev.mcpconformance.internal.inputs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.schema.JsonSchemas;
import dev.mcpconformance.internal.schema.Validity;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CasesTest {

    /** Each row has a member's schema, values that must be tried, and invalid ones that must be. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'boolean'}                                            | true           | 'seven',null
            {'type':'string','enum':['a','b','c']}                        | 'b','c'        | 'none of them',7
            {'type':'integer','minimum':-5,'exclusiveMaximum':10}         | -5,9,0,-1      | -6,10,'seven'
            {'type':'number','minimum':0.25,'maximum':2}                  | 0.25,0.5,2     | 0,3
            {'type':'string'}                                             | '','é 請 😀'    | 7
            {'type':'string','minLength':2,'maxLength':4}                 | 'so','so l'    | 's','so lo'
            {'type':'array','items':{'type':'integer'},'maxItems':3}      | [],[0],[1,1,1] | [1,1,1,1],['seven']
            {'type':'array','items':{'type':'array'},'minItems':1}        | [[]],[[[[]]]]  | []
            {'anyOf':[{'type':'integer'},{'type':'boolean'},{'type':'null'}]} | 0,true,null | 'seven'
            {'type':['string','null']}                                    | null           | 7
            {'$ref':'#/$defs/node'}                                       | {'next':{}}    | {'next':'seven'}
            {'allOf':[{'$ref':'#/$defs/node'},{'required':['next']}]}     | {'next':{'next':{}}} | {}
            {'oneOf':[{'type':'object','required':['k'],'properties':{'k':{'const':1}}},{'type':'object','required':['k'],'properties':{'k':{'const':2}}}]} | {'k':2} | {}
            """)
    void casesCoverTheSchemaAndKeepToIt(String member, String valid, String invalid) {
        JsonNode schema = json("{'type':'object','required':['a'],'properties':{'a':" + member
                + "},'$defs':{'node':{'type':'object','properties':{'next':{'$ref':'#/$defs/node'}}}}}");
        Cases cases = of(schema, Arguments.required(schema, "example", 0));
        Function<JsonNode, Validity> judge = new JsonSchemas().judgeOfValues(schema, false);

        assertThat(cases.valid(new Random(1)).stream().map(Case::arguments))
                .allMatch(arguments -> judge.apply(arguments) instanceof Validity.Valid)
                .map(arguments -> Json.write(arguments.path("a")))
                .containsAll(values(valid));
        assertThat(cases.invalid().stream().map(Case::arguments))
                .allMatch(arguments -> judge.apply(arguments) instanceof Validity.Invalid)
                .contains(Json.object())
                .map(arguments -> Json.write(arguments.path("a")))
                .containsAll(values(invalid));
    }

    @Test
    void casesStartFromTheUsersArguments() {
        JsonNode schema = json(
                "{'type':'object','required':['id'],'properties':{'id':{'const':'x7'},'all':{'type':'boolean'},'page':{'enum':[2]}}}");

        assertThat(of(schema, json("{'id':'x7','all':true}")).valid(new Random(1)).stream()
                        .map(Case::arguments))
                .startsWith(
                        json("{'id':'x7'}"), json("{'id':'x7','all':false}"), json("{'id':'x7','all':true,'page':2}"));
    }

    @Test
    void rangeOfAMachinesIntegerIsNoBound() {
        JsonNode schema = json(
                "{'type':'object','properties':{'n':{'type':'integer','minimum':-9007199254740991,'maximum':9007199254740991}}}");
        Cases cases = of(schema, Json.object());

        assertThat(Stream.concat(cases.valid(new Random(1)).stream(), cases.invalid().stream()))
                .isNotEmpty()
                .allMatch(one -> Math.abs(one.arguments().path("n").asLong()) < 10);
    }

    @Test
    void seededCaseShrinksToOneArgument() {
        JsonNode schema = json("{'type':'object','properties':{'a':{'type':'integer'},'b':{'type':'string'}}}");
        List<Case> cases = of(schema, Json.object()).valid(new Random(1));
        Case seeded = cases.get(cases.size() - 1);

        assertThat(seeded.places()).hasSize(2);
        assertThat(seeded.simpler())
                .allMatch(simpler -> simpler.arguments().size() == 1)
                .flatMap(Case::places)
                .containsExactlyInAnyOrder("/params/arguments/a", "/params/arguments/b");
    }

    @Test
    void schemaThatOnlyRefersToItselfHasFewCases() {
        JsonNode schema = json(
                "{'type':'object','properties':{'a':{'$ref':'#/properties/a'},'b':{'anyOf':[{'$ref':'#'},{'$ref':'#'},{'$ref':'#/properties/b'}]}}}");

        assertThat(of(schema, Json.object()).valid(new Random(1))).hasSizeBetween(1, 700);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            note://{id}/x           | note://1/x
            file:///{+path}{#part}  | file:///1#1
            db:rows{/a,b}{.ext}     | db:rows/1/1.1
            q:s{?a,b*}{&c:3}{;d}    | q:s?a=1&b=1&c=1;d=1
            """)
    void templateIsExpanded(String template, String uri) {
        assertThat(UriTemplates.expand(template, "1")).isEqualTo(uri);
    }

    private static Cases of(JsonNode schema, JsonNode start) {
        return new Cases(
                new Tool(Json.object().put("name", "t").set("inputSchema", schema), false, false),
                Question.toolCall("t", start, ""));
    }

    private static List<String> values(String listed) {
        return Json.elements(json("{'all':[" + listed + "]}").path("all"))
                .map(Json::write)
                .toList();
    }

    private static JsonNode json(String text) {
        return Json.object(text.replace('\'', '"'));
    }
}
