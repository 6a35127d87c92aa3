package dev.rollstream.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.DecisionRecord;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.KnownObject;
import dev.rollstream.schemas.avro.ObjectChange;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.ReplaceInSet;
import dev.rollstream.schemas.avro.RetireGroup;
import dev.rollstream.schemas.avro.RetireServers;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.ScaleSet;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SetState;
import dev.rollstream.schemas.avro.WaveStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AuditTest {
    private static final Instant START = Instant.parse("2025-03-01T12:00:00Z");

    private final List<AuditEvent> events = new ArrayList<>();
    private final Audit audit = new Audit(Window.ALWAYS, Audit.Depth.DIGEST, events::add);
    private Instant now = START;
    private long sequence;

    @BeforeEach
    void beginWithAFleetAtRest() {
        publish("v1", Phase.Complete);
        events.clear();
    }

    @Test
    void aRoutineStepThatFailsOrGetsNoAnswerIsNotFoldedAway() {
        for (Outcome outcome : Arrays.asList(Outcome.APPLIED, Outcome.REFUSED, Outcome.FAILED, null, Outcome.APPLIED)) {
            String id = scale(11);
            if (outcome != null) {
                answer(id, outcome);
            }
        }
        audit.finish();

        assertThat(events)
                .extracting(AuditEvent::text)
                .containsExactly(
                        "over 0ms, 2 routine steps (1 refused) kept set between 11 and 11 replicas, last 11",
                        "scale set to 11",
                        "scale set to 11",
                        "scale set to 11");
    }

    @Test
    void aFollowersWaitAndItsReleaseAreOneRow() {
        publish("v2", Phase.Paused, true);
        now = now.plusSeconds(600);
        publish("v2", Phase.Progressing, false);
        now = now.plusSeconds(60);
        publish("v3", Phase.Paused, true);
        now = now.plusSeconds(60);
        publish("v4", Phase.Paused, true);

        assertThat(audit.finish().releases())
                .map(release -> release.revision() + " at " + Wording.span(START, release.startedAt()))
                .containsExactly("v1 at 0ms", "v2 at 10m00s", "v3 at 11m00s", "v4 at 12m00s");
    }

    @Test
    void stepsOfARolloutAreNotRoutine() {
        publish("v2", Phase.Progressing);
        answer(scale(11), Outcome.APPLIED);
        answer(scale(12), Outcome.APPLIED);
        audit.finish();

        assertThat(events)
                .extracting(AuditEvent::type)
                .containsExactly(AuditEvent.Type.PHASE, AuditEvent.Type.COMMAND, AuditEvent.Type.COMMAND);
    }

    @Test
    void aLateAnswerAndASecondActuatorsSuccessGetLinesOfTheirOwn() {
        String id = scale(11);
        now = now.plus(ResultJoin.PATIENCE);
        answer(scale(12), Outcome.FAILED);
        answer(id, Outcome.EXPIRED);
        String repeated = scale(13);
        answer(repeated, Outcome.FAILED);
        answer(repeated, Outcome.REFUSED);
        answer(repeated, Outcome.APPLIED);
        audit.finish();

        assertThat(events)
                .filteredOn(event -> event.type() == AuditEvent.Type.RESULT)
                .extracting(AuditEvent::text)
                .containsExactly(
                        "a late answer to \"scale set to 11\", expired: detail",
                        "another answer to \"scale set to 13\", applied: detail");
    }

    @Test
    void aSetThatSomeoneElseDeletedIsShown() {
        add(entry -> entry.setChange(new ObjectChange("set", setOf(10), null, false)));

        assertThat(events).extracting(AuditEvent::text).containsExactly("set was deleted, which no command asked for");
    }

    @Test
    void aRetirementExplainsGrowthUpToItsLimitUntilTheSetShrinks() {
        var changes = new SetChanges();
        var retire = new RetireServers("v1", RetireGroup.READY, 0, 8, 0, 3, new ReplaceInSet("set", "uid", 10, 13, 20));
        CommandAction action =
                CommandAction.newBuilder().setRetireServers(retire).build();
        changes.note(new Command("id", now, now, "uid", 1L, 0L, "a test", action));

        assertThat(Wording.of(action)).endsWith(", and replace them in set");
        assertThat(List.of(scaled(10, 12), scaled(12, 14), scaled(14, 10), scaled(10, 12)))
                .extracting(change -> changes.tell(change).asked())
                .containsExactly(true, false, false, false);
    }

    @Test
    void aCrashLoopIsALineAMinuteThatCountsEveryFailure() {
        for (int second = 0; second < 600; second++) {
            move(ServerPhase.READY, ServerPhase.FAILED);
            now = now.plusSeconds(1);
        }
        audit.finish();

        assertThat(events).hasSize(10).allMatch(event -> event.type() == AuditEvent.Type.FAILURE);
        assertThat(events.stream()
                        .mapToInt(event -> ((ServerChanges) event.detail())
                                .revisions()
                                .get("v1")
                                .get(ServerMove.FAILED_READY))
                        .sum())
                .isEqualTo(600);
    }

    @Test
    void aCommandWithNoAnswerHoldsBackOnlySoManyLinesEvenIfTimeStandsStill() {
        scale(11);
        for (int i = 0; i < 30_000; i++) {
            move(ServerPhase.BOOTING, ServerPhase.READY);
        }

        assertThat(events).extracting(AuditEvent::text).containsExactly("scale set to 11");
    }

    @Test
    void onlyTheLatestReleasesAreKeptAndTheRestAreCounted() {
        for (int release = 2; release <= 1_500; release++) {
            now = now.plusSeconds(1);
            publish("v" + release, Phase.Progressing);
        }

        Audit.Ending ending = audit.finish();

        assertThat(ending.releases())
                .hasSize(1_000)
                .last()
                .extracting(AuditedRelease::revision)
                .isEqualTo("v1500");
        assertThat(ending.leftOut()).isEqualTo(500);
    }

    @Test
    void aRepairIsShownOnlyIfItFoundSomething() {
        for (Outcome outcome : List.of(Outcome.UNCHANGED, Outcome.APPLIED)) {
            answer(
                    issue(CommandAction.newBuilder()
                            .setChore(Chore.REPAIR_FINALIZERS)
                            .build()),
                    outcome);
        }

        assertThat(events)
                .extracting(
                        event -> ((AuditEvent.Order) event.detail()).result().getOutcome())
                .containsExactly(Outcome.APPLIED);
    }

    @Test
    void aGapIsShown() {
        sequence += 5;
        add(entry -> entry.setFresh(false));

        assertThat(events).first().extracting(AuditEvent::text).isEqualTo("a gap: entry 6 follows entry 0");
    }

    private void publish(String target, Phase phase) {
        publish(target, phase, false);
    }

    private void publish(String target, Phase phase, boolean awaitsLeaders) {
        var fleet = new FleetStatus();
        if (awaitsLeaders) {
            var release = new ReleaseStatus();
            release.setSkippedSteps(List.of());
            release.setSteps(List.of());
            release.setAnalysis(List.of());
            release.setKept(List.of());
            release.setWave(new WaveStatus(true, List.of(), List.of()));
            fleet.setRelease(release);
        }
        fleet.setTargetRevision(target);
        fleet.setServingSet("set");
        fleet.setStartedAt(now);
        fleet.setRevisions(List.of());
        var state = new RolloutState();
        state.setUpdatedAt(now);
        state.setPhase(phase);
        state.setFleet(fleet);
        add(entry -> entry.setDecision(new DecisionRecord(List.of(), state, false, now)));
    }

    private String scale(int replicas) {
        return issue(CommandAction.newBuilder()
                .setScaleSet(new ScaleSet("set", "uid", 1L, replicas, null, 0, 0))
                .build());
    }

    private String issue(CommandAction action) {
        var command = new Command("id" + sequence, now, now.plusSeconds(30), "uid", 0L, 0L, "reason", action);
        add(entry -> entry.setDecision(new DecisionRecord(List.of(command), null, false, now)));
        return command.getId();
    }

    private void answer(String id, Outcome outcome) {
        add(entry -> entry.setResult(new CommandResult(id, now, outcome, "detail")));
    }

    private void move(ServerPhase from, ServerPhase to) {
        add(entry -> entry.setChange(new ObjectChange("server", server(from), server(to), false)));
    }

    private static KnownObject server(ServerPhase phase) {
        return new KnownObject(
                "",
                "",
                ObjectState.newBuilder()
                        .setServer(new ServerState(
                                "v1", phase, null, false, false, false, true, Map.of(), false, null, 0L))
                        .build(),
                0L,
                false);
    }

    private static ObjectChange scaled(int from, int to) {
        return new ObjectChange("set", setOf(from), setOf(to), false);
    }

    private static KnownObject setOf(int replicas) {
        var set = new SetState(1L, "v1", replicas, "", false, false, Map.of(), null);
        return new KnownObject(
                "uid", "set", ObjectState.newBuilder().setSet(set).build(), 0L, false);
    }

    private void add(Consumer<JournalEntry> variant) {
        var entry = new JournalEntry();
        entry.setSequence(sequence++);
        entry.setAt(now);
        variant.accept(entry);
        audit.accept(entry);
    }
}
