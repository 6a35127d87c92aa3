package dev.rollstream.orchestrator.stream;

import static dev.rollstream.schemas.avro.ObjectKind.POD;
import static dev.rollstream.schemas.avro.ObjectKind.ROLLOUT;
import static dev.rollstream.schemas.avro.ObjectKind.SERVER;
import static dev.rollstream.schemas.avro.ObjectKind.SET;
import static dev.rollstream.schemas.avro.ObjectKind.SIGNAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.Leader;
import dev.rollstream.schemas.avro.LeaderQuestion;
import dev.rollstream.schemas.avro.LeaderState;
import dev.rollstream.schemas.avro.LeaderStatus;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.Occasion;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.SetState;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fleets of no servers, whose builds are stable as soon as they have a set. */
class WavesTopologyTest {
    private static final RolloutKey LEADER = RolloutKey.fleet("c", "default", "first");
    private static final RolloutKey FOLLOWER = RolloutKey.fleet("c", "default", "game");

    private DrivenTopology topology;

    @BeforeEach
    void start(@TempDir Path stateDir) {
        topology = new DrivenTopology(stateDir);
        for (RolloutKey key : List.of(LEADER, FOLLOWER)) {
            topology.snapshotOfNothing(key, ROLLOUT, SET, SERVER, POD);
            release(key, 1);
            openSet(key, 1);
        }
        topology.pass(1, Topic.OBSERVED);
    }

    @AfterEach
    void stop() {
        topology.close();
    }

    @Test
    void questionsAndAnswersGoRoundTheTopicAndOnlyTheirSumIsJournaled() throws Exception {
        release(LEADER, 2);
        openSet(LEADER, 2);
        release(FOLLOWER, 2, "first", "typo");
        topology.pass(6, Topic.OBSERVED);

        assertThat(leaders()).containsExactly(LeaderState.Proved, LeaderState.Missing);
        assertThat(topology.read(Topic.JOURNAL, FOLLOWER))
                .anyMatch(entry ->
                        entry.getChange() != null && entry.getChange().getName().equals("leaders"));
        assertThat(topology.read(Topic.DEAD_LETTERS)).isEmpty();
    }

    @Test
    void aReleaseIsAnnouncedAsStartedOnlyWhenItsWaitEnds() throws Exception {
        topology.read(Topic.JOURNAL);
        release(FOLLOWER, 2, "first");
        topology.pass(6, Topic.OBSERVED);
        assertThat(news()).isEmpty();

        release(LEADER, 2);
        openSet(LEADER, 2);
        topology.pass(8, Topic.OBSERVED);
        assertThat(news()).containsExactly(Occasion.Started);
    }

    @Test
    void aLeaderThatDoesNotExistIsAnnouncedOnceAsAWaitForAPerson() throws Exception {
        topology.read(Topic.JOURNAL);
        release(FOLLOWER, 2, "typo");
        topology.pass(10, Topic.OBSERVED);

        assertThat(news()).containsExactly(Occasion.Waiting);
    }

    @Test
    void withoutTheRightToAskItHoldsTheFollowerAndWritesNothingThere() throws Exception {
        topology.maySendEvents = false;
        release(FOLLOWER, 2, "first");
        topology.pass(18, Topic.OBSERVED);

        assertThat(leaders()).containsExactly(LeaderState.Unanswered);
        assertThat(topology.read(Topic.SIGNAL_EVENTS)).isEmpty();
    }

    @Test
    void aSenselessQuestionIsADeadLetter() throws Exception {
        for (LeaderQuestion question : List.of(
                new LeaderQuestion("no key", Instant.EPOCH, List.of("game:2")),
                new LeaderQuestion(FOLLOWER.toString(), Instant.EPOCH, List.of("x".repeat(20_000))))) {
            var state = new ObjectState();
            state.setLeaderQuestion(question);
            topology.change(LEADER, SIGNAL, "question", state);
        }

        assertThat(topology.read(Topic.DEAD_LETTERS)).hasSize(2);
    }

    private List<Occasion> news() throws Exception {
        return topology.read(Topic.JOURNAL, FOLLOWER).stream()
                .flatMap(entry -> Stream.ofNullable(entry.getAnnouncement()))
                .flatMap(announcement -> announcement.getOccasions().stream())
                .toList();
    }

    private List<LeaderState> leaders() throws Exception {
        List<RolloutState> states = topology.read(Topic.STATE, FOLLOWER);
        return states.get(states.size() - 1).getFleet().getRelease().getWave().getLeaders().stream()
                .map(LeaderStatus::getState)
                .toList();
    }

    private void release(RolloutKey key, int version, String... leaders) {
        ObjectState state = RolloutTopologyTest.rollout(0);
        state.getFleetRollout().setGeneration(version);
        state.getFleetRollout().setRevision("r" + version);
        state.getFleetRollout().setImages(List.of("game:" + version));
        state.getFleetRollout().getRules().setProbationSeconds(0);
        state.getFleetRollout()
                .getRules()
                .setAfter(Stream.of(leaders)
                        .map(name -> new Leader("", "default", name, 0))
                        .toList());
        topology.change(key, ROLLOUT, "uid", state);
    }

    private void openSet(RolloutKey key, int version) {
        var state = new ObjectState();
        state.setSet(new SetState(1L, "r" + version, 0, "s", false, false, Map.of(), null));
        topology.change(key, SET, "set-" + version, state);
    }
}
