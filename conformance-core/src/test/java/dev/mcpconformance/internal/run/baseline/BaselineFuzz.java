package dev.mcpconformance.internal.run.baseline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/** Any text is refused with a line number, or is a baseline that survives being rewritten. */
public final class BaselineFuzz {
    private BaselineFuzz() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        Baseline baseline;
        try {
            baseline = BaselineText.parse(new String(bytes, UTF_8));
        } catch (IllegalArgumentException refused) {
            assertThat(refused).hasMessageStartingWith("line ");
            return;
        }
        assertThat(BaselineText.parse(BaselineText.write(baseline)).entries())
                .extracting(Baseline.Entry::key)
                .containsExactlyInAnyOrderElementsOf(
                        baseline.entries().stream().map(Baseline.Entry::key).toList());
    }
}
