package dev.mcpconformance.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.MustacheException;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.spec.Kit;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;

/** One self-contained page. Its content security policy lets it load nothing, and run no script but its own. */
final class HtmlReport {
    private static final String TEMPLATES = HtmlReport.class.getPackageName().replace('.', '/');

    private HtmlReport() {}

    static void write(RunResult run, Writer out) throws IOException {
        String script = resource("report.js");
        Map<String, Object> scope = Map.of(
                "page", HtmlPage.of(run),
                "kit", Kit.NAME + " " + Kit.VERSION,
                "style", resource("report.css"),
                "script", script,
                "scriptHash", sha256(script));
        try {
            new DefaultMustacheFactory(TEMPLATES).compile("report.mustache").execute(out, scope);
        } catch (MustacheException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(HtmlReport.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static String sha256(String text) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
