package dev.rollstream.cli.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.CanaryStep;
import dev.rollstream.schemas.avro.ChangeStatus;
import dev.rollstream.schemas.avro.EndCounts;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RollbackCause;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateTextTest {
    @Test
    void aNativeFleetIsToldApartFromAFleetRolloutOfItsNameAndIsSaidToKeepNoFloor() {
        RolloutState ours = States.of("games", "game");
        RolloutState theirs = States.of("games", "game");
        theirs.setKind(RolloutKey.FLEET);
        theirs.getFleet().setLowestReady(1);

        assertThat(StateText.table(List.of(theirs, ours), States.UPDATED))
                .extracting(row -> row.split(" +", -1)[1])
                .containsExactly("NAME", "fleet/game", "game");
        assertThat(StateText.line(theirs)).contains("games/fleet/game", "ready 7  allocated");
        assertThat(String.join("\n", StateText.detail(theirs, States.UPDATED)))
                .contains("games/fleet/game", "the fewest since was 1", "a FleetRollout would keep a floor of 6");
    }

    private static final Instant NOW = States.UPDATED.plusSeconds(4);

    @Test
    void showsOneRolloutWithItsBudgetAndRevisions() {
        assertThat(StateText.detail(States.of("default", "game"), NOW))
                .containsExactly(
                        "Rollout:  default/game",
                        "Players:  All right. 7 servers Ready for new players, and 11 in use.",
                        "Serving:  revision aaaaaaaaaa on 14 servers; game:2 (revision bbbbbbbbbb) on 5 servers, the new release",
                        "Do now:   Nothing. It goes on by itself.",
                        "",
                        "Phase:    Progressing",
                        "Message:  waiting for 3 servers",
                        "Changed:  4s ago, at generation 2",
                        "Began:    5m ago, with 8 Ready; the fewest since was 6",
                        "Servers:  22 of 20 desired: 3 booting, 7 Ready, 1 Reserved, 11 Allocated",
                        "Budget:   8 spare, a floor of 6 Ready, a surge of 2",
                        "",
                        "REVISION    ROLE    SET  BOOTING  READY  RESERVED  ALLOCATED  LEAVING  IMAGES",
                        "bbbbbbbbbb  target  8    3        4      0         1          0        game:2",
                        "aaaaaaaaaa  stable  -    0        3      1         10         2        -");
    }

    @Test
    void showsWhyServersDiedAndWhatTheReleaseChanges() {
        RolloutState state = States.ofCrashes("default", "game");
        state.getFleet()
                .setChange(new ChangeStatus(
                        "aaaaaaaaaa", "bbbbbbbbbb", List.of("prod/game:2"), List.of("game:2"), List.of(), "moved"));

        assertThat(StateText.detail(state, NOW))
                .contains(
                        "Players:  NOT all right. 14 of the last 15 matches crashed.",
                        "Release:  prod/game:2 -> game:2 (change cause: moved)")
                .endsWith(
                        "REVISION    DIED OF                        SERVERS  MID-MATCH  LATEST",
                        "aaaaaaaaaa  out of memory (exit code 137)  15       14         game-x7k2p, 4s ago",
                        "In all, since 54s ago: 14 matches crashed, 1 server crashed outside of a match");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            8 | 0 | in use. During the release, Ready fell to 0, so new players may have been turned away.
            8 | 5 | in use. During the release, Ready fell to 5, and the floor is 6.
            8 | 6 | in use.
            0 | 0 | in use.
            4 | 3 | in use.
            """)
    void playersAreSaidToHaveBeenShortOnlyIfReadyFell(int atStart, int lowest, String end) {
        RolloutState state = States.ofCanary("default", "game");
        state.getFleet().setReadyAtStart(atStart);
        state.getFleet().setLowestReady(lowest);

        assertThat(StateText.detail(state, NOW).get(1)).endsWith(end);
    }

    @Test
    void aRollbackThatBeganAtTheLowPointStillTellsOfIt() {
        RolloutState state = States.ofRollback("default", "game");
        state.getFleet().setReadyAtStart(0);
        state.getFleet().setLowestReady(0);

        assertThat(StateText.detail(state, NOW).get(1))
                .contains("During the rejected release or its rollback, Ready fell to 0");
    }

    @Test
    void aRefusedTemplateIsQuotedOnceAndHasNoEvidence() {
        RolloutState state = States.ofCanary("default", "game");
        FleetStatus fleet = state.getFleet();
        fleet.setTemplateRefusal("no port; no name");
        state.setMessage("no port; no name; 2 servers boot");
        fleet.setRevisions(fleet.getRevisions().subList(1, 2));
        fleet.getRelease().getEvidence().setTarget(new EndCounts(0L, 0L, 0L, 0L));
        fleet.getRelease().getEvidence().setStable(new EndCounts(0L, 0L, 0L, 0L));

        assertThat(String.join("\n", StateText.detail(state, NOW)))
                .containsOnlyOnce("no port; no name")
                .containsPattern("Message: +2 servers boot")
                .doesNotContain("Evidence:", "PLAYED");
    }

    @Test
    void aStepThatNeverRanIsSkipped() {
        RolloutState state = States.ofCanary("default", "game");
        ReleaseStatus release = state.getFleet().getRelease();
        release.setSteps(List.of(new CanaryStep(10, 60, null, null), new CanaryStep(50, 60, null, null)));
        release.setStep(1);
        release.setSkippedSteps(List.of(0));
        assertThat(StateText.detail(state, NOW)).contains("Step 1:    10% for 60 s (skipped)");

        release.setStep(2);

        assertThat(StateText.detail(state, NOW)).contains("Steps:     skipped step 1 of 2");
    }

    @Test
    void countsTheOverdueMatchesAndNamesSome() {
        RolloutState state = States.ofOverdue("default", "game");

        assertThat(StateText.detail(state, NOW))
                .contains("Overdue:  12 servers still held after the close-by")
                .endsWith("", "OVERDUE SERVER  REASON   CLOSE BY", "game-x7k2p      Release  10m ago");
        assertThat(StateText.line(state)).endsWith("waiting for 3 servers; 12 overdue");
        assertThat(StateText.table(List.of(state), NOW).get(1)).endsWith("; 12 overdue");
    }

    @Test
    void showsTheTargetsRecordBesideTheStableRevisionsAndTheStepsRealShare() {
        RolloutState state = States.ofCanary("default", "game");
        state.getFleet().getRelease().setUnseenMillis(25_000);

        assertThat(StateText.detail(state, NOW))
                .contains(
                        "Step 1:    20% for 60 s and 30 matches (now: reached 44s ago, less 25s with a stale view, 21 played; it got 26 of 140 matches (19%))",
                        "Evidence:  suspect: its matches lean toward a worse build")
                .endsWith(
                        "",
                        "REVISION    ROLE    PLAYED  CRASHED  CRASHED MID-MATCH  CRASH RATE  LOST",
                        "bbbbbbbbbb  target  21      4        3                  12.5%       2",
                        "aaaaaaaaaa  stable  990     11       10                 1.0%        0");
        assertThat(StateText.line(state))
                .endsWith(
                        "[target 21 played, 4 crashed (3 in a match), 2 lost; stable 990 played, 11 crashed (10 in a match), 0 lost]");
        assertThat(Json.ascii(state)).contains("\"crashedMatches\":3", "\"comparison\":\"Suspect\"");
    }

    @Test
    void keepsTheRecordsOfARollbackAndNamesNoStableRevisionThatAnUndoMayHavePassed() {
        RolloutState state = States.ofRollback("default", "game");

        assertThat(StateText.detail(state, NOW))
                .noneMatch(line -> line.startsWith("Evidence:"))
                .endsWith(
                        "bbbbbbbbbb  rejected     24      7        6                  20.0%       2",
                        "aaaaaaaaaa  stable then  1000    11       10                 1.0%        0",
                        "aaaaaaaaaa  stable       1200    13       12                 1.0%        1");

        state.getFleet().getRelease().getRollback().setCause(RollbackCause.Undone);
        assertThat(StateText.detail(state, NOW)).anyMatch(line -> line.matches("- +stable then .*"));
    }

    @Test
    void showsAFetchAsProgressOverNodes() {
        assertThat(StateText.detail(States.ofFetch("default", "game"), NOW))
                .contains(
                        "Image fetch:  120 of 200 nodes done, 10 fetching, 1 failing: node-7 says ErrImagePull: EOF; at most 9m more");
    }

    @Test
    void showsAStatusFromBeforeEndsWereCounted() {
        RolloutState state = States.ofRollback("default", "game");
        state.getFleet().getRelease().setEvidence(null);
        state.getFleet().getRelease().getRollback().setEvidence(null);

        assertThat(String.join("\n", StateText.detail(state, NOW)))
                .contains("Rollback:")
                .doesNotContain("PLAYED");
        assertThat(StateText.line(state)).endsWith(state.getMessage());
    }

    @Test
    void probationCountsDownOnlyWhileTheViewIsFresh() {
        RolloutState state = States.ofCanary("default", "game");
        state.getFleet().getRelease().setProbationEndsAt(States.UPDATED.plusSeconds(3000));
        Instant later = States.UPDATED.plusSeconds(600);

        assertThat(StateText.detail(state, later)).contains("Probation:  ends with a verdict, or in 40m");
        state.setFresh(false);
        assertThat(StateText.detail(state, later)).contains("Probation:  ends with a verdict, or in 50m");
    }

    @Test
    void showsManyInATableAndMarksAStaleOne() {
        var stale = States.of("eu", "lobby");
        stale.setFresh(false);
        stale.setFleet(null);

        assertThat(StateText.table(List.of(States.of("default", "game"), stale), NOW))
                .containsExactly(
                        "NAMESPACE  NAME   PHASE              REVISION    DESIRED  UPDATED  READY  ALLOCATED  CHANGED  MESSAGE",
                        "default    game   Progressing        bbbbbbbbbb  20       5        7      11         4s ago   waiting for 3 servers",
                        "eu         lobby  Progressing,stale  -           -        -        -      -          4s ago   waiting for 3 servers");
    }

    @Test
    void showsANodeRolloutWithTheInstancesThatItIsReplacing() {
        var state = States.ofNodes("default", "game");

        assertThat(StateText.detail(state, NOW))
                .containsExactly(
                        "Rollout:  default/noderollout/game",
                        "Players:  The drain waits for 3 matches, and ends none.",
                        "Serving:  5 nodes, with 2 still to go",
                        "Do now:   Nothing. It goes on by itself.",
                        "",
                        "Phase:       Progressing",
                        "Message:     2 instances to go",
                        "Changed:     4s ago, at generation 2",
                        "Began:       5m ago",
                        "Group:       game-nodes, with 5 instances and a desired capacity of 3; AZRebalance is suspended by this rollout",
                        "Progress:    1 replaced, 2 to go",
                        "Left alone:  i-9, in someone else's Standby",
                        "",
                        "INSTANCE  NODE    MATCHES  STEP",
                        "i-1       node-1  3        waiting for 3 matches to end");
        assertThat(StateText.line(state))
                .endsWith(
                        "default/noderollout/game  Progressing  replaced 1/3  under way 1  matches 3  2 instances to go");
    }

    @Test
    void givesNodeRolloutsATableOfTheirOwn() {
        assertThat(StateText.table(List.of(States.ofNodes("default", "game"), States.of("default", "game")), NOW))
                .hasSize(5)
                .endsWith(
                        "",
                        "NAMESPACE  NODEROLLOUT  PHASE        GROUP       DESIRED  REPLACED  TO GO  MATCHES  CHANGED  MESSAGE",
                        "default    game         Progressing  game-nodes  3        1         2      3        4s ago   2 instances to go");
    }

    @Test
    void letsNoControlCharacterReachTheTerminal() {
        String hostile = "a" + (char) 0x1b + "[2J\r\n" + (char) 0x9b + (char) 0x202e + "b";
        var state = States.of(hostile, hostile);
        state.setMessage(hostile);
        state.getFleet().getRevisions().get(0).setImages(List.of(hostile));

        assertThat(StateText.detail(state, NOW)).allMatch(line -> line.matches("[ -~]*"));
        assertThat(StateText.table(List.of(state), NOW)).allMatch(line -> line.matches("[ -~]*"));
        assertThat(StateText.line(state)).matches("[ -~]*").endsWith("a [2J b");
        assertThat(Json.ascii(state)).matches("[ -~]*");
    }

    @Test
    void showsEachKeptProtocolAndThatNoMatchIsCompared() {
        assertThat(StateText.detail(States.ofPatchDay("default", "game"), NOW))
                .containsSequence(
                        "KEPT PROTOCOL  REVISION    BUFFER  READY  IN PLAY  LAST ALLOCATION  CLOSES",
                        "7              aaaaaaaaaa  9       3      11       24s ago          in 14m, if no player comes")
                .anyMatch(line -> line.startsWith("aaaaaaaaaa  stable,kept"))
                .anyMatch(line -> line.matches("Evidence: +not compared: the protocols differ.*"));
    }
}
