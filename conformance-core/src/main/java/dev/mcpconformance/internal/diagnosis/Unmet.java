package dev.mcpconformance.internal.diagnosis;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Ruling;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.SecretSigns;
import java.util.List;
import java.util.Optional;

/** Puts into words an expectation of the user's that was not met. */
public final class Unmet {
    private static final int LONGEST_VALUE = 2000;

    private Unmet() {}

    /** With the server's error in full. */
    public static Finding by(Exchange exchange, String cause) {
        return Finding.fail(
                        cause,
                        Exhibits.join(
                                Exhibits.of(exchange),
                                exchange.reply().map(ToolErrors::inFull).orElse(List.of())))
                .asFailureBy(Ruling.EXPECTATION_UNMET);
    }

    /** Empty if the value is there. In a payload, unlike in an id, 5 and 5.0 are the same number. */
    public static Optional<String> value(JsonNode expected, JsonNode json, JsonPointer place) {
        return Json.areEqual(expected, json.at(place))
                ? Optional.empty()
                : Optional.of(shown(expected, place) + " was expected at " + place + ", and " + whatIsAt(json, place));
    }

    /** Ends a sentence. Where there is nothing, it shows the nearest value around that place. */
    public static String whatIsAt(JsonNode json, JsonPointer place) {
        JsonPointer nearest = place;
        while (json.at(nearest).isMissingNode() && nearest.head() != null) {
            nearest = nearest.head();
        }
        if (nearest.equals(place)) {
            return "there is " + shown(json.at(place), place) + ".";
        }
        return "there is nothing. " + (nearest.matches() ? "The whole is " : nearest + " is ")
                + (SecretSigns.isSecretPlace(nearest) ? "***" : Excerpts.of(json.at(nearest))) + ".";
    }

    private static String shown(JsonNode value, JsonPointer place) {
        return SecretSigns.isSecretPlace(place) && !value.isBoolean() && !value.isNull() && !value.isInt()
                ? "***"
                : Excerpts.cut(Json.write(value), LONGEST_VALUE);
    }
}
