package dev.mcpconformance.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;

@ResourceLock(value = Resources.SYSTEM_PROPERTIES, mode = ResourceAccessMode.READ)
class OwnChecksTest {
    private static final String DIGITS = "{\"jsonrpc\":\"2.0\",\"id\":\"42\",\"method\":\"ping\"}";
    private static final String NOTIFICATION = "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/nonesuch\"}";
    private static final String ECHO = "{\"name\":\"echo\",\"arguments\":{\"text\":\"Oslo\"}}";

    /** What the test class below is to do. JUnit makes that class itself, on the thread that launches it. */
    private record Script(ServerUnderTest server, ConformanceOptions options, Consumer<McpConnection> steps) {}

    private static final ThreadLocal<Script> SCRIPT = new ThreadLocal<>();

    static class Scripted extends McpConformanceTest {
        @Override
        protected ServerUnderTest server() {
            return SCRIPT.get().server();
        }

        @Override
        protected ConformanceOptions options() {
            return SCRIPT.get().options();
        }

        @Test
        void mine(McpConnection server) {
            SCRIPT.get().steps().accept(server);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"2025-06-18", "2026-07-28"})
    void correctServerMeetsEveryKindOfAssertion(String revision) {
        assertThat(failure(reference(), server -> {
                    McpExchange echo = server.inRevision(revision).request("tools/call", ECHO);
                    assertThat(server.request("nonesuch", "{}"))
                            .echoesId()
                            .hasErrorCode(-32601)
                            .hasJsonAt("/error/code", "-32601.0");
                    assertThat(echo).hasJsonAt("/result/content", "[{\"text\":\"Oslo\",\"type\":\"text\"}]");
                    assertThat(echo.reply().contains("resultType")).isEqualTo(revision.equals("2026-07-28"));
                    assertThat(server.send(NOTIFICATION)).hasNoReply();
                }))
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"2025-11-25", "2026-07-28"})
    void testAnswersWhatTheServerAsks(String revision) {
        assertThat(failure(reference("--variant", "interactive"), server -> {
                    McpExchange interview = server.inRevision(revision)
                            .answering("elicitation/create", "{\"action\":\"accept\",\"content\":{\"name\":\"Ann\"}}")
                            .answering(
                                    "sampling/createMessage",
                                    "{\"role\":\"assistant\",\"model\":\"m\",\"content\":{\"type\":\"text\",\"text\":\"hello\"}}")
                            .request("tools/call", "{\"name\":\"interview\"}");
                    assertThat(interview)
                            .echoesId()
                            .hasJsonAt("/result/content/0/text", "\"Ann heard hello in 0 roots\"");
                    assertThat(interview.asked()).hasSize(3).first().asString().contains("Who are you?");
                }))
                .isNull();
    }

    @Test
    void connectionDeclaresOnlyWhatItHasAnswersFor() {
        assertThat(failure(reference("--variant", "interactive"), server -> {
                    assertThat(server.inRevision("2026-07-28").request("tools/call", "{\"name\":\"interview\"}"))
                            .hasErrorCode(-32021);
                    server.answering("elicitation/create", "{}");
                }))
                .hasMessageContaining("before anything is sent");
    }

    @Test
    void changedIdIsToldOnceInTheKitsWords() {
        Throwable failure = failure(
                reference("--fault", "digits-coerced"),
                server -> assertThat(server.send(DIGITS)).echoesId());

        assertThat(failure).isInstanceOf(AssertionError.class).hasNoSuppressedExceptions();
        assertThat(failure.getMessage())
                .startsWith("FAIL own.mine  [2025-11-25, stdio]  mine(McpConnection)\n  sent      " + DIGITS)
                .containsOnlyOnce("The string \"42\" came back as the number 42.")
                .endsWith("rerun     mvn test -Dtest='OwnChecksTest$Scripted#mine'");
    }

    @Test
    void eachAssertionCanFail() {
        assertThat(failure(
                        reference(), server -> assertThat(server.send(DIGITS)).hasErrorCode(-1)))
                .hasMessageContaining("The error code -1 was expected, and the reply is no error.");
        assertThat(failure(
                        reference(),
                        server -> assertThat(server.request("nonesuch", "{}")).hasErrorCode(-1)))
                .hasMessageContaining("it is the number -32601")
                .hasMessageContaining("error     {\"code\":-32601,\"message\":");
        assertThat(failure(
                        reference(), server -> assertThat(server.send(DIGITS)).hasJsonAt("/id", "42")))
                .hasMessageContaining("42 was expected at /id, and there is \"42\".");
        assertThat(failure(
                        reference(), server -> assertThat(server.send(DIGITS)).hasNoReply()))
                .hasMessageContaining("No reply was expected");
    }

    @Test
    void serverThatDiesIsNeitherAReplyNorSilence() {
        ServerUnderTest crashing = reference("--fault", "string-id-crash");

        assertThat(failure(crashing, server -> server.send(DIGITS).reply()))
                .hasMessageContaining("never answered ping");
        assertThat(failure(crashing, server -> assertThat(server.send(DIGITS)).hasNoReply()))
                .hasMessageContaining("After this frame, the server");
    }

    @Test
    void rulesAreJudgedWhenTheTestEndsUnlessExcusedOrSkipped(@TempDir Path folder) throws IOException {
        ServerUnderTest banner = reference("--fault", "banner");
        Consumer<McpConnection> ping = server -> assertThat(server.send(DIGITS)).echoesId();
        Path baseline = Files.writeString(folder.resolve("baseline.txt"), "stdio.stdout-clean 2025-11-25 stdio");

        assertThat(failure(banner, ping)).hasMessageStartingWith("FAIL stdio.stdout-clean");
        assertThat(failure(new Script(banner, ConformanceOptions.defaults().baseline(baseline), ping)))
                .isNull();
        assertThat(failure(new Script(banner, ConformanceOptions.defaults().skip("stdio.*"), ping)))
                .isNull();
        assertThat(failure(reference("--fault", "digits-coerced"), server -> server.send(DIGITS)))
                .hasMessageStartingWith("FAIL id.echo");
    }

    @Test
    void serverThatDoesNotOpenIsAnError() {
        assertThat(failure(ServerUnderTest.command("no-such-program"), server -> server.send(DIGITS)))
                .isNotInstanceOf(AssertionError.class)
                .hasMessageContaining("Cannot start 'no-such-program'");
        assertThat(failure(
                        reference("--revision", "2025-11-25"),
                        server -> server.inRevision("2026-07-28").send(DIGITS)))
                .hasMessageContaining("does not speak 2026-07-28");
    }

    private static ServerUnderTest reference(String... arguments) {
        return ServerUnderTest.streams(ReferenceServer.of(arguments)::serve);
    }

    private static Throwable failure(ServerUnderTest server, Consumer<McpConnection> steps) {
        return failure(new Script(server, ConformanceOptions.defaults(), steps));
    }

    /** Null if the test passes. */
    private static Throwable failure(Script script) {
        SCRIPT.set(script);
        try {
            return EngineTestKit.engine("junit-jupiter")
                    .selectors(selectMethod(Scripted.class, "mine", McpConnection.class))
                    .execute()
                    .testEvents()
                    .finished()
                    .list()
                    .get(0)
                    .getRequiredPayload(TestExecutionResult.class)
                    .getThrowable()
                    .orElse(null);
        } finally {
            SCRIPT.remove();
        }
    }
}
