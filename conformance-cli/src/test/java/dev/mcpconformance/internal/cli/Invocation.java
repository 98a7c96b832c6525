package dev.mcpconformance.internal.cli;

import java.io.PrintWriter;
import java.io.StringWriter;

/** One use of the command line, and what came of it. */
record Invocation(int status, String out, String err) {
    /** In this JVM. */
    static Invocation of(String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.execute(new PrintWriter(out), new PrintWriter(err), args);
        return new Invocation(status, out.toString(), err.toString());
    }
}
