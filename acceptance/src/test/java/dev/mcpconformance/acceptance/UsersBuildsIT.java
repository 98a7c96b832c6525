package dev.mcpconformance.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The projects in {@code acceptance/projects}, built outside the checkout against the installed kit. */
@ExtendWith(Installation.Shared.class)
@Execution(ExecutionMode.SAME_THREAD)
class UsersBuildsIT {
    private static final String READABLE = "[a-z]+\\.[a-z0-9-]+( \\(.+\\))? \\[20\\d\\d-\\d\\d-\\d\\d, (stdio|http)]";

    @TempDir
    Path folder;

    @Test
    void mavenNeedsOneDependencyAndShowsEachCheckByName(Installation kit) throws Exception {
        Shell project = kit.project("maven", folder);
        WeatherJar.write(folder, "--fault", "digits-coerced");

        Shell.Ran build = project.run("mvn -B test").expect(1);

        TestReport report = surefire("WeatherServerTest");
        assertThat(report.names())
                .hasSizeGreaterThanOrEqualTo(60)
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches(READABLE))
                .anyMatch(name -> name.contains("2025-11-25"))
                .anyMatch(name -> name.contains("2026-07-28"));
        assertThat(report.failed()).hasSizeBetween(1, 6).contains("id.string-of-digits [2025-11-25, stdio]");
        assertThat(build.output()).contains("The string \"42\" came back as the number 42.", "Full report: ");

        project.run(build.rerunLine()).expect(1);

        assertThat(surefire("WeatherServerTest").names())
                .hasSize(2)
                .isEqualTo(surefire("WeatherServerTest").failed());
    }

    @Test
    void surefiresRerunDoesNotTurnAFailedRuleGreen(Installation kit) throws Exception {
        Shell project = kit.project("maven", folder);
        WeatherJar.write(folder, "--fault", "banner", "--revision", "2025-11-25");

        project.run("mvn -B test -Dsurefire.rerunFailingTestsCount=1 -Dmcp.conformance.only=stdio.stdout-clean")
                .expect(1);

        TestReport report = surefire("WeatherServerTest");
        assertThat(report.failed())
                .containsExactly("stdio.stdout-clean (banner) [2025-11-25, stdio]")
                .isEqualTo(report.namesWith("rerunFailure"));
        assertThat(report.namesWith("flakyFailure")).isEmpty();
    }

    @Test
    void gradleShowsEachCheckByNameAndItsRerunLineWorks(Installation kit) throws Exception {
        Shell project = kit.project("gradle", folder);
        WeatherJar.write(folder, "--fault", "digits-coerced", "--revision", "2025-11-25");
        Path results = folder.resolve("build/test-results/test/TEST-example.WeatherServerTest.xml");

        Shell.Ran build = project.run("gradle test").expect(1);

        assertThat(build.output()).contains("The string \"42\" came back as the number 42.");
        assertThat(TestReport.read(results).names())
                .hasSizeGreaterThan(30)
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches(READABLE));
        assertThat(folder.resolve("build/mcp-conformance/example.WeatherServerTest.txt"))
                .content()
                .contains("FAIL id.string-of-digits");

        project.run(build.rerunLine()).expect(1);

        assertThat(TestReport.read(results).names()).containsExactly("id.string-of-digits [2025-11-25, stdio]");
    }

    @Test
    void junit6RunsTwoClassesInParallelWithABaselineAndOwnChecks(Installation kit) throws Exception {
        Shell project = kit.project("junit6", folder);
        WeatherJar.write(folder);

        project.run("mvn -B test").expect(0);

        assertThat(folder.resolve("target/surefire-reports/TEST-example.StatelessTest.xml"))
                .content()
                .contains("junit-jupiter-engine-6.");
        assertThat(surefire("StatelessTest").names())
                .hasSizeGreaterThan(30)
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches(READABLE) && name.contains("2026-07-28"));
        assertThat(surefire("AskingToolTest").names()).contains("userMayDecline(McpConnection)");
        TestReport own = surefire("OwnChecksTest");
        assertThat(own.names())
                .contains("echoRepeatsItsText(McpConnection)", "id.zero [2025-11-25, stdio]")
                .noneMatch(name -> name.contains("2026-07-28"));
        assertThat(own.namesWith("skipped")).contains("id.string-of-digits [2025-11-25, stdio]");
        assertThat(folder.resolve("target/conformance.html")).content().contains("1 known");
    }

    @Test
    void springBootTestGivesItsRandomPort(Installation kit) throws Exception {
        Shell.Ran build = kit.project("spring", folder).run("mvn -B -ntp test").expect(1);

        TestReport report = surefire("WeatherApplicationTest");
        assertThat(build.output()).contains("Server: weather", "1 of 1 tools");
        assertThat(report.names())
                .hasSizeGreaterThan(60)
                .doesNotHaveDuplicates()
                .contains("id.zero [2025-11-25, http]")
                .filteredOn(name -> !name.matches(READABLE))
                .containsExactly("forecastNamesTheCity(McpConnection)");
        assertThat(report.namesWith("error")).isEmpty();
        assertThat(report.failed())
                .contains("http.origin [2025-11-25, http]")
                .noneMatch(name -> name.startsWith("id.") || name.startsWith("forecast"));
    }

    @Test
    void springSecurityTrustsTheKitsIssuerAndNeedsItsAudienceCheck(Installation kit) throws Exception {
        Shell project = kit.project("spring-security", folder);

        project.run("mvn -B -ntp test").expect(1);

        TestReport report = surefire("WeatherApplicationTest");
        assertThat(report.namesWith("error")).isEmpty();
        assertThat(report.failed()).noneMatch(name -> name.matches("(auth|id)\\..*|forecast.*"));
        assertThat(folder.resolve("target/mcp-conformance/example.WeatherApplicationTest.txt"))
                .content()
                .contains(
                        "PASS auth.audience",
                        "PASS auth.expired",
                        "PASS auth.signature",
                        "PASS auth.resource-metadata",
                        "PASS id.zero");

        project.run("""
                        grep -v audiences src/main/resources/application.properties >lax
                        mv lax src/main/resources/application.properties
                        mvn -B -ntp test -Dmcp.conformance.only='auth.*'
                        """).expect(1);

        assertThat(surefire("WeatherApplicationTest").failed()).containsExactly("auth.audience [2025-11-25, http]");
    }

    private TestReport surefire(String testClass) throws Exception {
        return TestReport.read(folder.resolve("target/surefire-reports/TEST-example." + testClass + ".xml"));
    }
}
