package dev.mcpconformance.internal.report;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.spec.Kit;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** JUnit XML, as Jenkins, GitLab and others read it: one suite, with a case for each result. */
final class JunitXmlReport {
    private final XMLStreamWriter xml;

    private JunitXmlReport(XMLStreamWriter xml) {
        this.xml = xml;
    }

    static void write(RunResult run, Writer out) throws IOException {
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
            xml.writeStartDocument("UTF-8", "1.0");
            new JunitXmlReport(xml).writeSuite(run);
            xml.writeCharacters("\n");
            xml.close();
        } catch (XMLStreamException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private void writeSuite(RunResult run) throws XMLStreamException {
        start(0, "testsuites");
        writeCounts(run);
        start(1, "testsuite");
        writeCounts(run);
        xml.writeAttribute("skipped", Long.toString(run.count(Verdict.SKIP) + run.count(Verdict.KNOWN)));
        xml.writeAttribute(
                "timestamp",
                DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                        LocalDateTime.ofInstant(run.started().truncatedTo(ChronoUnit.SECONDS), ZoneOffset.UTC)));
        start(2, "properties");
        writeProperty("server", run.server().target());
        if (run.seed() != RunResult.NO_SEED) {
            writeProperty("seed", Long.toString(run.seed()));
        }
        end(2);
        for (Result result : run.results()) {
            writeCase(result);
        }
        writeText(2, "system-out", TextReport.summary(run));
        end(1);
        end(0);
    }

    private void writeCounts(RunResult run) throws XMLStreamException {
        xml.writeAttribute("name", Kit.NAME);
        xml.writeAttribute("tests", Integer.toString(run.results().size()));
        xml.writeAttribute("failures", Long.toString(run.count(Verdict.FAIL)));
        xml.writeAttribute("errors", Long.toString(run.count(Verdict.ERROR)));
        xml.writeAttribute("time", seconds(run.time()));
    }

    private void writeProperty(String name, String value) throws XMLStreamException {
        start(3, "property");
        xml.writeAttribute("name", name);
        xml.writeAttribute("value", SafeText.of(value));
        xml.writeEndElement();
    }

    private void writeCase(Result result) throws XMLStreamException {
        start(2, "testcase");
        xml.writeAttribute("name", SafeText.of(result.name()));
        xml.writeAttribute("classname", Kit.NAME + "." + result.check().area());
        xml.writeAttribute("time", seconds(result.time()));
        String message = ResultText.message(result);
        if (message.isEmpty()) {
            xml.writeEndElement();
            return;
        }
        switch (result.verdict()) {
            case FAIL -> writeProblem("failure", result);
            case ERROR -> writeProblem("error", result);
            case SKIP, KNOWN -> writeText(3, "skipped", message);
            case PASS, WARN -> writeText(3, "system-out", message);
        }
        end(2);
    }

    private void writeProblem(String element, Result result) throws XMLStreamException {
        start(3, element);
        xml.writeAttribute("type", result.check().id());
        xml.writeAttribute("message", SafeText.of(result.check().id() + ": " + result.text()));
        xml.writeCharacters(ResultText.of(result));
        xml.writeEndElement();
    }

    private void writeText(int depth, String element, String text) throws XMLStreamException {
        start(depth, element);
        xml.writeCharacters(text);
        xml.writeEndElement();
    }

    private void start(int depth, String element) throws XMLStreamException {
        xml.writeCharacters("\n" + "  ".repeat(depth));
        xml.writeStartElement(element);
    }

    private void end(int depth) throws XMLStreamException {
        xml.writeCharacters("\n" + "  ".repeat(depth));
        xml.writeEndElement();
    }

    private static String seconds(Duration time) {
        return BigDecimal.valueOf(time.toMillis(), 3).toPlainString();
    }
}
