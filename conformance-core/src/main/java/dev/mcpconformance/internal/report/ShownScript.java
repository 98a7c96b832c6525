package dev.mcpconformance.internal.report;

import dev.mcpconformance.internal.result.Result;
import java.util.List;
import java.util.Optional;

/** The frames that show a fault, as far as a page has room for them. */
@SuppressWarnings("unused") // The template reads the components.
record ShownScript(String caption, List<String> frames) {
    private static final int MOST_FRAMES = 100;
    private static final int LONGEST_FRAME = 2000;

    static Optional<ShownScript> of(Result result) {
        List<String> whole = result.fault().script();
        List<String> shown =
                whole.stream().limit(MOST_FRAMES).map(ShownScript::cut).toList();
        String caption = switch (result.fault().reproduced()) {
            case ALWAYS -> "Sent on a fresh connection, these frames show it again.";
            case SOMETIMES -> "These frames show it, but not each time.";
            case NOT_TRIED -> "These frames showed it, and were not sent again.";
        };
        return Optional.of(new ShownScript(
                        caption
                                + (shown.equals(whole)
                                        ? ""
                                        : " They are cut short here, and the JSON report has them whole."),
                        shown.stream().map(SafeText::of).toList()))
                .filter(any -> !whole.isEmpty());
    }

    private static String cut(String frame) {
        return frame.length() <= LONGEST_FRAME ? frame : frame.substring(0, LONGEST_FRAME) + "…";
    }
}
