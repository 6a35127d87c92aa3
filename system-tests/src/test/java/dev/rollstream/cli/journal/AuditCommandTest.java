package dev.rollstream.cli.journal;

import static dev.rollstream.cli.journal.Journals.assertFails;
import static dev.rollstream.cli.journal.Journals.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.Invocation;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.JournalEntry;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class AuditCommandTest {
    private final List<JournalEntry> journal = Incident.play().journal();

    @TempDir
    Path directory;

    @Test
    void tellsWhatChangedWhatWasDecidedWhyAndWhatCameOfIt() {
        assertThat(lines("--details"))
                .containsSubsequence(
                        "edit generation 3: revision 1111111111 (game:1) -> badbadbad0 (game:typo)",
                        "rejected after 250ms: the script says no",
                        "phase Stalled: the script says no",
                        "failure badbadbad0: 1 could not run (ImagePullBackOff); now 4 Ready, 1 booting, 3 held",
                        "command close game-1111111111, keeping its servers",
                        "failure 1111111111: 1 went down while held; now 4 Ready, 0 booting, 2 held",
                        "phase Complete: all servers are on 2222222222",
                        "node node-a is not Ready",
                        "view stale: events from the cluster are late, so nothing is removed",
                        "set game-2222222222 was scaled from 4 to 5, which no command asked for",
                        "lifeline applied: with the orchestrator silent, added 1 replica",
                        "view fresh: events from the cluster are on time",
                        "edit the resource was deleted",
                        "phase nothing of the rollout is left")
                .containsSequence(
                        "command copy the spec's settings to game-1111111111",
                        "why: scheduling, priorities or allocationOverflow have changed",
                        "no result came")
                .containsOnlyOnce("no result came")
                .noneMatch(line -> line.contains("write the status"));
    }

    @Test
    void showsPeopleTheMilestonesAndSaysWhatItLeftOut() {
        assertThat(lines())
                .containsSubsequence(
                        "edit generation 3: revision 1111111111 (game:1) -> badbadbad0 (game:typo)",
                        "phase Stalled: the script says no",
                        "failure over 4.0s, badbadbad0: 2 could not run (ImagePullBackOff); now 4 Ready, 1 booting, 3 held",
                        "phase Complete: all servers are on 2222222222",
                        "node node-a is not Ready",
                        "lifeline applied: with the orchestrator silent, added 1 replica")
                .noneMatch(line -> line.matches("(command|servers|scaling|why:) .*"))
                .anyMatch(line ->
                        line.matches("Left out \\d+ commands, of which \\d+ failed or had no answer.*--details.*"));
    }

    @Test
    void endsWithEachRevisionsLowestReadyAndTime() {
        JsonNode revisions = json(audit("-o", "json")).get("revisions");
        String replacedAt =
                json(audit("-o", "json")).at("/revisions/2/replacedAt").stringValue();

        assertThat(revisions.findValuesAsString("lowestReady")).containsExactly("0", "4", "3");
        assertThat(revisions.at("/1/completedAt").isNull()).isTrue();
        assertThat(revisions.at("/2/completedAt").stringValue()).isEqualTo("2025-03-01T12:04:10.250Z");
        assertThat(events("phase", audit("-o", "json")))
                .anyMatch(event -> event.get("at").asString().equals(replacedAt)
                        && event.get("text").asString().startsWith("Draining"));
        assertThat(lines())
                .contains("badbadbad0 2025-03-01T12:02:00.250Z 4 4 - - Progressing, cut off after 1m00s game:typo")
                .anyMatch(line -> line.endsWith(" 1m10s Complete game:2"));
    }

    @Test
    void endsWithTheEvidenceAsTheOrchestratorCountedIt() {
        assertThat(lines())
                .contains(
                        "2222222222 0 played, 0 crashed, 0 lost 0 played, 1 crashed (1 in a match), 1 lost Undecided",
                        "REVISION DIED OF SERVERS MID-MATCH LATEST")
                .endsWith("In all, since 2025-03-01T12:03:30.000Z: 1 match crashed, 1 lost");
    }

    @Test
    void doesNotGuessATimeThatRetentionHasTaken() {
        journal.subList(0, Journals.secondCheckpoint(journal)).clear();

        assertThat(lines()).contains("2222222222 2025-03-01T12:03:00.250Z 4 3 - - Complete game:2");
        assertThat(lines().get(0)).endsWith("earlier ones are no longer kept");
    }

    @Test
    void foldsRoutineStepsUnlessEverythingIsAskedFor() {
        JsonNode run = events("scaling", audit("-o", "json")).get(0);
        Invocation all = audit("--all", "-o", "json");

        assertThat(run.get("steps").intValue()).isEqualTo(3);
        assertThat(run.get("lastReplicas").intValue()).isEqualTo(7);
        assertThat(run.at("/servers/revisions/1111111111/ALLOCATED").intValue()).isEqualTo(3);
        assertThat(run.at("/servers/lowestReady").intValue()).isEqualTo(3);
        assertThat(events("scaling", all)).isEmpty();
        assertThat(events("command", all).stream()
                        .map(event -> event.at("/command/id").stringValue()))
                .containsExactlyElementsOf(
                        Journals.commands(journal).map(Command::getId).toList());
    }

    @Test
    void aWindowKeepsItsCommandsResultsAndItsRevisions() {
        Instant until = Incident.BAD_RELEASE.plusMillis(250);

        Invocation window = audit(
                "--since", Incident.BAD_RELEASE.plusMillis(1).toString(), "--until", until.toString(), "-o", "json");

        assertThat(json(window).get("events"))
                .extracting(event -> event.get("type").stringValue())
                .containsExactly("phase", "command");
        assertThat(json(window).at("/events/1/result/outcome").stringValue()).isEqualTo("REJECTED");
        assertThat(json(window).get("revisions").findValuesAsString("revision"))
                .containsExactly(Incident.OLD, Incident.BAD);
        assertThat(audit("--since", "15m", "--details").out())
                .containsExactly("Nothing happened to game in that time.");
    }

    @Test
    void jsonKeepsItsFieldNames() {
        Invocation audit = audit("-o", "json");
        String common = "at sequence type text milestone ";

        assertThat(fields(json(audit))).isEqualTo("events rollout revisions revisionsLeftOut deaths unreadable");
        assertThat(fields(json(audit).at("/revisions/0")))
                .isEqualTo(
                        "revision images startedAt readyAtStart lowestReady replacedAt completedAt phase endedAt evidence");
        assertThat(fields(events("edit", audit).get(0))).isEqualTo(common + "spec");
        assertThat(fields(events("phase", audit).get(0))).isEqualTo(common + "state");
        assertThat(fields(events("command", audit).get(0))).isEqualTo(common + "command result");
        assertThat(fields(events("lifeline", audit).get(0))).isEqualTo(common + "result");
        assertThat(fields(events("failure", audit).get(0)))
                .isEqualTo(common + "until revisions causes after lowestReady");
        assertThat(fields(events("failure", audit).get(0).get("after"))).isEqualTo("booting ready held");
        assertThat(fields(events("scaling", audit).get(0)))
                .isEqualTo(common + "until set steps refused fewestReplicas mostReplicas lastReplicas servers");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"audit game --details", "audit game --all", "audit game -o json", "replay", "replay -o json"})
    void controlCharactersDoNotReachTheTerminal(String command) {
        String text = "red%c[31m\r\nforged%c%c%c".formatted(0x1b, 0x9b, 0x202e, 0x7f);
        Journals.commands(journal).forEach(order -> order.setReason(text));
        journal.stream()
                .map(JournalEntry::getResult)
                .filter(Objects::nonNull)
                .forEach(result -> result.setDetail(text));

        assertThat(Journals.run(directory, journal, command.split(" ")).out())
                .anyMatch(line -> line.contains("red") && line.contains("forged"))
                .allMatch(line -> line.matches("[ -~]*") && !line.startsWith("forged"));
    }

    @Test
    void refusesTimesThatMakeNoSense() {
        assertFails(audit("--since", "yesterday"), 2, "--since", "RFC 3339", "'yesterday'");
        assertFails(audit("--since", "5m", "--until", "1h"), 2, "is after --until");
        assertFails(Invocation.of("audit"), 2, "NAME");
    }

    private static String fields(JsonNode object) {
        return object.properties().stream().map(Map.Entry::getKey).collect(Collectors.joining(" "));
    }

    private static List<JsonNode> events(String type, Invocation audit) {
        return json(audit)
                .get("events")
                .valueStream()
                .filter(event -> event.get("type").stringValue().equals(type))
                .toList();
    }

    /** Without their times and padding. */
    private List<String> lines(String... flags) {
        return audit(flags).out().stream()
                .map(line -> line.replaceFirst("^\\S+Z ", "").strip().replaceAll(" +", " "))
                .toList();
    }

    private Invocation audit(String... flags) {
        return Journals.run(
                directory,
                journal,
                Stream.concat(Stream.of("audit", "game"), Stream.of(flags)).toArray(String[]::new));
    }
}
