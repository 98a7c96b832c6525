package dev.mcpconformance.internal.cli;

import dev.mcpconformance.internal.engine.Progress;
import dev.mcpconformance.internal.report.ResultText;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.spec.Revision;
import java.net.URI;
import java.util.EnumSet;
import java.util.Set;

/** Shows a run as it goes: in one line that is rewritten on a terminal, and in a line for each revision in a log. */
final class ConsoleProgress implements Progress, AutoCloseable {
    private static final String ERASE_LINE = "\r\033[K";

    private final Terminal terminal;
    private final boolean verbose;
    private final Runnable inSpareTime;
    private final Set<Revision> announced = EnumSet.noneOf(Revision.class);
    private boolean lineIsOpen;

    ConsoleProgress(Terminal terminal, boolean verbose, Runnable inSpareTime) {
        this.inSpareTime = inSpareTime;
        this.terminal = terminal;
        this.verbose = verbose;
        if (terminal.interactive() && !verbose) {
            rewrite("Waiting for the server");
        }
    }

    @Override
    public void step(Revision revision, CheckInfo check, int done, int total) {
        if (verbose) {
            terminal.out().println("RUN " + check.id() + "  [" + revision + "]");
        } else if (terminal.interactive()) {
            rewrite("Testing " + revision + "  " + 100 * done / total + "%  " + check.id());
        } else if (announced.add(revision)) {
            terminal.out().println("Testing " + revision);
        }
    }

    @Override
    public void hasTimeToSpare() {
        inSpareTime.run();
    }

    @Override
    public void awaitsLogin(URI url) {
        close();
        terminal.err().println(Progress.loginPrompt(url));
        terminal.err().flush();
    }

    @Override
    public boolean wantsFrames() {
        return verbose;
    }

    @Override
    public void frame(Evidence frame) {
        terminal.out().println(ResultText.of(frame));
    }

    @Override
    public void close() {
        if (lineIsOpen) {
            rewrite("");
        }
    }

    private void rewrite(String line) {
        lineIsOpen = !line.isEmpty();
        terminal.out().print(ERASE_LINE + line);
        terminal.out().flush();
    }
}
