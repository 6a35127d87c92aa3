package dev.rollstream.orchestrator.stream;

import static dev.rollstream.schemas.avro.ObjectKind.NODE;
import static dev.rollstream.schemas.avro.ObjectKind.POD;
import static dev.rollstream.schemas.avro.ObjectKind.ROLLOUT;
import static dev.rollstream.schemas.avro.ObjectKind.SERVER;
import static dev.rollstream.schemas.avro.ObjectKind.SET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.UnreadableRecordException;
import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.CommandMessage;
import dev.rollstream.schemas.avro.CountOrPercent;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.Occasion;
import dev.rollstream.schemas.avro.OpenSet;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.Pulse;
import dev.rollstream.schemas.avro.ReleaseRules;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolloutTopologyTest {
    private static final RolloutKey GAME = RolloutKey.fleet("c", "default", "game");

    private DrivenTopology topology;

    @BeforeEach
    void start(@TempDir Path stateDir) {
        topology = new DrivenTopology(stateDir);
    }

    @AfterEach
    void stop() {
        topology.close();
    }

    @Test
    void aNewRolloutGetsASetAStateAndAJournalThatBeginsWithACheckpoint() throws Exception {
        create(GAME, 10);
        topology.pass(1, Topic.OBSERVED);

        assertThat(topology.commands())
                .extracting(command -> command.getAction().getOpenSet())
                .contains(new OpenSet("r1", 10, 13, false));
        assertThat(topology.read(Topic.STATE))
                .extracting(RolloutState::getPhase)
                .containsExactly(Phase.Progressing);
        List<JournalEntry> journal = topology.read(Topic.JOURNAL);
        assertThat(journal.get(0).getCheckpoint()).isNotNull();
        assertThat(journal)
                .extracting(JournalEntry::getSequence)
                .isEqualTo(LongStream.range(0, journal.size()).boxed().toList());
    }

    @ParameterizedTest
    @CsvSource({"0, 20", "60, 10"})
    void aBacklogIsGatheredThoughOtherRolloutsTimersKeepEnding(int lagSeconds, int decisions) throws Exception {
        // Each waits for its servers, and looks again every ten seconds.
        for (int other = 0; other < 10; other++) {
            create(RolloutKey.fleet("c", "default", "other-" + other), 10);
            topology.pass(1, Topic.OBSERVED);
        }
        topology.lag = Duration.ofSeconds(lagSeconds);

        for (int replicas = 1; replicas <= 20; replicas++) {
            create(GAME, replicas);
            topology.pass(1, Topic.OBSERVED);
        }

        assertThat(topology.read(Topic.JOURNAL, GAME))
                .filteredOn(entry -> entry.getDecision() != null)
                .hasSize(decisions);
    }

    @Test
    void aCopyOfAnEarlierStateIsWrittenOnceAndNeverOvertakesALaterOne() throws Exception {
        create(GAME, 10);
        topology.pass(1, Topic.OBSERVED);
        RolloutState earlier = topology.read(Topic.STATE).get(0);
        earlier.setPhase(Phase.Complete);
        Optional<byte[]> bytes = Optional.of(topology.format(Topic.STATE).write(earlier));

        topology.earlierStates.complete(Map.of(GAME, bytes, RolloutKey.fleet("c", "default", "quiet"), bytes));
        topology.pass(5, Topic.OBSERVED);

        assertThat(topology.read(Topic.STATE)).containsOnlyOnce(earlier);
    }

    @Test
    void onlyTheRecordOfAnAnnouncementHasItsHeader() throws Exception {
        create(GAME, 10);
        topology.pass(5, Topic.OBSERVED);

        assertThat(topology.readAnnounced())
                .extracting(entry -> entry.getAnnouncement().getOccasions())
                .containsExactly(List.of(Occasion.Started));
    }

    @Test
    void nothingIsDecidedBeforeTheViewIsWholeAndAMissingSnapshotIsAskedFor() throws Exception {
        topology.snapshotOfNothing(GAME, ROLLOUT, SET, POD);
        topology.change(GAME, ROLLOUT, "uid", rollout(10));

        topology.pass(7, Topic.OBSERVED);

        assertThat(topology.commands())
                .extracting(command -> command.getAction().getChore())
                .containsOnly(Chore.RESEND_SNAPSHOTS);
        assertThat(topology.read(Topic.STATE)).isEmpty();
    }

    @Test
    void pulsesStopAndTheStateSaysSoWhenOneTopicFallsSilent() throws Exception {
        create(GAME, 10);
        topology.pass(5, Topic.OBSERVED);
        assertThat(topology.read(Topic.COMMANDS)).anyMatch(message -> message.getPulse() != null);

        topology.pass(20, List.of(ROLLOUT, SET, POD, NODE));
        topology.read(Topic.COMMANDS);
        topology.pass(5, List.of(ROLLOUT, SET, POD, NODE));

        assertThat(topology.read(Topic.COMMANDS)).noneMatch(message -> message.getPulse() != null);
        assertThat(topology.read(Topic.STATE)).last().matches(state -> !state.getFresh());
    }

    @Test
    void aNamespaceThatHeartbeatsLeaveOutIsStaleAndLeftToTheLifelineUntilTheyCoverItAgain() throws Exception {
        create(GAME, 10);
        create(RolloutKey.fleet("c", "closed", "hidden"), 10);
        topology.pass(1, Topic.OBSERVED);
        topology.read(Topic.STATE);

        topology.passInSilence(10);
        topology.pass(7, Topic.OBSERVED, List.of("closed"));

        assertThat(topology.read(Topic.STATE))
                .filteredOn(state -> !state.getFresh())
                .extracting(RolloutState::getName)
                .containsExactly("hidden");
        assertThat(lastPulse().getExceptNamespaces()).containsExactly("closed");

        topology.pass(3, Topic.OBSERVED);

        assertThat(topology.read(Topic.STATE)).anyMatch(state -> state.getName().equals("hidden") && state.getFresh());
        assertThat(lastPulse().getExceptNamespaces()).isEmpty();
    }

    @Test
    void commandsAndPulsesGoToTheClustersOwnTopicAndRequestsForIngestDoNot() throws Exception {
        var own = new Topic<>("rollout-commands-c", CommandMessage.class, Map.of());
        topology.clustersCommands = own;
        create(GAME, 10);
        topology.snapshotOfNothing(RolloutKey.fleet("c", "default", "unsynced"), ROLLOUT);

        topology.pass(7, Topic.OBSERVED);

        assertThat(topology.read(own))
                .anyMatch(message -> message.getPulse() != null)
                .anyMatch(message -> message.getCommand() != null);
        assertThat(topology.read(Topic.COMMANDS))
                .extracting(message -> message.getCommand().getAction().getChore())
                .containsOnly(Chore.RESEND_SNAPSHOTS);
    }

    private Pulse lastPulse() throws UnreadableRecordException {
        return topology.read(Topic.COMMANDS).stream()
                .map(CommandMessage::getPulse)
                .filter(Objects::nonNull)
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    @Test
    void garbageBecomesDeadLettersAndStopsNoRollout() throws Exception {
        var heartbeat = new Observation(Instant.EPOCH, POD, null, null, true, List.of(), false);
        topology.send(Topic.SERVER_EVENTS, GAME.toString(), new byte[] {1, 2, 3});
        topology.send(Topic.RESULTS, GAME.toString(), null);
        topology.send(Topic.POD_EVENTS, null, topology.format(Topic.POD_EVENTS).write(heartbeat));
        topology.send(
                Topic.SET_EVENTS,
                GAME.toString(),
                topology.format(Topic.SET_EVENTS).write(heartbeat));
        topology.change(GAME, POD, "uid", rollout(1));
        topology.change(new RolloutKey("c", "Unheard", "default", "x"), ROLLOUT, "uid", rollout(1));

        create(GAME, 10);
        topology.pass(1, Topic.OBSERVED);

        assertThat(topology.read(Topic.DEAD_LETTERS))
                .hasSize(6)
                .allMatch(letter -> !letter.getCause().isBlank());
        assertThat(topology.meters
                        .get("rollstream.dead.letters")
                        .tag("topic", "p-pod-events")
                        .counter()
                        .count())
                .isEqualTo(2);
        assertThat(topology.commands()).anyMatch(command -> command.getAction().getOpenSet() != null);
    }

    @Test
    void aDeletedRolloutGetsATombstoneAndIsLaterDroppedFromTheStores() throws Exception {
        create(GAME, 10);
        topology.pass(1, Topic.OBSERVED);

        topology.change(GAME, ROLLOUT, "uid", null);
        topology.pass(1, Topic.OBSERVED);
        assertThat(topology.read(Topic.STATE)).hasSize(2).last().isNull();
        topology.pass(601, List.of());

        for (String store : List.of(RolloutTopology.ROLLOUTS, RolloutTopology.OBJECTS)) {
            try (var all = topology.store(store).all()) {
                assertThat(all.hasNext()).as(store).isFalse();
            }
        }
    }

    @Test
    void aStoredSummaryDoesNotGrowWithItsFleet() {
        create(GAME, 10);
        addReadyServers(0, 100);
        int small = topology.store(RolloutTopology.ROLLOUTS).get(GAME.toString()).length;

        addReadyServers(100, 1_000);

        assertThat(topology.store(RolloutTopology.ROLLOUTS).get(GAME.toString()))
                .hasSizeLessThan(small + 100);
    }

    private void addReadyServers(int from, int to) {
        for (int number = from; number < to; number++) {
            ObjectState state = new ObjectState();
            state.setServer(new ServerState(
                    "r1", ServerPhase.READY, "set", false, false, false, true, Map.of(), false, null, 0L));
            topology.change(GAME, SERVER, "server-" + number, state);
            topology.pass(number < 100 || number % 10 == 0 ? 1 : 0, List.of());
        }
    }

    private void create(RolloutKey key, int replicas) {
        topology.snapshotOfNothing(key, ROLLOUT, SET, SERVER, POD);
        topology.change(key, ROLLOUT, "uid", rollout(replicas));
    }

    static ObjectState rollout(int replicas) {
        var quarter = new CountOrPercent(25, true);
        ObjectState state = new ObjectState();
        state.setFleetRollout(new FleetRolloutState(
                1L,
                "r1",
                List.of("game:1"),
                replicas,
                null,
                false,
                quarter,
                quarter,
                0,
                ReleaseRules.newBuilder()
                        .setPaused(false)
                        .setSteps(List.of())
                        .setBakeSeconds(0)
                        .setProgressDeadlineSeconds(600)
                        .setMaxFailures(new CountOrPercent(25, true))
                        .setAnalysis(List.of())
                        .setOrders(List.of())
                        .setAfter(List.of())
                        .build(),
                10,
                "s",
                false,
                true,
                false,
                null,
                null,
                null,
                Map.of(),
                null));
        return state;
    }
}
