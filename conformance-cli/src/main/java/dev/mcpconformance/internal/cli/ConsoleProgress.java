package dev.mcpconformance.internal.cli;

import dev.mcpconformance.internal.engine.Progress;
import dev.mcpconformance.internal.report.ResultText;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.threads.Daemons;
import java.net.URI;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CountDownLatch;

/** Shows a run as it goes: in one line that is rewritten on a terminal, and in a line for each revision in a log. */
final class ConsoleProgress implements Progress, AutoCloseable {
    private static final Duration SLOW_START = Duration.ofSeconds(3);
    private static final String ERASE_LINE = "\r\033[K";

    private final Terminal terminal;
    private final boolean verbose;
    private final Runnable inSpareTime;
    private final Set<Revision> announced = EnumSet.noneOf(Revision.class);
    private final CountDownLatch firstNews = new CountDownLatch(1);
    private boolean lineIsOpen;

    ConsoleProgress(Terminal terminal, boolean verbose, Runnable inSpareTime) {
        this(terminal, verbose, inSpareTime, SLOW_START);
    }

    ConsoleProgress(Terminal terminal, boolean verbose, Runnable inSpareTime, Duration slowStart) {
        this.inSpareTime = inSpareTime;
        this.terminal = terminal;
        this.verbose = verbose;
        if (terminal.interactive() && !verbose) {
            rewrite("Waiting for the server");
        } else {
            Daemons.start("slow start", () -> reportIfNothingComesWithin(slowStart));
        }
    }

    private void reportIfNothingComesWithin(Duration wait) {
        if (!Daemons.await(firstNews, wait)) {
            terminal.out()
                    .println("Waiting for the server, which has opened no session in " + Durations.format(wait)
                            + ". --startup-timeout sets how long the kit waits.");
        }
    }

    @Override
    public void step(Revision revision, CheckInfo check, int done, int total) {
        firstNews.countDown();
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
        firstNews.countDown();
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
