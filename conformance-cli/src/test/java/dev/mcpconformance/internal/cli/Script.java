package dev.mcpconformance.internal.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.wire.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes a recording by hand, in the documented format. Messages are typed with ' for ". */
final class Script {
    static final String INITIALIZE =
            "{'jsonrpc':'2.0','id':0,'method':'initialize','params':{'protocolVersion':'2025-11-25','capabilities':{},'clientInfo':{'name':'c','version':'1'}}}";
    static final String INITIALIZED =
            "{'jsonrpc':'2.0','id':0,'result':{'protocolVersion':'2025-11-25','capabilities':{'tools':{}},'serverInfo':{'name':'scripted','version':'1'}}}";

    private final List<String> lines = new ArrayList<>(List.of("""
            {"format":1,"kind":"mcp-conformance-recording","started":"2026-01-02T03:04:05Z","transport":"stdio","target":"server","timeoutMillis":10000}"""));
    private long nanos;
    private int connection = 1;

    static Script empty() {
        return new Script();
    }

    /** After a correct handshake. */
    static Script opened() {
        return empty().open();
    }

    Script open() {
        return client(INITIALIZE).server(INITIALIZED).client("{'jsonrpc':'2.0','method':'notifications/initialized'}");
    }

    /** The recording of a run, after a correct handshake. */
    static Script ofARun() {
        Script script = new Script();
        script.lines.set(0, script.lines.get(0).replace("}", ",\"seed\":1}"));
        return script.openAsTheKit();
    }

    Script openAsTheKit() {
        return frame("", "valid", INITIALIZE)
                .server(INITIALIZED)
                .frame("", "valid", "{'jsonrpc':'2.0','method':'notifications/initialized'}");
    }

    Script frame(String check, String intent, String text) {
        return event("frame", "check", check, "intent", intent)
                .with("bytes", text.length())
                .client(text);
    }

    Script ping(String intent, Object id) {
        return frame("ping.plain", intent, "{'jsonrpc':'2.0','id':" + id + ",'method':'ping'}");
    }

    Script pong(Object id) {
        return server("{'jsonrpc':'2.0','id':" + id + ",'result':{}}");
    }

    Script giveUp(String id) {
        return event("gave-up", "id", id).with("waitedNanos", 50_000_000);
    }

    Script adopt(String id) {
        return event("adopted").with("ids", "[\"" + id + "\"]");
    }

    /** Adds a member that is no string to the last entry. */
    private Script with(String member, Object json) {
        String last = lines.remove(lines.size() - 1);
        lines.add(last.substring(0, last.length() - 1) + ",\"" + member + "\":" + json + "}");
        return this;
    }

    Script on(int other) {
        connection = other;
        return this;
    }

    Script call(Object id) {
        return client("{'jsonrpc':'2.0','id':" + id
                + ",'method':'tools/call','params':{'name':'echo','_meta':{'progressToken':" + id + "}}}");
    }

    Script reply(Object id) {
        return server("{'jsonrpc':'2.0','id':" + id + ",'result':{'content':[]}}");
    }

    Script cancel(Object id) {
        return client("{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':" + id + "}}");
    }

    Script client(String line) {
        return data("client", line + "\n");
    }

    Script server(String line) {
        return data("server", line + "\n");
    }

    Script data(String from, String text) {
        return event("data", "from", from, "text", text.replace('\'', '"'));
    }

    Script seconds(double seconds) {
        nanos += (long) (seconds * 1e9);
        return this;
    }

    Script hangUp() {
        return event("hung-up", "how", "closed the server's input");
    }

    Script exit(int status) {
        return event("ended", "how", "exited with status " + status).event("end");
    }

    Script end() {
        return hangUp().exit(0);
    }

    Script event(String event, String... members) {
        nanos += 1_000_000;
        ObjectNode line =
                Json.object().put("nanos", nanos).put("connection", connection).put("event", event);
        for (int at = 0; at < members.length; at += 2) {
            line.put(members[at], members[at + 1]);
        }
        lines.add(Json.write(line));
        return this;
    }

    String text() {
        return String.join("\n", lines) + "\n";
    }

    Path writeTo(Path folder) {
        try {
            return Files.writeString(folder.resolve("calls.jsonl"), text());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Invocation audit(Path folder, String... options) {
        return Invocation.of(Stream.concat(Stream.of("audit", writeTo(folder).toString()), Stream.of(options))
                .toArray(String[]::new));
    }
}
