package dev.mcpconformance.internal.shape;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.harrel.jsonschema.Validator;
import dev.harrel.jsonschema.ValidatorFactory;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.JsonReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares the kit's shapes with the official schemas, on the official examples and on seeded mutations of them. */
class ShapesTest {
    private static final Path SPEC = Path.of("..", "..", "shared", "spec");
    private static final int MUTATIONS = 120;
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final Map<String, String> METHODS = Map.ofEntries(
            Map.entry("InitializeResult", "initialize"),
            Map.entry("DiscoverResult", "server/discover"),
            Map.entry("ListToolsResult", "tools/list"),
            Map.entry("CallToolResult", "tools/call"),
            Map.entry("ListResourcesResult", "resources/list"),
            Map.entry("ListResourceTemplatesResult", "resources/templates/list"),
            Map.entry("ReadResourceResult", "resources/read"),
            Map.entry("ListPromptsResult", "prompts/list"),
            Map.entry("GetPromptResult", "prompts/get"),
            Map.entry("CompleteResult", "completion/complete"),
            Map.entry("ListTasksResult", "tasks/list"),
            Map.entry("SubscriptionsListenResult", "subscriptions/listen"));

    /** Examples of parts, and the results that can hold them. */
    private static final Map<String, List<String>> HOLDERS = Map.of(
            "Tool",
            List.of("ListToolsResult {'tools':[%s]}"),
            "Resource",
            List.of("ListResourcesResult {'resources':[%s]}"),
            "(Text|Blob)ResourceContents",
            List.of("ReadResourceResult {'contents':[%s]}"),
            "(Text|Image|Audio)Content|ResourceLink|EmbeddedResource",
            List.of("CallToolResult {'content':[%s]}", "GetPromptResult {'messages':[{'role':'user','content':%s}]}"),
            "ServerCapabilities",
            List.of(
                    "DiscoverResult {'supportedVersions':['a'],'capabilities':%s}",
                    "InitializeResult {'protocolVersion':'a','serverInfo':{'name':'a','version':'1'},'capabilities':%s}"));

    private static final String TASK = "'taskId':'a','status':'working','createdAt':'a','lastUpdatedAt':'a','ttl':null";

    private static final List<JsonNode> VALUES = Json.elements(
                    parse("[null,[],{},'','text','object','user',0,-1,7,0.5,2.0,true,['a'],[{}],[1],{'a':1},{'a':{}}]"))
            .toList();

    private record Example(String type, JsonNode json) {}

    @ParameterizedTest
    @EnumSource
    void agreeWithTheOfficialSchema(Revision revision) throws IOException {
        assumeTrue(Files.isDirectory(SPEC), "The official schemas are not beside the checkout");
        Official official = new Official(revision);
        Random random = new Random(revision.date().hashCode());
        List<String> disagreements = new ArrayList<>();
        Map<Boolean, Integer> verdicts = new HashMap<>();

        for (Example example : examples()) {
            if (official.definitions.has(example.type())) {
                for (JsonNode json : official.mutationsOf(example, random)) {
                    boolean valid = official.accepts(example.type(), json);
                    List<String> found = structuralMismatches(revision, example.type(), json);
                    verdicts.merge(valid, 1, Integer::sum);
                    if (valid != found.isEmpty() && !isLeftToOtherRules(example.type(), json)) {
                        disagreements.add(example.type() + " " + json + " " + found);
                    }
                }
            }
        }

        assertThat(disagreements.stream()
                        .sorted(Comparator.comparing(String::length))
                        .limit(5))
                .isEmpty();
        assertThat(verdicts.get(true)).isGreaterThan(1000);
        assertThat(verdicts.get(false)).isGreaterThan(1000);
    }

    @Test
    void pointAtTheWrongMember() {
        JsonNode reply = parse(
                "{'result':{'tools':[{'name':'a','description':null,'inputSchema':{'type':'object','properties':[]}}]}}");

        assertThat(Shapes.of(Revision.V2025_06_18)
                        .inspectResult("tools/list", reply)
                        .mismatches())
                .allMatch(mismatch -> "a".equals(mismatch.subject()))
                .map(Mismatch::describe)
                .containsExactly(
                        "/result/tools/0/description is null. It must be a string. Leave out an optional member that has no value.",
                        "/result/tools/0/inputSchema/properties is an array. It must be an object. Write an empty object as {}, not as [].");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'uri':'notes://a/b?c#d','blob':'YQ=='}     |
            {'uri':'urn:isbn:1','blob':'YW\\nJj YQ'}    |
            {'uri':'notes://a','blob':''}               |
            {'uri':'notes://a','blob':'a-_b'}           | FORMAT
            {'uri':'notes://a','blob':'YQ=a'}           | FORMAT
            {'uri':'notes://a','blob':'YWJjY'}          | FORMAT
            {'uri':'my_notes://a','text':''}            | FORMAT
            {'uri':'notes://a b','text':''}             | FORMAT
            {'uri':'notes://100%','text':''}            | FORMAT
            {'uri':'file:///a b','text':''}             | DOUBTFUL_FORMAT
            {'uri':'notes://é','text':''}               | DOUBTFUL_FORMAT
            {'uri':'a:b','text':'','_meta':{'a.b-c/d_e.f':1,'ui':1,'a/':1,'':1}} |
            {'uri':'a:b','text':'','_meta':{'_private':1}}      | FORMAT
            {'uri':'a:b','text':'','_meta':{'a./b':1}}          | FORMAT
            {'uri':'a:b','text':'','_meta':{'example.com/b':1}} | UNUSUAL_FORMAT
            """)
    void judgeFormats(String contents, Mismatch.Kind expected) {
        JsonNode reply = parse("{'result':{'contents':[" + contents + "]}}");

        assertThat(Shapes.of(Revision.V2025_11_25)
                        .inspectResult("resources/read", reply)
                        .mismatches())
                .map(Mismatch::kind)
                .containsExactlyElementsOf(Stream.ofNullable(expected).toList());
    }

    @Test
    void stayBoundedOnHugeMessages() {
        ObjectNode reply = Json.object();
        ArrayNode contents = reply.putObject("result").putArray("contents");
        String huge = "a".repeat(20 << 20);
        contents.addObject()
                .put("uri", "a:" + huge)
                .put("blob", huge)
                .putObject("_meta")
                .put(huge, 1);
        IntStream.range(0, 200_000).forEach(contents::add);

        assertThat(Shapes.of(Revision.V2025_11_25)
                        .inspectResult("resources/read", reply)
                        .mismatches())
                .hasSize(50);
    }

    private static List<String> structuralMismatches(Revision revision, String type, JsonNode json) {
        Shapes shapes = Shapes.of(revision);
        Inspection inspection = METHODS.containsKey(type)
                ? shapes.inspectResult(METHODS.get(type), Json.object().set("result", json))
                : type.endsWith("Error") ? shapes.inspectError(json) : shapes.inspectNotification(json);
        return (type.endsWith("Request") ? shapes.inspectRequest(json) : inspection)
                .mismatches().stream()
                        .filter(mismatch -> !mismatch.kind().isOfSyntax() && mismatch.kind() != Mismatch.Kind.DISPUTED)
                        .map(Mismatch::describe)
                        .toList();
    }

    private static boolean isLeftToOtherRules(String type, JsonNode json) {
        return METHODS.containsKey(type)
                && json.path("resultType").isTextual()
                && !json.path("resultType").asText().equals("complete");
    }

    private static List<Example> examples() throws IOException {
        List<Example> examples = new ArrayList<>();
        try (Stream<Path> files = Files.walk(SPEC.resolve("examples-2026-07-28"))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                String type = file.getParent().getFileName().toString();
                JsonNode json = JSON.readTree(file.toFile());
                if (METHODS.containsKey(type) || type.matches(".*Notification|Unsupported.*Error|Missing.*Error")) {
                    examples.add(new Example(type, json));
                }
                requestOf(type, json).ifPresent(examples::add);
                HOLDERS.entrySet().stream()
                        .filter(holders -> type.matches(holders.getKey()))
                        .flatMap(holders -> holders.getValue().stream())
                        .forEach(holder -> examples.add(held(holder, json.toString())));
            }
        }
        examples.add(held("ListTasksResult {'tasks':[{" + TASK + "}]}", ""));
        examples.add(new Example(
                "TaskStatusNotification",
                parse("{'jsonrpc':'2.0','method':'notifications/tasks/status','params':{" + TASK + "}}")));
        return examples;
    }

    /** The request that holds this example of params, or of a form's field. */
    private static Optional<Example> requestOf(String type, JsonNode json) {
        ObjectNode request = Json.object().put("jsonrpc", "2.0").put("id", 1);
        if (type.equals("CreateMessageRequestParams")) {
            return Optional.of(new Example(
                    "CreateMessageRequest",
                    request.put("method", "sampling/createMessage").set("params", json)));
        }
        JsonNode params = type.endsWith("Schema")
                ? parse("{'message':'a','requestedSchema':{'type':'object','properties':{'a':" + json + "}}}")
                : json;
        return Optional.of(new Example(
                        "ElicitRequest",
                        request.put("method", "elicitation/create").set("params", params)))
                .filter(any -> type.matches(".*Schema|ElicitRequest.*Params"));
    }

    private static Example held(String holder, String part) {
        String[] typeAndJson = holder.split(" ", 2);
        ObjectNode result = Json.object(typeAndJson[1].replace('\'', '"').replace("%s", part));
        return new Example(
                typeAndJson[0],
                result.put("resultType", "complete").put("ttlMs", 0).put("cacheScope", "public"));
    }

    private static JsonNode parse(String singleQuoted) {
        return JsonReader.DEFAULT.tryRead(singleQuoted.replace('\'', '"')).orElseThrow();
    }

    /** The official schema of one revision. */
    private static final class Official {
        private static final URI ADDRESS = URI.create("https://schema.invalid/official");

        private final Validator validator = new ValidatorFactory().createValidator();
        private final String section;
        private final JsonNode definitions;
        /** For each member's name, the names that the schema puts beside it. */
        private final Map<String, Set<String>> neighbours = new HashMap<>();

        Official(Revision revision) throws IOException {
            JsonNode schema =
                    JSON.readTree(SPEC.resolve("schema/" + revision + ".json").toFile());
            section = schema.has("$defs") ? "$defs" : "definitions";
            definitions = schema.path(section);
            if (definitions.has("JSONValue")) {
                // The generated schema leaves out null and fractions, which its TypeScript source allows.
                ((ObjectNode) definitions).putObject("JSONValue");
            }
            validator.registerSchema(ADDRESS, schema);
            learnNeighbours(definitions);
        }

        private void learnNeighbours(JsonNode schema) {
            JsonNode members = schema.path("properties");
            members.fieldNames()
                    .forEachRemaining(name -> members.fieldNames()
                            .forEachRemaining(neighbours.computeIfAbsent(name, unseen -> new TreeSet<>())::add));
            schema.forEach(this::learnNeighbours);
        }

        boolean accepts(String type, JsonNode json) {
            return fits(type, json) && (!type.endsWith("Notification") || fits("JSONRPCNotification", json));
        }

        private boolean fits(String type, JsonNode json) {
            return validator
                    .validate(URI.create(ADDRESS + "#/" + section + "/" + type), json)
                    .isValid();
        }

        /** The example, and copies with one member removed, replaced or added. The envelope has its own rules and stays. */
        List<JsonNode> mutationsOf(Example example, Random random) {
            List<JsonNode> mutations = new ArrayList<>(List.of(example.json()));
            for (int count = 0; count < MUTATIONS; count++) {
                JsonNode copy = example.json().deepCopy();
                List<JsonNode> containers = new ArrayList<>();
                collect(
                        METHODS.containsKey(example.type())
                                ? copy
                                : copy.has("error") ? copy.at("/error/data") : copy.path("params"),
                        containers);
                if (!containers.isEmpty()) {
                    mutate(pick(containers, random), random);
                    mutations.add(copy);
                }
            }
            return mutations;
        }

        private void mutate(JsonNode container, Random random) {
            JsonNode value = pick(VALUES, random);
            if (container instanceof ArrayNode array) {
                array.add(value);
                return;
            }
            ObjectNode object = (ObjectNode) container;
            String name = object.isEmpty()
                    ? "listChanged"
                    : pick(object.properties().stream().map(Map.Entry::getKey).toList(), random);
            switch (random.nextInt(4)) {
                case 0 -> object.remove(name);
                case 1 -> object.set(name, value);
                default -> object.set(pick(List.copyOf(neighbours.getOrDefault(name, Set.of(name))), random), value);
            }
        }

        private static void collect(JsonNode node, List<JsonNode> containers) {
            if (node.isContainerNode()) {
                containers.add(node);
                node.forEach(child -> collect(child, containers));
            }
        }

        private static <T> T pick(List<T> from, Random random) {
            return from.get(random.nextInt(from.size()));
        }
    }
}
