package dev.rollstream.cli.journal;

import static dev.rollstream.cli.journal.NodeJournal.group;
import static dev.rollstream.cli.journal.NodeJournal.old;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.Invocation;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.GroupState;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class NodeJournalTest {
    private final List<JournalEntry> journal = NodeJournal.ofOneReplacement().entries;

    @TempDir
    Path directory;

    @Test
    void theAuditTellsWhatChangedInTheGroupButNotTheEbbAndFlowOfMatches() {
        assertThat(told("group", run(journal, "audit", "game", "--details")))
                .containsExactly(
                        "game-nodes has 1 instance and a desired capacity of 1, and launches from v2",
                        "AZRebalance is suspended",
                        "InstanceRefresh is suspended",
                        "i-old (node-old) is claimed by default/NodeRollout/default/game",
                        "i-old (node-old) went from InService to Standby",
                        "i-new was launched in zone-a from v2, and is Pending",
                        "i-new (node-new) went from Pending to InService",
                        "i-new (node-new) joined the cluster, and is ready",
                        "i-old (node-old) is cordoned, with 3 matches and 0 idle servers",
                        "i-old (node-old) has no match left",
                        "i-old (node-old) went from Standby to Terminating",
                        "AZRebalance runs again",
                        "InstanceRefresh runs again",
                        "i-old (node-old) has left the group");
    }

    @Test
    void theAuditWordsEachCommandAndTimesEachInstance() {
        Invocation audit = run(journal, "audit", "game", "--details");

        assertThat(told("command", audit))
                .containsSubsequence(
                        "claim i-old", "put i-old in Standby", "cordon node-old", "terminate i-old (node-old)");
        assertThat(String.join("\n", audit.out()))
                .containsPattern("claim i-old\n +why: i-old is next, with 5 matches.*\n +applied after 0ms: done");
        assertThat(audit.out())
                .endsWith(
                        "INSTANCE  NODE      CLAIMED                   CORDONED IN  MATCHES THEN  EMPTY IN  DONE IN  OUTCOME",
                        "i-old     node-old  2026-03-01T12:00:30.000Z  30.0s        3             50.0s     1m00s    replaced");
    }

    @Test
    void theAuditLeavesOutCommandsThatFoundNothingToDo() {
        journal.stream()
                .filter(entry -> entry.getResult() != null)
                .forEach(entry -> entry.getResult().setOutcome(Outcome.UNCHANGED));

        assertThat(told("command", run(journal, "audit", "game", "--details"))).doesNotContain("claim i-old");
        assertThat(told("command", run(journal, "audit", "game", "--all"))).contains("claim i-old");
    }

    @Test
    void aJournalThatRetentionHasCutClaimsNoTimeThatItDoesNotShow() {
        List<JournalEntry> cut = journal.subList(journal.indexOf(checkpoints().get(2)), journal.size());

        JsonNode audit = Journals.json(run(cut, "audit", "game", "-o", "json"));

        assertThat(audit.findValuesAsString("change")).startsWith("MATCHES_ENDED");
        assertThat(audit.at("/instances/0").toString())
                .isEqualTo(
                        "{\"instanceId\":\"i-old\",\"node\":\"node-old\",\"claimedAt\":null,\"cordonedAt\":null,\"matches\":null,"
                                + "\"emptiedAt\":\"2026-03-01T12:01:20.000Z\",\"endedAt\":\"2026-03-01T12:01:30.000Z\",\"fate\":\"REPLACED\"}");
        assertThat(run(cut, "replay").status()).isZero();
    }

    @Test
    void aFailedPollTakesNoInstanceAwayAndAClaimThatIsGivenUpIsNoReplacement() {
        var story = new NodeJournal();
        story.poll(group(true, old("InService", false, false, 1)));
        story.poll(group(true, old("InService", true, false, 1)));
        GroupState failed = group(false);
        failed.setProblem("permission denied");
        story.poll(failed);
        story.edit(2, true);
        GroupState grown = group(true, old("InService", false, false, 1));
        grown.setDesired(4);
        story.poll(grown);

        Invocation audit = run(story.entries, "audit", "game", "--details");

        assertThat(told("edit", audit)).endsWith("generation 2: paused false -> true");
        assertThat(told("group", audit).subList(2, told("group", audit).size()))
                .containsExactly(
                        "cannot read game-nodes: permission denied",
                        "game-nodes can be read again",
                        "desired capacity 1 -> 4",
                        "i-old (node-old) is no longer claimed");
        assertThat(audit.out()).last().asString().endsWith("20.0s    released");
    }

    @Test
    void statusShowsTheInstancesThatWereBeingReplacedAtAMoment() {
        assertThat(run(journal, "status", "game", "--at", "2026-03-01T12:01:05Z")
                        .out())
                .contains(
                        "Rollout:  default/noderollout/game",
                        "Progress:  0 replaced, 1 to go",
                        "INSTANCE  NODE      MATCHES  STEP",
                        "i-old     node-old  3        waiting for 3 matches to end");
    }

    @Test
    void aFollowedCordonIsToldReplayedAndShownWithItsOverdueMatch() {
        List<JournalEntry> followed = NodeJournal.ofAFollowedCordon().entries;
        Invocation audit = run(followed, "audit", "game", "--details");

        assertThat(told("group", audit))
                .containsExactly(
                        "it selects 3 nodes",
                        "node-a is cordoned by someone else, with 1 match and 2 idle servers",
                        "node-a has 1 overdue match: games/arena-1",
                        "node-a has no match left",
                        "node-a is labelled as drained");
        assertThat(told("command", audit))
                .containsSubsequence(
                        "follow the cordon on node-a",
                        "move idle servers off node-a, and tell its matches to take no more players and to close by 2026-03-01T12:00:25Z",
                        "label node-a as drained");
        assertThat(String.join(
                        "\n",
                        run(followed, "status", "game", "--at", "2026-03-01T12:00:35Z")
                                .out()))
                .containsPattern("Selector: +pool=game, with 3 nodes")
                .containsPattern("games/arena-1 +node-a +10m ago +2026-03-01T12:00:25Z \\(overdue\\)");
        assertThat(run(followed, "replay").status()).isZero();
    }

    @Test
    void replayFindsAnAlteredCommand() {
        assertThat(run(journal, "replay").out()).last().asString().startsWith("No difference in " + journal.size());

        Journals.commands(journal)
                .map(command -> command.getAction().getTerminateInstance())
                .filter(Objects::nonNull)
                .forEach(termination -> termination.setInstanceId("i-new"));

        Invocation replay = run(journal, "replay");
        assertThat(replay.status()).isEqualTo(1);
        assertThat(replay.out()).containsSubsequence("    recorded: \"i-new\"", "    replayed: \"i-old\"");
    }

    @Test
    void replayFindsAnAlteredCheckpoint() {
        checkpoints().get(1).getNodeCheckpoint().getRun().setReplaced(7);

        assertThat(run(journal, "replay").out()).contains("  nodeCheckpoint.run.replaced");
    }

    @ParameterizedTest
    @ValueSource(strings = {"audit", "replay", "status"})
    void aNameThatBothKindsHaveIsRefusedBeforeAnythingIsPrinted(String command) {
        Path file = directory.resolve("both.avro");
        try (var export = new Export(file)) {
            journal.forEach(entry -> export.add(NodeJournal.KEY, entry));
            export.add(RolloutKey.fleet("default", "default", "game"), journal.get(1));
            export.finish(0);
        }

        Invocation bare = Journals.readFrom(file, command, "game");

        assertThat(bare.out()).isEmpty();
        assertThat(bare.err()).singleElement().asString().contains("`fleetrollout/game` or `noderollout/game`");
        assertThat(Journals.readFrom(file, command, "noderollout/game").status())
                .isZero();
        assertThat(Journals.readFrom(file, command, "noderollout.rollstream.dev/game")
                        .status())
                .isZero();
    }

    @Test
    void aNameWithAKindIsLookedUpInThatKindAlone() {
        Journals.assertFails(
                run(journal, "audit", "fleetrollout/game"), 1, "no entry of the rollout fleetrollout/game");
        Journals.assertFails(run(journal, "audit", "pod/game"), 2, "noderollout/NAME", "pod/game");
    }

    private List<JournalEntry> checkpoints() {
        return journal.stream()
                .filter(entry -> entry.getNodeCheckpoint() != null)
                .toList();
    }

    private static List<String> told(String type, Invocation audit) {
        return audit.out().stream()
                .map(line -> line.split("  +", 3))
                .filter(cells -> cells.length == 3 && cells[1].equals(type))
                .map(cells -> cells[2])
                .toList();
    }

    private Invocation run(List<JournalEntry> entries, String... arguments) {
        return Journals.readFrom(
                Recording.export(NodeJournal.KEY, entries, directory.resolve("journal.avro")), arguments);
    }
}
