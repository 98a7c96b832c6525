package dev.mcpconformance.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChallengeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Bearer resource_metadata="http://h/m", scope="a b"                     | http://h/m | a b
            bearer SCOPE=a,Resource_Metadata = http://h/m                          | http://h/m | a
            Basic realm="x", DPoP scope="other", Bearer scope="a"                  | ''         | a
            Bearer error_description="no scope=\\"x\\", resource_metadata=\\"y\\"" | ''         | ''
            Bearer resource_metadata="http:\\/\\/h\\/m"                            | http://h/m | ''
            Negotiate abc==                                                        | ''         | ''
            , = "                                                                  | ''         | ''
            """)
    void namesTheMetadataAndTheScopes(String header, String metadata, String scopes) {
        HttpRequest request = new HttpRequest(HttpRequest.Purpose.LISTEN, URI.create("http://h/"), Headers.NONE, null);
        Challenge challenge =
                Challenge.of(new HttpResponse(request, 401, Headers.NONE.with(Headers.CHALLENGE, header)));

        assertThat(challenge.resourceMetadata().orElse("")).isEqualTo(metadata);
        assertThat(String.join(" ", challenge.scopes())).isEqualTo(scopes);
    }
}
