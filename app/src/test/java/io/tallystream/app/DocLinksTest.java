package io.tallystream.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual's links, and the pages that code and messages name. */
class DocLinksTest {
  private static final Path CHECKOUT = Path.of(System.getProperty("tally.checkout"));
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)\\s]+)\\)");
  private static final Pattern MENTION = Pattern.compile("(docs/[\\w-]+\\.md(#[\\w-]+)?)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)");

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    List<Path> pages = new ArrayList<>(files("docs", ".md"));
    pages.addAll(List.of(CHECKOUT.resolve("README.md"), CHECKOUT.resolve("CONTRIBUTING.md")));
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      for (String link : found(LINK, page)) {
        if (!leadsSomewhere(page, link)) {
          broken.add(page.getFileName() + ": " + link);
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void everyPageThatTheCodeNamesExists() throws IOException {
    List<String> mentions = new ArrayList<>();
    try (Stream<Path> modules = Files.list(CHECKOUT)) {
      for (Path module : modules.filter(each -> Files.exists(each.resolve("src/main"))).toList()) {
        for (Path source : files(module.getFileName() + "/src/main", ".java")) {
          mentions.addAll(found(MENTION, source));
        }
      }
    }
    assertThat(mentions).isNotEmpty();
    for (String mention : mentions) {
      assertThat(leadsSomewhere(CHECKOUT.resolve("README.md"), mention)).as(mention).isTrue();
    }
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    assertThat(found(LINK, CHECKOUT.resolve("README.md")))
        .containsAll(
            files("docs", ".md").stream().map(page -> "docs/" + page.getFileName()).toList());
  }

  private static boolean leadsSomewhere(Path from, String link) throws IOException {
    String[] parts = link.split("#", 2);
    Path target = parts[0].isEmpty() ? from : from.resolveSibling(parts[0]);
    return Files.exists(target)
        && (parts.length == 1
            || found(HEADING, target).stream()
                .map(DocLinksTest::anchor)
                .anyMatch(parts[1]::equals));
  }

  /** As GitHub makes it. */
  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
  }

  private static List<String> found(Pattern pattern, Path file) throws IOException {
    return pattern.matcher(Files.readString(file)).results().map(match -> match.group(1)).toList();
  }

  private static List<Path> files(String folder, String ending) throws IOException {
    try (Stream<Path> all = Files.walk(CHECKOUT.resolve(folder))) {
      return all.filter(file -> file.toString().endsWith(ending)).toList();
    }
  }
}
