package dev.mcpconformance.internal.survey;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.calls.Example;
import dev.mcpconformance.internal.inputs.ListKind;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.UriTemplates;
import dev.mcpconformance.internal.wire.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Plain requests for the prompts and resources that a server lists, and for some that it does not. */
public final class Offers {
    public static final Question UNKNOWN_PROMPT = get("no_such_prompt", List.of());
    public static final Question UNKNOWN_RESOURCE = read("mcp-conformance://no-such/resource");

    private static final int MOST = 6;
    private static final int LARGEST_READ = 1 << 20;
    private static final Pattern VARIABLE = Pattern.compile("\\{[+#./;?&]?(\\w++)");

    private final Survey survey;

    Offers(Survey survey) {
        this.survey = survey;
    }

    public static Question read(String uri) {
        return Question.of("resources/read", Json.object().put("uri", uri));
    }

    /** With "1" for each of these arguments. */
    public static Question get(String prompt, List<String> arguments) {
        ObjectNode values = Json.object();
        arguments.forEach(argument -> values.put(argument, "1"));
        return get(prompt, values);
    }

    static Question get(String prompt, JsonNode arguments) {
        return Question.of("prompts/get", Json.object().put("name", prompt).set("arguments", arguments));
    }

    /** With the arguments that the listed prompt requires. */
    Question get(String prompt) {
        return get(
                prompt,
                items(ListKind.PROMPTS)
                        .filter(listed -> listed.path("name").asText().equals(prompt))
                        .flatMap(listed -> required(listed).stream())
                        .toList());
    }

    public static Question complete(String prompt, String argument) {
        return complete(Json.object().put("type", "ref/prompt").put("name", prompt), argument);
    }

    private static Question complete(ObjectNode reference, String argument) {
        ObjectNode params = Json.object().set("ref", reference);
        params.putObject("argument").put("name", argument).put("value", "");
        return Question.of("completion/complete", params);
    }

    /** A few of each type. */
    public List<Question> reads() {
        List<JsonNode> readable = items(ListKind.RESOURCES)
                .filter(resource -> resource.path("uri").isTextual()
                        && mayRead(resource.path("uri").asText()))
                .filter(resource -> resource.path("size").asDouble() <= LARGEST_READ)
                .toList();
        return varied(readable, resource -> resource.path("mimeType").asText())
                .map(ListKind.RESOURCES::keyOf)
                .map(Offers::read)
                .toList();
    }

    /** A few templates, with "1" for each variable. */
    public List<Question> expansions() {
        return items(ListKind.TEMPLATES)
                .map(ListKind.TEMPLATES::keyOf)
                .filter(template -> template.contains(":") && !template.startsWith("{") && mayRead(template))
                .map(template -> UriTemplates.expand(template, "1"))
                .filter(this::mayRead)
                .limit(MOST)
                .map(Offers::read)
                .toList();
    }

    /** A client fetches an https resource by itself, so the server need not serve it. */
    private boolean mayRead(String uri) {
        return !uri.startsWith("http")
                && survey.consent().skipping(Example.Kind.RESOURCE, uri).isEmpty();
    }

    /** A few, with more and fewer required arguments. */
    public List<Question> gets() {
        return varied(prompts(), prompt -> required(prompt).size())
                .map(prompt -> get(prompt.path("name").asText(), required(prompt)))
                .toList();
    }

    public List<JsonNode> prompts() {
        return items(ListKind.PROMPTS)
                .filter(prompt -> prompt.path("name").isTextual()
                        && survey.consent()
                                .skipping(
                                        Example.Kind.PROMPT, prompt.path("name").asText())
                                .isEmpty())
                .toList();
    }

    public static List<String> required(JsonNode prompt) {
        return Json.elements(prompt.path("arguments"))
                .filter(argument -> argument.path("required").asBoolean())
                .map(argument -> argument.path("name").asText())
                .toList();
    }

    /** For the first argument of a prompt or a template. */
    public Optional<Question> completion() {
        return prompts().stream()
                .filter(prompt -> prompt.at("/arguments/0/name").isTextual())
                .map(prompt -> complete(
                        prompt.path("name").asText(),
                        prompt.at("/arguments/0/name").asText()))
                .findFirst()
                .or(() -> items(ListKind.TEMPLATES)
                        .map(ListKind.TEMPLATES::keyOf)
                        .flatMap(template -> VARIABLE.matcher(template)
                                .results()
                                .map(variable -> complete(
                                        Json.object()
                                                .put("type", "ref/resource")
                                                .put("uri", template),
                                        variable.group(1))))
                        .findFirst());
    }

    /** Whether the server has a template that any URI may match. */
    public boolean hasCatchAll() {
        return items(ListKind.TEMPLATES).map(ListKind.TEMPLATES::keyOf).anyMatch(template -> template.startsWith("{"));
    }

    private Stream<JsonNode> items(ListKind kind) {
        return survey.declares(kind.capability()) ? survey.listing(kind).items().stream() : Stream.empty();
    }

    /** The first of each kind, and then others in their order. */
    private static Stream<JsonNode> varied(List<JsonNode> items, Function<JsonNode, Object> kind) {
        Set<Object> kinds = new HashSet<>();
        List<JsonNode> firsts =
                items.stream().filter(item -> kinds.add(kind.apply(item))).toList();
        return Stream.concat(firsts.stream(), items.stream()).distinct().limit(MOST);
    }
}
