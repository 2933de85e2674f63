package io.tallystream.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, from the PATH. It can reach no host but loopback. */
final class Browser {
  private static Browser shared;

  private final ChromeDriver driver;

  /** One for all tests, which ends with the JVM. */
  static synchronized Browser shared() {
    if (shared == null) {
      shared = new Browser();
      Runtime.getRuntime().addShutdownHook(new Thread(shared.driver::quit));
    }
    return shared;
  }

  private Browser() {
    Optional<File> chromium = find("chromium");
    Optional<File> chromedriver = find("chromedriver");
    assumeTrue(
        chromium.isPresent() && chromedriver.isPresent(),
        "chromium or chromedriver is not on PATH");
    var options =
        new ChromeOptions()
            .setBinary(chromium.get())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--disable-component-update",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1280,1800");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox"); // Chromium will not start for root otherwise.
    }
    var service =
        new ChromeDriverService.Builder().usingDriverExecutable(chromedriver.get()).build();
    driver = new ChromeDriver(service, options);
  }

  private static Optional<File> find(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst();
  }

  /** Loads the dashboard anew, with this view in its address. */
  void open(int port, String view) {
    leave();
    driver.get("http://127.0.0.1:" + port + "/#" + view);
  }

  void reload() {
    driver.navigate().refresh();
  }

  WebElement element(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  void click(String selector) {
    patiently().untilAsserted(() -> element(selector).click());
  }

  /** Replaces what the field of this name holds, and presses Enter. */
  void enter(String name, String text) {
    element("[name=" + name + "]")
        .sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, text, Keys.ENTER);
  }

  String value(String name) {
    return element("[name=" + name + "]").getDomProperty("value");
  }

  /** The text in view there. */
  String text(String selector) {
    return element(selector).getText();
  }

  List<String> texts(String selector) {
    return driver.findElements(By.cssSelector(selector)).stream()
        .map(each -> each.getDomProperty("textContent"))
        .toList();
  }

  void awaitText(String selector, String... parts) {
    patiently().untilAsserted(() -> assertThat(text(selector)).contains(parts));
  }

  void awaitNoText(String selector, String part) {
    patiently().untilAsserted(() -> assertThat(text(selector)).doesNotContain(part));
  }

  void await(String expression, Object value) {
    patiently().untilAsserted(() -> assertThat(evaluate(expression)).isEqualTo(value));
  }

  /** A panel that is being drawn has elements that are missing or stale. */
  private static ConditionFactory patiently() {
    return Awaitility.await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .atMost(Duration.ofSeconds(40))
        .ignoreExceptionsInstanceOf(WebDriverException.class);
  }

  Object evaluate(String expression) {
    return driver.executeScript("return " + expression);
  }

  /** What went to the console as an error, such as a refusal by the content security policy. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  void becomePhone() {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", 375, "height", 667, "deviceScaleFactor", 1, "mobile", true));
  }

  void becomeDesktop() {
    driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
  }

  /** Saves a picture under {@code target/screenshots}. */
  void photograph(String name) throws IOException {
    Path folder = Files.createDirectories(Path.of("target", "screenshots"));
    Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
  }

  /** Stops the dashboard's requests. */
  void leave() {
    driver.get("about:blank");
  }
}
