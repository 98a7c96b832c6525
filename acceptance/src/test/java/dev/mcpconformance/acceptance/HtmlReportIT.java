package dev.mcpconformance.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.Conformance;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

class HtmlReportIT {
    private static final String HOSTILE = "</code></title><script>document.title='ran'</script><img src=x>\"'&amp;";

    @TempDir
    static Path folder;

    private static Path report;
    private static Chromium browser;

    @BeforeAll
    static void writeAReportAndStartChromium() {
        report = folder.resolve("report.html");
        Conformance.run(
                ServerUnderTest.streams(
                        ReferenceServer.of(
                                "--fault",
                                "digits-coerced",
                                "--fault",
                                "burst-drops",
                                "--fault",
                                "unknown-tool-is-error")::serve),
                ConformanceOptions.defaults()
                        .timeout(Duration.ofSeconds(2))
                        .only(
                                "id.string-of-digits",
                                "id.zero",
                                "id.uuid",
                                "version.*",
                                "concurrency.one-write",
                                "tools.unknown")
                        .html(report));
        browser = Chromium.start();
    }

    @AfterAll
    static void quit() {
        browser.close();
    }

    @Test
    void topSaysWhatToFixAndShowsTheLostReplies() {
        browser.open(report, 1200, "light");

        assertThat(one("h1").getText()).startsWith("Failed");
        assertThat(texts("#fix-first a")).contains("id.string-of-digits", "concurrency.one-write");
        assertThat(texts("#matrix thead th")).containsExactly("Area", "2025-11-25", "2026-07-28");
        assertThat(one("#timeline figcaption").getText()).contains("got no reply");
        assertThat(one("#timeline path.lost").getRect().getWidth()).isGreaterThan(50);
        assertThat(texts("details[open] mark")).contains("\"42\"", "42");
        assertThat(texts("details[open] dd a")).isNotEmpty().allMatch(link -> link.startsWith("https://"));
    }

    @Test
    void pageHasTheToolsEachFailuresScriptAndTheAdviceInFull() {
        browser.open(report, 1200, "light");

        assertThat(texts("#tools tbody th")).contains("echo", "erase");
        assertThat(texts("details[data-verdict=fail][data-area=id][data-revision='2025-11-25'] .script li"))
                .satisfiesExactly(
                        frame -> assertThat(frame).contains("\"method\":\"initialize\""),
                        frame -> assertThat(frame).contains("notifications/initialized"),
                        frame -> assertThat(frame).contains("\"id\":\"42\""));
        assertThat(texts("#fix-first a")).doesNotContain("tools.unknown");

        one("#advice a").click();

        assertThat(one("details:target").getText()).contains("ADVICE", "tools.unknown", "Answer with error -32602");
    }

    @Test
    void matrixAndFiltersWorkByKeyboard() {
        browser.open(report, 1200, "light");

        tabTo("a[data-area=id][data-revision='2026-07-28']");
        press(Keys.ENTER);
        assertThat(shownChecks()).hasSize(3).allMatch(check -> check.contains(" id.") && check.contains("2026-07-28"));

        tabTo("input[type=search]");
        press("ID.ZERO", Keys.ENTER);
        assertThat(shownChecks()).singleElement().asString().contains("id.zero");
        assertThat(one("output").getText()).startsWith("1 of ");

        tabTo("summary");
        press(Keys.ENTER);
        assertThat(one("#checks details:not([hidden])").getText()).contains("\"id\":0,");

        one("select[name=verdict]").sendKeys("fail");
        assertThat(shownChecks()).isEmpty();

        one("#fix-first a").sendKeys(Keys.ENTER);
        assertThat(one("details:target").isDisplayed()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"1200, light", "1200, dark", "360, light", "360, dark"})
    void pageFitsItsScreenAndFollowsTheColourScheme(int width, String scheme) throws IOException {
        browser.open(report, width, scheme);
        browser.screenshot(width + "-" + scheme);
        script(
                "document.querySelectorAll('details').forEach(check => check.open = true); document.getElementById('checks').scrollIntoView()");
        browser.screenshot(width + "-" + scheme + "-checks");

        assertThat((long) script("return document.documentElement.scrollWidth")).isLessThanOrEqualTo(width);
        assertThat(one("body").getCssValue("background-color").equals("rgba(255, 255, 255, 1)"))
                .isEqualTo(scheme.equals("light"));
    }

    @Test
    void serversTextStaysTextAndNothingIsLoaded() throws IOException {
        Path text = Files.writeString(folder.resolve("hostile.txt"), HOSTILE + "\n");
        Path hostile = folder.resolve("hostile.html");
        Conformance.run(
                ServerUnderTest.command("sh", "-c", "cat \"$1\"; cat \"$1\" >&2", "sh", text.toString()),
                ConformanceOptions.defaults().html(hostile));

        browser.open(hostile, 1200, "light");

        assertThat(texts("details code")).contains(HOSTILE);
        assertThat(browser.driver().getTitle()).startsWith("Could not finish");
        assertThat(
                        script(
                                "return [document.scripts.length, document.querySelectorAll('[src], link').length, performance.getEntriesByType('resource').length]"))
                .isEqualTo(List.of(1L, 0L, 0L));
        assertThat(browser.driver().manage().logs().get("browser").getAll()).isEmpty();
    }

    private static void tabTo(String selector) {
        String hasFocus = "return document.activeElement.matches(\"" + selector + "\")";
        for (int tabs = 0; tabs < 60 && !(boolean) script(hasFocus); tabs++) {
            press(Keys.TAB);
        }
        assertThat(script(hasFocus)).as("Tab reaches " + selector).isEqualTo(true);
    }

    private static void press(CharSequence... keys) {
        new Actions(browser.driver()).sendKeys(keys).perform();
    }

    private static List<String> shownChecks() {
        return texts("#checks details:not([hidden]) summary");
    }

    private static List<String> texts(String selector) {
        return browser.driver().findElements(By.cssSelector(selector)).stream()
                .map(WebElement::getText)
                .toList();
    }

    private static WebElement one(String selector) {
        return browser.driver().findElement(By.cssSelector(selector));
    }

    private static Object script(String source) {
        return browser.driver().executeScript(source);
    }
}
