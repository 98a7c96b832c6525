package dev.mcpconformance.internal.engine;

import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.spec.Revision;
import java.net.URI;

/** Is told how a run goes, on the thread that runs it. */
public interface Progress {
    Progress NONE = new Progress() {};

    /** A check takes a step, with so many of the revision's steps done. */
    default void step(Revision revision, CheckInfo check, int done, int total) {}

    /** The run mostly waits for the server from here on, so other work costs it least now. Not every run gets this far. */
    default void hasTimeToSpare() {}

    /** The user is to open this address in a browser, and log in. Any thread may call this. */
    default void awaitsLogin(URI url) {
        System.err.println(loginPrompt(url));
    }

    static String loginPrompt(URI url) {
        return "To log in, open this URL in a browser on this machine:\n" + SafeText.of(url.toASCIIString());
    }

    default boolean wantsFrames() {
        return false;
    }

    /** A frame that was sent or received, masked and not yet escaped. */
    default void frame(Evidence frame) {}
}
