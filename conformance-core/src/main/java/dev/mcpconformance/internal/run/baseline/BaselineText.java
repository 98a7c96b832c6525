package dev.mcpconformance.internal.run.baseline;

import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.JsonReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The text of a baseline: a format line, then {@code CHECK REVISION TRANSPORT ["SUBJECT"] [flaky] [# remark]} lines. */
final class BaselineText {
    private static final String FORMAT = "1";
    private static final List<String> USUAL_HEADER = List.of(
            "# Known failures, for mcp-conformance --baseline. Comments are kept when the file is rewritten.",
            "# Each line has a check, a revision, a transport and any \"subject\". End it with flaky if it sometimes passes.");

    private static final Pattern FORMAT_LINE = Pattern.compile("(?i)format\\h+(?<format>[^\\h#]+)\\h*(?<remark>#.*)?");
    private static final Pattern ENTRY = Pattern.compile(
            "(?i)(?<check>[^\\h#]+)\\h+(?<revision>[^\\h#]+)\\h+(?<transport>[a-z+-]+)(?:\\h+(?<subject>\"(?:[^\"\\\\]++|\\\\.)*+\"))?(?<flaky>\\h+flaky)?\\h*(?<remark>#.*)?");

    private final List<String> header = new ArrayList<>();
    private final Map<Baseline.Key, Baseline.Entry> entries = new LinkedHashMap<>();
    private final List<String> comments = new ArrayList<>();

    private BaselineText() {}

    /** Throws {@link IllegalArgumentException} with a message that starts with the line's number. */
    static Baseline parse(String text) {
        BaselineText parser = new BaselineText();
        List<String> lines = text.replace("\uFEFF", "").lines().toList();
        for (int number = 1; number <= lines.size(); number++) {
            try {
                parser.read(lines.get(number - 1).replaceFirst("^\\h+", "").stripTrailing(), number);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("line " + number + ": " + e.getMessage(), e);
            }
        }
        return new Baseline(
                List.copyOf(parser.header), List.copyOf(parser.entries.values()), List.copyOf(parser.comments));
    }

    private void read(String line, int number) {
        Matcher format = FORMAT_LINE.matcher(line);
        if (line.startsWith("#")) {
            comments.add(line);
        } else if (format.matches()) {
            if (!format.group("format").equals(FORMAT)) {
                throw new IllegalArgumentException(
                        "This version of the kit reads format " + FORMAT + ", not " + format.group("format") + ".");
            }
            header.addAll(takeComments());
            Optional.ofNullable(format.group("remark")).ifPresent(header::add);
        } else if (!line.isEmpty()) {
            Baseline.Entry entry = entry(line, number);
            entries.merge(entry.key(), entry, BaselineText::merged);
        }
    }

    private Baseline.Entry entry(String line, int number) {
        Matcher fields = ENTRY.matcher(line);
        if (!fields.matches()) {
            throw new IllegalArgumentException(
                    "Expected a check, a revision and a transport, then any \"subject\" in double quotes and the word flaky,"
                            + " as in: id.zero 2025-11-25 stdio");
        }
        String id = fields.group("check");
        String date = fields.group("revision");
        Baseline.Key key = new Baseline.Key(
                Catalogue.find(id)
                        .orElseThrow(() -> new IllegalArgumentException(
                                "There is no check '" + id + "'. 'mcp-conformance list' shows their ids."))
                        .id(),
                Revision.of(date)
                        .orElseThrow(() -> new IllegalArgumentException("'" + date + "' is not a revision. Choose from "
                                + Arrays.toString(Revision.values()) + ".")),
                transport(fields.group("transport")),
                Optional.ofNullable(fields.group("subject"))
                        .map(BaselineText::unquoted)
                        .orElse(""));
        return new Baseline.Entry(
                key,
                fields.group("flaky") != null,
                number,
                takeComments(),
                Objects.requireNonNullElse(fields.group("remark"), ""));
    }

    private static String transport(String name) {
        return Stream.of(TransportKind.values())
                .map(TransportKind::toString)
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("'" + name + "' is not a transport. Choose from "
                        + Arrays.toString(TransportKind.values()) + "."));
    }

    private static String unquoted(String subject) {
        return JsonReader.DEFAULT
                .tryRead(subject)
                .orElseThrow(() ->
                        new IllegalArgumentException("The subject is not a JSON string. Write a backslash as \\\\."))
                .asText();
    }

    /** A merge of two branches can list an entry twice. */
    private static Baseline.Entry merged(Baseline.Entry first, Baseline.Entry again) {
        return new Baseline.Entry(
                first.key(),
                first.flaky() || again.flaky(),
                first.line(),
                Stream.concat(first.comments().stream(), again.comments().stream())
                        .toList(),
                (first.remark() + " " + again.remark()).strip());
    }

    private List<String> takeComments() {
        List<String> taken = List.copyOf(comments);
        comments.clear();
        return taken;
    }

    /** Columns are not aligned, so that a new entry changes no other line. */
    static String write(Baseline baseline) {
        List<String> lines = new ArrayList<>(baseline.header().isEmpty() ? USUAL_HEADER : baseline.header());
        lines.addAll(List.of("format " + FORMAT, ""));
        for (Baseline.Entry entry : baseline.entries()) {
            lines.addAll(entry.comments());
            lines.add((write(entry.key()) + (entry.flaky() ? " flaky" : "") + "  " + entry.remark()).strip());
        }
        if (!baseline.footer().isEmpty()) {
            lines.add("");
            lines.addAll(baseline.footer());
        }
        return String.join("\n", lines).strip() + "\n";
    }

    static String write(Baseline.Key key) {
        String subject = key.subject().isEmpty() ? "" : " " + SafeText.of(Json.quote(key.subject()));
        return key.check() + " " + key.revision() + " " + key.transport() + subject;
    }
}
