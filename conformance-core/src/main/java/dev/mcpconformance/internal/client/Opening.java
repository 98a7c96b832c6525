package dev.mcpconformance.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.spec.ClientMethod;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.TaskState;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Set;

/**
 * How the kit opens a connection.
 *
 * @param version what is offered, which is the revision's date unless a check says otherwise
 * @param additions what is merged into the params of the opening request
 * @param habits what else is sent around the opening request
 */
public record Opening(
        Revision revision, Id id, String version, ObjectNode capabilities, ObjectNode additions, Set<Habit> habits) {

    /** What some real clients do as they connect. */
    public enum Habit {
        /** Their first message follows a byte-order mark. */
        BYTE_ORDER_MARK,
        /** They try {@code server/discover} before {@code initialize}. */
        DISCOVER_FIRST,
        /** They send a request before {@code notifications/initialized}. */
        EARLY_REQUEST,
        /** None does this. It lets a run go on with a server that loses what it is sent while it starts. */
        WAIT_UNTIL_READY
    }

    /** Opens first contact. It is as large as an id may be, so that the first start also tries the handshake with one. */
    public static final Id LARGE_ID = Id.of((1L << 53) - 5);

    static final Id NEXT_TO_LARGE_ID = Id.of((1L << 53) - 15);

    /** That of a client which takes all that a server can ask in this revision. */
    public static Opening plain(Revision revision, Id id) {
        ObjectNode capabilities = Json.object();
        ObjectNode roots = capabilities.putObject("roots");
        if (revision.era() == Era.HANDSHAKE) {
            roots.put("listChanged", true);
        } else {
            capabilities.putObject("extensions").putObject(TaskState.EXTENSION);
        }
        capabilities.putObject("sampling");
        if (revision == Revision.V2025_06_18) {
            capabilities.putObject("elicitation");
        } else if (Revision.V2025_06_18.isBefore(revision)) {
            capabilities.set("elicitation", Json.object("{\"form\":{},\"url\":{}}"));
        }
        return new Opening(revision, id, revision.date(), capabilities, Json.object(), Set.of());
    }

    public Opening withId(Id id) {
        return new Opening(revision, id, version, capabilities, additions, habits);
    }

    public Opening in(Revision other) {
        return new Opening(other, id, other.date(), capabilities, additions, habits);
    }

    public Opening offering(String version) {
        return new Opening(revision, id, version, capabilities, additions, habits);
    }

    public Opening declaring(String capability, JsonNode settings) {
        ObjectNode more = capabilities.deepCopy();
        more.putIfAbsent(capability, settings);
        return new Opening(revision, id, version, more, additions, habits);
    }

    public Opening without(Collection<ClientMethod> kinds) {
        return withCapabilities(capabilities
                .deepCopy()
                .remove(kinds.stream().map(ClientMethod::capability).toList()));
    }

    public Opening withCapabilities(ObjectNode capabilities) {
        return new Opening(revision, id, version, capabilities, additions, habits);
    }

    public Opening adding(ObjectNode additions) {
        return new Opening(revision, id, version, capabilities, additions, habits);
    }

    public Opening with(Habit habit) {
        Set<Habit> more = EnumSet.of(habit);
        more.addAll(habits);
        return new Opening(revision, id, version, capabilities, additions, Set.copyOf(more));
    }

    /** Whether something goes before the opening request that may upset a correct server. */
    public boolean hasPrelude() {
        return habits.contains(Habit.BYTE_ORDER_MARK) || habits.contains(Habit.DISCOVER_FIRST);
    }

    public Frame frame() {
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
    public ObjectNode request(Question question, Id id) {
        ObjectNode params = question.params().deepCopy();
        if (revision.era() == Era.STATELESS) {
            ObjectNode meta = Question.metaOf(params);
            meta.putIfAbsent(MetaKey.PROTOCOL_VERSION, TextNode.valueOf(version));
            meta.putIfAbsent(MetaKey.CLIENT_CAPABILITIES, capabilities.deepCopy());
            meta.putIfAbsent(MetaKey.CLIENT_INFO, clientInfo());
        }
        return message(id, question.method(), params);
    }

    public static ObjectNode message(Id id, String method, ObjectNode params) {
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
