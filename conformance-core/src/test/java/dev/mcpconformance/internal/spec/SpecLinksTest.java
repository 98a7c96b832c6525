package dev.mcpconformance.internal.spec;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpecLinksTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            basic/patterns/progress,                           V2025_06_18, 2025-06-18/basic/utilities/progress
            basic/utilities/ping,                              V2026_07_28, 2025-11-25/basic/utilities/ping
            basic/index#responses,                             V2024_11_05, 2024-11-05/basic/messages#responses
            basic/index#meta,                                  V2024_11_05, 2025-06-18/basic#meta
            basic/transports/stdio,                            V2024_11_05, 2024-11-05/basic/transports#stdio
            basic/transports#session-management,               V2024_11_05, 2025-03-26/basic/transports#session-management
            basic/transports#http-with-sse,                    V2025_11_25, 2024-11-05/basic/transports#http-with-sse
            schema#InitializeResult,                           V2026_07_28, 2025-11-25/schema#initializeresult
            schema#Tool,                                       V2025_03_26, 2025-03-26/basic
            """)
    void linkLeadsToTheNearestRevisionThatHasTheSection(String source, Revision revision, String path) {
        assertThat(SpecLinks.of(source, revision)).isEqualTo("https://modelcontextprotocol.io/specification/" + path);
    }

    /** The schema's page has no heading for a base type or a union of messages. */
    @Test
    void noRequirementLinksToATypeWithoutAHeading() {
        assertThat(Requirements.all())
                .extracting(Requirement::source)
                .noneMatch(source -> source.matches(
                        "schema#((Paginated|Cacheable)Result|(Server|Client)(Notification|Request|Result))"));
    }
}
