package dev.mcpconformance.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The audit of a run follows the run's own marks, and infers none. */
class MarkedRunTest {
    @TempDir
    Path folder;

    @Test
    void aRequestIsLostWhereTheRunGaveUpHoweverSoon() {
        Invocation audit = Script.ofARun()
                .ping("valid", 1)
                .giveUp("1")
                .ping("valid", 2)
                .pong(2)
                .end()
                .audit(folder);

        assertThat(audit.out()).contains("FAIL response.missing");
    }

    @Test
    void aRequestThatTheRunNeverGaveUpOnIsNoFaultHoweverOld() {
        Invocation audit = Script.ofARun().ping("valid", 1).seconds(60).end().audit(folder);

        assertThat(audit.status()).as(audit.out()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"valid,1", "may-be-refused,0", "invalid,0", "unjudged,0"})
    void theIntentDecidesWhetherSilenceFails(String intent, int status) {
        Invocation audit = Script.ofARun().ping(intent, 1).giveUp("1").end().audit(folder);

        assertThat(audit.status()).as(audit.out()).isEqualTo(status);
    }

    @Test
    void aFrameIsWhatTheKitSentEvenOnSeveralLines() {
        Invocation audit = Script.ofARun()
                .frame("stdio.lines", "valid", "{'jsonrpc':'2.0',\n'id':1,'method':'ping'}")
                .pong(1)
                .end()
                .audit(folder);

        assertThat(audit.out()).doesNotContain("Symptoms", "FAIL", "WARN");
    }

    @Test
    void aRequestSentJustAfterTheServerDiedIsLost() {
        Invocation audit = Script.ofARun()
                .event("ended", "how", "exited with status 1")
                .ping("valid", 1)
                .event("end")
                .audit(folder);

        assertThat(audit.out()).contains("FAIL response.missing").doesNotContain("FAIL lifecycle.keeps-running");
    }

    @Test
    void aConnectionThatIsSetAsideLongAfterItsEndIsLeftOut() {
        Script script =
                Script.ofARun().ping("valid", 1).pong("'1'").hangUp().event("ended", "how", "exited with status 0");
        script.on(2)
                .openAsTheKit()
                .ping("valid", 1)
                .pong(1)
                .on(1)
                .event("set-aside")
                .on(2)
                .end();

        Invocation audit = script.audit(folder);

        assertThat(audit.out()).contains("Passed").doesNotContain("another id");
    }

    @Test
    void anOrphanGoesToTheRequestThatTheRunGaveItTo() {
        Script script = Script.ofARun()
                .ping("valid", 5)
                .pong(null)
                .adopt("5")
                .ping("shortcut", 5)
                .pong(5)
                .end();

        Invocation audit = script.audit(folder);

        assertThat(audit.out()).containsOnlyOnce("FAIL ").contains("FAIL id.echo", "1  answered with another id");
    }

    @Test
    void thePageShowsTheTrafficOfEachCheckAndOfEachBrokenRule() throws IOException {
        Path page = folder.resolve("audit.html");
        Script script = Script.ofARun().ping("valid", 77).pong("'77'");
        for (int id = 100; id < 120; id++) {
            script.ping("valid", id).pong(id);
        }

        script.end().audit(folder, "--html", page.toString());

        String[] parts = Files.readString(page).split("<section id=\"traffic\">", -1);
        assertThat(parts[0]).containsOnlyOnce("The frames of this check:").doesNotContain(":119,");
        assertThat(parts[1])
                .contains("<b>ping.plain</b>", "The last 8 of 21 exchanges", ":119,")
                .doesNotContain(":100,");
    }
}
