package dev.mcpconformance.proof;

import static dev.mcpconformance.proof.Proof.advises;
import static dev.mcpconformance.proof.Proof.fails;
import static dev.mcpconformance.proof.Proof.warns;

import java.util.List;

final class IdProofs {
    static final List<Proof> ALL = List.of(
            fails("integer-id-stringified", "id.integer", "The number 17 came back as the string \"17\""),
            fails("id-float", "id.integer", "came back as the number 17.0"),
            fails("id-off-by-one", "id.integer", "off by one"),
            fails("id-always-null", "id.integer", "The number 17 came back as null")
                    .also("fail id.string"),
            fails("id-constant", "id.integer", "The same id comes back whatever was sent")
                    .also("fail id.string"),
            fails("id-counter", "id.integer", "numbers its replies itself").also("fail id.string"),
            fails("id-previous", "id.integer", "the previous request's id").also("fail id.string"),
            fails("error-id-dropped", "id.integer", "an error too").also("fail id.string"),
            fails("tool-id-stringified", "id.integer", "\"method\":\"tools/call\"")
                    .stateless(),
            fails("unknown-tool-id-dropped", "id.integer", "no_such_").also("fail id.string"),
            fails("string-id-nulled", "id.string", "The string \"a\" came back as null"),
            fails("string-id-ignored", "id.string", "gave no reply to a request whose id is the string \"a\""),
            fails("string-id-crash", "id.string", "closed its output on a request whose id is the string"),
            fails("zero-id-ignored", "id.zero", "gave no reply to a request whose id is the number 0"),
            fails("negative-id-unsigned", "id.negative", "The number -1 came back as the number 1"),
            fails("id-must-increase", "id.out-of-order", "refused this request"),
            fails("id-int32", "id.around-2-31", "overflowed"),
            fails("id-uint32", "id.around-2-32", "overflowed"),
            fails("id-15-digits", "id.around-2-53", "rounded"),
            advises("id-double", "id.beyond-2-53", "rounded"),
            advises("id-int64", "id.around-2-63", "overflowed"),
            fails("digits-coerced", "id.string-of-digits", "The string \"42\" came back as the number 42"),
            fails("digits-coerced", "id.echo", "came back as the number")
                    .stateless()
                    .alone(),
            fails("leading-zeros-stripped", "id.leading-zeros", "\"007\" came back as the string \"7\""),
            fails("unknown-tool-falsy-id", "id.empty-string", "no_such_").also("fail id.zero"),
            fails("empty-id-nulled", "id.empty-string", "The string \"\" came back as null"),
            fails("look-alike-parsed", "id.look-alikes", "The string \"true\" came back as true"),
            fails("id-lowercased", "id.mixed-case", "letter case"),
            fails("id-trimmed", "id.outer-spaces", "came back as the string \"two  words\""),
            fails("punctuation-stripped", "id.punctuation", "stripped of characters"),
            fails("id-double-escaped", "id.escapes", "Let the JSON library write it, once"),
            fails("id-not-escaped", "id.escapes", "The reply to this id is not valid JSON")
                    .also("fail stdio.stdout-clean"),
            fails("id-latin1", "id.non-ascii", "Read and write UTF-8"),
            fails("astral-replaced", "id.astral", "came back as the string \"face-?\""),
            fails("uuid-normalised", "id.uuid", "letter case"),
            fails("id-truncated", "id.long-string", "cut short"),
            advises("id-length-capped", "id.long-string", "over 1024 characters"),
            fails("id-whitelist", "id.random", "Copy the request's id into the reply, unchanged"),
            fails("opening-id-int32", "id.opening-integer", "overflowed"),
            fails("opening-id-constant", "id.opening-integer", "came back as the number 1."),
            fails("opening-digits-coerced", "id.opening-digits", "The string \"7\" came back as the number 7"),
            fails("opening-id-trimmed", "id.opening-string", "spaces"),
            fails("opening-zero-nulled", "id.opening-zero", "The number 0 came back as null"),
            advises("null-id-served", "id.null", "served a request with a null id"),
            warns("null-id-crash", "id.null", "After a request with a null id"),
            fails("null-id-invented", "id.null", "an id that this input did not have: the number 0"));

    private IdProofs() {}
}
