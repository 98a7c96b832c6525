package dev.mcpconformance.internal.probe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;

/**
 * How the kit opens a connection.
 *
 * @param version what is offered, which is the revision's date unless a check says otherwise
 * @param additions what is merged into the params of the opening request
 * @param eager whether a request goes out before {@code notifications/initialized}
 */
public record Opening(
        Revision revision, Id id, String version, ObjectNode capabilities, ObjectNode additions, boolean eager) {
    /** Opens first contact. It is as large as an id may be, so that the first start also tries the handshake with one. */
    public static final Id LARGE_ID = Id.of((1L << 53) - 5);

    static Opening plain(Revision revision, Id id) {
        ObjectNode capabilities = Json.object();
        if (revision.era() == Era.HANDSHAKE) {
            capabilities.putObject("roots").put("listChanged", true);
        }
        return new Opening(revision, id, revision.date(), capabilities, Json.object(), false);
    }

    public Opening withId(Id id) {
        return new Opening(revision, id, version, capabilities, additions, eager);
    }

    public Opening offering(String version) {
        return new Opening(revision, id, version, capabilities, additions, eager);
    }

    public Opening declaring(String capability, JsonNode settings) {
        ObjectNode more = capabilities.deepCopy();
        more.set(capability, settings);
        return new Opening(revision, id, version, more, additions, eager);
    }

    public Opening withCapabilities(ObjectNode capabilities) {
        return new Opening(revision, id, version, capabilities, additions, eager);
    }

    public Opening adding(ObjectNode additions) {
        return new Opening(revision, id, version, capabilities, additions, eager);
    }

    public Opening eagerly() {
        return new Opening(revision, id, version, capabilities, additions, true);
    }

    Frame frame() {
        ObjectNode params = Json.object();
        if (revision.era() == Era.HANDSHAKE) {
            params.put("protocolVersion", version);
            params.set("capabilities", capabilities);
            params.set("clientInfo", clientInfo());
        }
        ObjectNode request = request(Question.of(revision.era().openingMethod(), params), id);
        merge(additions, request.withObject("/params"));
        return Frame.of(request);
    }

    private static void merge(JsonNode from, ObjectNode into) {
        from.properties().forEach(member -> {
            if (into.get(member.getKey()) instanceof ObjectNode inner) {
                merge(member.getValue(), inner);
            } else {
                into.set(member.getKey(), member.getValue());
            }
        });
    }

    /** A request on a connection that was opened this way. */
    ObjectNode request(Question question, Id id) {
        ObjectNode params = question.params().deepCopy();
        if (revision.era() == Era.STATELESS) {
            ObjectNode meta = Question.metaOf(params);
            meta.putIfAbsent(MetaKey.PROTOCOL_VERSION, TextNode.valueOf(version));
            meta.putIfAbsent(MetaKey.CLIENT_CAPABILITIES, capabilities.deepCopy());
            meta.putIfAbsent(MetaKey.CLIENT_INFO, clientInfo());
        }
        return message(id, question.method(), params);
    }

    static ObjectNode message(Id id, String method, ObjectNode params) {
        ObjectNode message = Json.object().put("jsonrpc", "2.0");
        if (!id.equals(Id.ABSENT)) {
            message.set("id", id.json());
        }
        message.put("method", method);
        if (!params.isEmpty()) {
            message.set("params", params);
        }
        return message;
    }

    private static ObjectNode clientInfo() {
        return Json.object().put("name", Kit.NAME).put("version", Kit.VERSION);
    }
}
