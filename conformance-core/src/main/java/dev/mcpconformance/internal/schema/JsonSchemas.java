package dev.mcpconformance.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.harrel.jsonschema.Evaluator;
import dev.harrel.jsonschema.JsonNodeFactory;
import dev.harrel.jsonschema.SchemaParsingContext;
import dev.harrel.jsonschema.Validator;
import dev.harrel.jsonschema.ValidatorFactory;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.JsonReader;
import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;

/** The kit's one door to the validator library. An instance serves one thread. */
public final class JsonSchemas {
    private static final String DEFAULT_DIALECT = "https://json-schema.org/draft/2020-12/schema";
    private static final List<String> DIALECTS = List.of(
            DEFAULT_DIALECT,
            "https://json-schema.org/draft/2019-09/schema",
            "http://json-schema.org/draft-07/schema",
            "http://json-schema.org/draft-06/schema",
            "http://json-schema.org/draft-04/schema");
    private static final String DRAFT_7 = DIALECTS.get(2);
    private static final String DRAFT_4 = DIALECTS.get(4);
    private static final int LONGEST_PROBLEM = 200;

    private final Budget budget = new Budget();
    private final Validator metaSchemas = newValidator();

    /** Whether it is in draft 6 or a later one, which the TypeScript SDK reads. */
    public static boolean usesCommonDialect(JsonNode schema) {
        return dialectOf(schema).filter(dialect -> !dialect.equals(DRAFT_4)).isPresent();
    }

    /** Whether the schema names no dialect, or 2020-12. */
    public static boolean usesDefaultDialect(JsonNode schema) {
        return dialectOf(schema).equals(Optional.of(DEFAULT_DIALECT));
    }

    /** The first {@code $ref} that points into the schema itself and finds nothing there. */
    public static Optional<Subschema> danglingReference(JsonNode schema) {
        List<Subschema> dangling = new ArrayList<>();
        List<Subschema> ownBases = new ArrayList<>();
        Subschema.walk(schema, part -> {
            String reference = part.schema().path("$ref").asText();
            if (reference.startsWith("#/")
                    && schema.at(decoded(reference.substring(1))).isMissingNode()) {
                dangling.add(part);
            }
            if (!part.pointer().isEmpty()
                    && (part.schema().has("$id") || part.schema().has("id"))) {
                ownBases.add(part);
            }
        });
        return ownBases.isEmpty() ? dangling.stream().findFirst() : Optional.empty();
    }

    private static String decoded(String fragment) {
        return fragment.matches("(?s).*%(?!\\p{XDigit}{2}).*")
                ? fragment
                : URLDecoder.decode(fragment.replace("+", "%2B"), UTF_8);
    }

    private static Optional<String> dialectOf(JsonNode schema) {
        String named = schema.path("$schema")
                .asText(DEFAULT_DIALECT)
                .replaceFirst("^https?:", "")
                .replaceFirst("#$", "");
        return DIALECTS.stream()
                .filter(dialect -> dialect.endsWith(":" + named))
                .findFirst();
    }

    /** Holds a schema against the meta-schema of its dialect. */
    public Validity judgeSchema(JsonNode schema) {
        return dialectOf(schema)
                .map(dialect -> bounded(() -> metaSchemas.validate(URI.create(dialect), wrap(schema))))
                .orElse(new Validity.Undecided("the kit does not know its dialect"));
    }

    /**
     * Returns a judge of values against this schema.
     *
     * @param mayBeDraft7 whether a schema that names no dialect may be in draft 7, as before 2025-11-25
     */
    public Function<JsonNode, Validity> judgeOfValues(JsonNode schema, boolean mayBeDraft7) {
        if (!(schema instanceof ObjectNode object) || dialectOf(schema).isEmpty()) {
            return value -> new Validity.Undecided("the kit does not know its dialect");
        }
        Function<JsonNode, Validity> declared = judgeIn(dialectOf(schema).orElseThrow(), object);
        if (!mayBeDraft7 || schema.has("$schema")) {
            return declared;
        }
        Function<JsonNode, Validity> older = judgeIn(DRAFT_7, object);
        return value -> {
            Validity first = declared.apply(value);
            return first instanceof Validity.Valid ? first : older.apply(value);
        };
    }

    private Function<JsonNode, Validity> judgeIn(String dialect, ObjectNode schema) {
        ObjectNode explicit = Json.object().setAll(schema);
        explicit.put("$schema", dialect);
        Validator validator = newValidator();
        URI address = URI.create("https://schema.invalid/tool");
        AtomicBoolean registered = new AtomicBoolean();
        return value -> bounded(() -> {
            if (!registered.get()) {
                requireSelfContained(explicit);
                validator.registerSchema(address, wrap(explicit));
                registered.set(true);
            }
            return validator.validate(address, wrap(value));
        });
    }

    /** The library takes a reference that it cannot resolve for a mismatch. */
    private void requireSelfContained(JsonNode schema) {
        if (danglingReference(schema).isPresent() || judgeSchema(schema) instanceof Validity.Invalid) {
            throw new Budget.GaveUp("the schema is not valid");
        }
        Subschema.walk(schema, part -> {
            if (!part.schema().path("$ref").asText("#").startsWith("#")
                    || part.schema().has("$dynamicRef")
                    || part.schema().has("$recursiveRef")) {
                throw new Budget.GaveUp("it has a remote or dynamic reference, which the kit does not follow");
            }
        });
    }

    private Validity bounded(Supplier<Validator.Result> validation) {
        budget.renew();
        try {
            Validator.Result result = validation.get();
            return result.isValid() ? new Validity.Valid() : firstProblem(result);
        } catch (Budget.GaveUp gaveUp) {
            return new Validity.Undecided(String.valueOf(gaveUp.getMessage()));
        } catch (RuntimeException | StackOverflowError beyondTheLibrary) {
            return new Validity.Undecided("the validator cannot process it");
        }
    }

    /** The deepest error is the most exact; those above it only say that a part did not match. */
    private static Validity firstProblem(Validator.Result result) {
        if (result.getErrors().stream().anyMatch(error -> error.getError().startsWith("Resolution of"))) {
            return new Validity.Undecided("one of its references cannot be resolved");
        }
        return result.getErrors().stream()
                .max(Comparator.comparingLong(error -> error.getInstanceLocation()
                        .chars()
                        .filter(unit -> unit == '/')
                        .count()))
                .map(error -> new Validity.Invalid(
                        error.getInstanceLocation(),
                        error.getKeyword() == null
                                ? "No value is allowed here"
                                : Excerpts.cut(error.getError(), LONGEST_PROBLEM),
                        Objects.toString(error.getKeyword(), ""),
                        decoded(Objects.toString(error.getSchemaLocation(), "").replaceFirst("^[^#]*#?", ""))))
                .orElse(new Validity.Invalid("", "It does not match", "", ""));
    }

    private dev.harrel.jsonschema.JsonNode wrap(JsonNode node) {
        return new MeteredNode(node, "", budget);
    }

    /** The library's resolver knows only the meta-schemas in its jar, and fetches nothing. */
    private Validator newValidator() {
        return new ValidatorFactory()
                .withDisabledSchemaValidation(true)
                .withEvaluatorFactory(this::metered)
                .withJsonNodeFactory(new JsonNodeFactory() {
                    @Override
                    public dev.harrel.jsonschema.JsonNode wrap(Object node) {
                        return (dev.harrel.jsonschema.JsonNode) node;
                    }

                    @Override
                    public dev.harrel.jsonschema.JsonNode create(String text) {
                        return JsonSchemas.this.wrap(
                                JsonReader.DEFAULT.tryRead(text).orElseThrow());
                    }
                })
                .createValidator();
    }

    /** Puts the keywords that can run away under the budget. */
    private Optional<Evaluator> metered(
            SchemaParsingContext parsing, String keyword, dev.harrel.jsonschema.JsonNode setting) {
        if (keyword.equals("pattern") && setting.isString()) {
            return Optional.of(
                    (context, value) -> !value.isString() || budget.finds(setting.asString(), value.asString())
                            ? Evaluator.Result.success()
                            : Evaluator.Result.failure("Value does not match the pattern " + setting.asString()));
        }
        if (keyword.equals("patternProperties") && setting.isObject()) {
            Set<String> patterns = setting.asObject().keySet();
            return standard(parsing, keyword, setting).map(standard -> (context, value) -> {
                // A trial under the budget shows that the library's own matching will end.
                if (value.isObject()) {
                    value.asObject().keySet().forEach(name -> patterns.forEach(pattern -> budget.finds(pattern, name)));
                }
                return standard.evaluate(context, value);
            });
        }
        return keyword.equals("$ref") || keyword.equals("$dynamicRef") || keyword.equals("$recursiveRef")
                ? standard(parsing, keyword, setting)
                        .map(standard -> (context, value) -> budget.following(() -> standard.evaluate(context, value)))
                : Optional.empty();
    }

    private static Optional<Evaluator> standard(
            SchemaParsingContext parsing, String keyword, dev.harrel.jsonschema.JsonNode setting) {
        return parsing.getDialect().getEvaluatorFactory().create(parsing, keyword, setting);
    }
}
