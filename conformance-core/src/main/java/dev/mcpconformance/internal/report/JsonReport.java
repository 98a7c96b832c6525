package dev.mcpconformance.internal.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.result.Musts;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.result.ToolReach;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.spec.Requirement;
import dev.mcpconformance.internal.spec.Revision;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.Stream;

/** The JSON report. Members may be added, and never removed or changed, without a new format number. */
final class JsonReport {
    private static final int FORMAT = 1;

    private final JsonGenerator json;

    private JsonReport(JsonGenerator json) {
        this.json = json;
    }

    static void write(RunResult run, Writer out) throws IOException {
        DefaultPrettyPrinter layout = new DefaultPrettyPrinter(
                        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER))
                .withObjectIndenter(new DefaultIndenter("  ", "\n"));
        try (JsonGenerator json = new JsonFactory().createGenerator(out).setPrettyPrinter(layout)) {
            new JsonReport(json).writeRun(run);
            json.writeRaw('\n');
        }
    }

    private void writeRun(RunResult run) throws IOException {
        json.writeStartObject();
        json.writeNumberField("format", FORMAT);
        writeText("kit", Kit.VERSION);
        writeServer(run.server());
        if (run.seed() == RunResult.NO_SEED) {
            json.writeNullField("seed");
        } else {
            json.writeNumberField("seed", run.seed());
        }
        writeSummary(run);
        writeTools(run.tools());
        json.writeArrayFieldStart("results");
        for (Result result : run.results()) {
            writeResult(result);
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void writeServer(RunResult.Server server) throws IOException {
        json.writeObjectFieldStart("server");
        writeText("target", server.target());
        writeText("transport", server.transport());
        writeText("name", server.name());
        writeText("version", server.version());
        writeTexts("revisions", server.revisions().stream().map(Revision::date).toList());
        json.writeEndObject();
    }

    private void writeSummary(RunResult run) throws IOException {
        json.writeObjectFieldStart("summary");
        for (Verdict verdict : Verdict.values()) {
            json.writeNumberField(verdict.toString(), run.count(verdict));
        }
        json.writeNumberField("advice", Urgency.ADVICE.in(run).size());
        Musts musts = Musts.of(run);
        json.writeObjectFieldStart("musts");
        json.writeNumberField("applicable", musts.applicable());
        json.writeNumberField("judged", musts.judged());
        json.writeNumberField("skipped", musts.skipped());
        json.writeNumberField("broken", musts.broken());
        json.writeEndObject();
        json.writeNumberField("exitStatus", run.exitStatus());
        writeText("started", run.started().toString());
        json.writeNumberField("millis", run.time().toMillis());
        writeTexts(
                "notes",
                Stream.concat(run.notes().stream(), run.tools().next().stream()).toList());
        json.writeEndObject();
    }

    private void writeTools(ToolReach reach) throws IOException {
        json.writeArrayFieldStart("tools");
        for (ToolReach.Row tool : reach.tools()) {
            json.writeStartObject();
            writeText("name", tool.name());
            json.writeNumberField("calls", tool.calls());
            json.writeNumberField("succeeded", tool.succeeded());
            if (!tool.note().isEmpty()) {
                writeText("note", tool.note());
            }
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void writeResult(Result result) throws IOException {
        json.writeStartObject();
        writeText("check", result.check().id());
        writeText("title", result.check().title());
        writeText("revision", result.revision().date());
        writeText("transport", result.transport());
        writeText("verdict", result.verdict().toString());
        if (result.reason().isPresent()) {
            writeText("reason", result.reason().get().toString());
        }
        if (result.verdict() == Verdict.WARN) {
            json.writeBooleanField("advice", result.isAdvice());
        }
        if (result.isProblem() && result.verdict() != Verdict.ERROR) {
            writeText("reproduced", result.fault().reproduced().toString());
            writeScript(result.fault().script());
        }
        if (!result.fault().alsoIn().isEmpty()) {
            writeTexts("alsoIn", result.fault().alsoIn());
        }
        if (result.subject() != null) {
            writeText("subject", result.subject());
        }
        writeTexts(
                "requirements",
                result.requirements().stream().map(Requirement::key).toList());
        json.writeStringField("message", ResultText.message(result));
        writeText("spec", result.specLink());
        json.writeNumberField("millis", result.time().toMillis());
        json.writeEndObject();
    }

    /** The frames stay as they were sent, so JSON's own escapes keep them from acting on a terminal. */
    private void writeScript(List<String> frames) throws IOException {
        json.writeFieldName("script");
        json.setHighestNonEscapedChar('~');
        json.writeArray(frames.toArray(String[]::new), 0, frames.size());
        json.setHighestNonEscapedChar(0);
    }

    private void writeText(String name, String text) throws IOException {
        json.writeStringField(name, SafeText.of(text));
    }

    private void writeTexts(String name, List<String> texts) throws IOException {
        json.writeFieldName(name);
        json.writeArray(texts.stream().map(SafeText::of).toArray(String[]::new), 0, texts.size());
    }
}
