package dev.mcpconformance.internal.checks.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import org.junit.jupiter.api.Test;

class ForgeriesTest {
    private static String base64(String text) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
    }

    @Test
    void eachStringValueIsChangedInTurnAndNoName() {
        assertThat(Forgeries.of("{\"a\":\"x\",\"n\":1,\"b\":[\"y\"]}", "w"))
                .containsExactly("{\"a\":\"w\",\"n\":1,\"b\":[\"y\"]}", "{\"a\":\"x\",\"n\":1,\"b\":[\"w\"]}");
    }

    @Test
    void partInBase64IsChangedAndTheRestStays() {
        assertThat(Forgeries.of("v1." + base64("{\"name\":\"Anne\"} ") + ".signature", "Bo"))
                .containsExactly("v1." + base64("{\"name\":\"Bo\"} ") + ".signature");
    }

    @Test
    void opaqueStateGivesNone() {
        assertThat(Forgeries.of("3f2a9c1e-77aa-4f0b-9d11-0c5e6b7a8d90", "w")).isEmpty();
    }
}
