package dev.mcpconformance.internal.report;

import dev.mcpconformance.internal.result.RunResult;
import java.io.IOException;
import java.io.Writer;

/** The kinds of report file. */
public enum ReportFormat {
    TEXT,
    JUNIT_XML,
    JSON,
    HTML;

    void write(RunResult run, Writer out) throws IOException {
        switch (this) {
            case TEXT -> out.write(TextReport.full(run));
            case JUNIT_XML -> JunitXmlReport.write(run, out);
            case JSON -> JsonReport.write(run, out);
            case HTML -> HtmlReport.write(run, out);
        }
    }
}
