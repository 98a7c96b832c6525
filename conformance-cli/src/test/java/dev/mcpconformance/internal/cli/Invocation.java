package dev.mcpconformance.internal.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;

/** One use of the command line, and what came of it. */
record Invocation(int status, String out, String err) {
    /** In this JVM. */
    static Invocation of(String... args) {
        return on(false, Map.of(), args);
    }

    /** The environment is what the command line itself reads. A server inherits the real one. */
    static Invocation on(boolean interactive, Map<String, String> environment, String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status =
                Main.execute(new Terminal(new PrintWriter(out), new PrintWriter(err), interactive, environment), args);
        return new Invocation(status, out.toString(), err.toString());
    }
}
