package dev.rollstream.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.Rollstream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.MissingParameterException;

/** What can be checked of the manual without a cluster. {@code ManualIT} runs its commands. */
class ManualTest {
    /** The arguments of {@code rollstream} wherever a shell would take it for the program. */
    private static final String COMMAND = "(?m)(?:^|[|&(] *|-- (?:env \\S+ )?)(?:\\./)?rollstream ([^#|&;>)\\n]*)";

    @Test
    void everyCommandInABlockIsOneThatRollstreamTakes() throws IOException {
        List<String> commands = ManualPage.allBlocks().stream()
                .filter(block -> block.language().equals("sh"))
                .flatMap(block -> found(COMMAND, block.text().replace("\\\n", " ")))
                .toList();

        assertThat(commands).hasSizeGreaterThan(30).allSatisfy(ManualTest::parse);
    }

    @Test
    void soIsEveryCommandInASentence() throws IOException {
        List<String> commands = ManualPage.all().stream()
                .flatMap(page -> found("`(?:\\./)?rollstream ([a-z][^`]*)`", page.prose()))
                .toList();

        assertThat(commands).isNotEmpty().allSatisfy(command -> {
            try {
                parse(command);
            } catch (MissingParameterException shortened) {
                // A sentence may leave out the rollout's name.
            }
        });
    }

    @Test
    void everyAlertHasASection() throws IOException {
        String alerts = Files.readString(ManualPage.ROOT.resolve("k8s/monitoring/alerts.yaml"));

        assertThat(found("### (Rollstream\\w+)", new ManualPage("docs/when-things-go-wrong.md").text()))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(
                        found("- alert: (\\w+)", alerts).toList());
    }

    /** {@code LinksTest} follows the links. */
    @Test
    void everyAlertLinksToItsOwnSection() throws IOException {
        String alerts = Files.readString(ManualPage.ROOT.resolve("k8s/monitoring/alerts.yaml"));

        assertThat(found("(?m)^ {10}runbook_url: (.*)", alerts))
                .isNotEmpty()
                .containsExactlyElementsOf(found("- alert: (\\w+)", alerts)
                        .map(name -> "docs/when-things-go-wrong.md#" + name.toLowerCase(Locale.ROOT))
                        .toList());
    }

    @Test
    void theGuidesStayShortEnoughToRead() {
        assertThat(ManualPage.GUIDES.stream()
                        .flatMap(page -> found("(\\S+)", page.text()))
                        .count())
                .isLessThan(10_000);
    }

    private static void parse(String arguments) {
        String[] words = found("((?:\"[^\"]*\"|'[^']*'|\\S)+)", arguments)
                .map(word -> word.replaceAll("[\"']", ""))
                .toArray(String[]::new);
        Rollstream.commands().setCaseInsensitiveEnumValuesAllowed(true).parseArgs(words);
    }

    private static Stream<String> found(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
    }
}
