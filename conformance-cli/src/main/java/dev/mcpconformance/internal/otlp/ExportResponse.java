package dev.mcpconformance.internal.otlp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.JsonReader;
import io.opentelemetry.exporter.internal.marshal.CodedInputStream;
import java.io.IOException;

/**
 * The body of a collector's response. The SDK has no type for it.
 *
 * @param rejected how many spans a partial success left out; meaningless beside an error status
 * @param message the collector's own words, or empty
 */
record ExportResponse(long rejected, String message) {
    // Protobuf tags. The status of an error keeps its message under the same tag as a partial success does.
    private static final int PARTIAL_SUCCESS = 1 << 3 | 2;
    private static final int REJECTED_SPANS = 1 << 3;
    private static final int MESSAGE = 2 << 3 | 2;

    /** A body that is not OTLP, such as a gateway's page, says nothing. */
    static ExportResponse of(byte[] body) {
        return JsonReader.DEFAULT
                .tryRead(new String(body, UTF_8))
                .filter(JsonNode::isObject)
                .map(ExportResponse::ofJson)
                .orElseGet(() -> ofProtobuf(body));
    }

    /** Some collectors answer in JSON, whatever they were sent. */
    private static ExportResponse ofJson(JsonNode body) {
        JsonNode partial = body.path("partialSuccess");
        return new ExportResponse(
                partial.path("rejectedSpans").asLong(),
                partial.path("errorMessage").asText(""));
    }

    private static ExportResponse ofProtobuf(byte[] body) {
        long rejected = 0;
        String message = "";
        try {
            CodedInputStream in = CodedInputStream.newInstance(body);
            for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
                switch (tag) {
                    // Its length. Its fields follow, and the response has no others.
                    case PARTIAL_SUCCESS -> in.readRawVarint32();
                    case REJECTED_SPANS -> rejected = in.readRawVarint32();
                    case MESSAGE -> message = in.readStringRequireUtf8();
                    default -> in.skipField(tag);
                }
            }
            return new ExportResponse(rejected, message);
        } catch (IOException notProtobuf) {
            return new ExportResponse(0, "");
        }
    }
}
