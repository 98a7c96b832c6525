package dev.mcpconformance.internal.inputs;

import dev.mcpconformance.internal.wire.Id;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What sets an input apart from a plain request. If the input alone shows a fault, this is named as its cause.
 *
 * @param what names the input, as in "a request whose id is 0"
 * @param advice how to mend a server that stumbles over it
 * @param idKind if the trait lies in the id, the ids that share it
 * @param isLength whether it lies in the length, which any long request shares
 * @param requirements what a lost reply breaks, beside the rule that each request gets one
 */
public record Trait(
        String what, String advice, Optional<Predicate<Id>> idKind, boolean isLength, List<String> requirements) {
    /** That of a request which is plain but for the others in flight beside it. */
    public static final Trait IN_A_BURST =
            of("a request in a burst", "Keep each id with its own request, and write replies under one lock.");

    private static final String KEEP_SERVING =
            "One message must not end the session: refuse or ignore it, and keep serving.";

    public static Trait of(String what) {
        return of(what, KEEP_SERVING);
    }

    public static Trait of(String what, String advice) {
        return new Trait(what, advice, Optional.empty(), false, List.of());
    }

    public static Trait ofId(Id id, Predicate<Id> kind) {
        return new Trait(
                "a request whose id is " + id.describe(),
                "Any string or integer is a valid id: test that it is present, and keep it as a JSON value.",
                Optional.of(kind),
                false,
                List.of("id.echo"));
    }

    public boolean isOfCompany() {
        return what.equals(IN_A_BURST.what);
    }

    public Trait under(String... keys) {
        return new Trait(what, advice, idKind, isLength, List.of(keys));
    }

    public Trait ofLength() {
        return new Trait(what, advice, idKind, true, requirements);
    }
}
