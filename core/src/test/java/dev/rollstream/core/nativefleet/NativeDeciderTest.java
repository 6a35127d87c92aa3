package dev.rollstream.core.nativefleet;

import static dev.rollstream.core.fleet.view.ServerStage.ALLOCATED;
import static dev.rollstream.core.fleet.view.ServerStage.BOOTING;
import static dev.rollstream.core.fleet.view.ServerStage.DELETING;
import static dev.rollstream.core.fleet.view.ServerStage.READY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.core.fleet.status.FleetFigures;
import dev.rollstream.core.fleet.view.Pod;
import dev.rollstream.core.rollout.Action;
import dev.rollstream.core.rollout.Publication;
import dev.rollstream.core.rollout.RolloutPhase;
import dev.rollstream.core.rollout.RolloutStatus;
import dev.rollstream.core.rollout.Times;
import org.junit.jupiter.api.Test;

class NativeDeciderTest {
    private final ScriptedFleet fleet = new ScriptedFleet(8);

    @Test
    void aFleetAtRestAsksForNothingNotEvenToBeWoken() {
        RolloutStatus<FleetFigures> status = fleet.after(3600);

        assertThat(status.explanation().phase()).isEqualTo(RolloutPhase.COMPLETE);
        assertThat(status.explanation().message()).isEqualTo("all servers are on v1 in a");
        assertThat(fleet.actions).isEmpty();
        assertThat(fleet.last.wakeAt()).isEqualTo(Times.NEVER);
    }

    @Test
    void eachRolloutHasItsOwnLowestReadyCountWhichLaterPlayersDoNotLower() {
        assertThat(roll("a", "v1", "b", "v2", 3).explanation().message()).endsWith("lowest Ready count 5, from 8");

        RolloutStatus<FleetFigures> busy = fleet.move(7, "b", READY, ALLOCATED).after(2);
        assertThat(busy.figures().lowestReady()).isEqualTo(5);

        fleet.move(7, "b", ALLOCATED, READY).after(2);
        RolloutStatus<FleetFigures> next = roll("b", "v2", "c", "v3", 1);
        assertThat(next.explanation().phase()).isEqualTo(RolloutPhase.COMPLETE);
        assertThat(next.figures().lowestReady()).isEqualTo(7);
        assertThat(fleet.actions).isEmpty();
    }

    @Test
    void serversThatGoInTheSameBurstAsTheEditCountAgainstItsRollout() {
        RolloutStatus<FleetFigures> status =
                fleet.edit("v2", 8).move(2, "a", READY, null).add(1, "a", READY).after(2);

        assertThat(status.figures().start().ready()).isEqualTo(8);
        assertThat(status.figures().lowestReady()).isEqualTo(6);
    }

    @Test
    void matchesInAnOldSetMakeItDraining() {
        fleet.move(2, "a", READY, ALLOCATED).after(2);
        fleet.edit("v2", 8).scale("b", "v2", 6).add(6, "b", READY).after(2);
        RolloutStatus<FleetFigures> status =
                fleet.scale("a", "v1", 0).move(6, "a", READY, null).after(3600);

        assertThat(status.explanation().phase()).isEqualTo(RolloutPhase.DRAINING);
        assertThat(status.explanation().message()).contains("waiting for 2 matches in older sets");
    }

    @Test
    void aServerThatKeepsItsFinalizerWithNoPodIsStrandedAndIsLeftAlone() {
        fleet.add(1, "a", DELETING);
        assertThat(fleet.after(15).explanation().phase()).isEqualTo(RolloutPhase.COMPLETE);

        RolloutStatus<FleetFigures> status = fleet.after(10);
        assertThat(status.explanation().phase()).isEqualTo(RolloutPhase.STALLED);
        assertThat(status.explanation().message())
                .contains("1 stranded server in a", "rollstream.dev/repair-finalizers=true");
        fleet.after(3600);
        assertThat(fleet.actions).isEmpty();

        assertThat(fleet.move(1, "a", DELETING, null).after(2).explanation().phase())
                .isEqualTo(RolloutPhase.COMPLETE);
    }

    @Test
    void aFleetThatAsksForRepairsGetsThemAndNothingElse() {
        fleet.askForRepairs("v1", 8).add(1, "a", DELETING).after(60);

        assertThat(fleet.actions).containsOnly(Action.Task.REPAIR_FINALIZERS);
    }

    @Test
    void aServerWhosePodIsSlowToStopIsNotStranded() {
        fleet.add(1, "a", DELETING).put("pod", new Pod("a", true, false, true, null, false, null, null, null));

        assertThat(fleet.after(600).explanation().phase()).isEqualTo(RolloutPhase.COMPLETE);
    }

    @Test
    void aBacklogThatAgonesIsClearingIsNotStranded() {
        fleet.add(12, "a", DELETING);
        for (int i = 0; i < 12; i++) {
            assertThat(fleet.after(5).explanation().phase()).isEqualTo(RolloutPhase.COMPLETE);
            fleet.move(1, "a", DELETING, null);
        }
    }

    @Test
    void anOldSetThatKeepsAReadyServerIsNamedUntilThatServerGoes() {
        fleet.move(2, "a", READY, ALLOCATED).after(2);
        fleet.edit("v2", 8)
                .scale("b", "v2", 5)
                .add(5, "b", READY)
                .scale("a", "v1", 3)
                .move(5, "a", READY, null);
        assertThat(fleet.after(25).explanation().phase()).isEqualTo(RolloutPhase.PROGRESSING);

        RolloutStatus<FleetFigures> status = fleet.after(10);
        assertThat(status.explanation().phase()).isEqualTo(RolloutPhase.STALLED);
        assertThat(status.explanation().message())
                .contains("an old set keeps Ready servers", "a has 1 Ready, 2 matches and 3 replicas");

        fleet.scale("a", "v1", 0).move(1, "a", READY, null);
        assertThat(fleet.after(2).explanation().phase()).isEqualTo(RolloutPhase.DRAINING);
    }

    @Test
    void anOldSetIsNotBlamedWhileNewServersBoot() {
        fleet.edit("v2", 8).scale("b", "v2", 2).add(2, "b", BOOTING);
        assertThat(fleet.after(300).explanation().phase()).isEqualTo(RolloutPhase.PROGRESSING);

        RolloutStatus<FleetFigures> status = fleet.put(
                        "pod", new Pod("b", true, false, false, "ImagePullBackOff", false, null, null, null))
                .after(2);
        assertThat(status.explanation().phase()).isEqualTo(RolloutPhase.STALLED);
        assertThat(status.explanation().message()).startsWith("servers of v2 in b do not get Ready (ImagePullBackOff)");
    }

    @Test
    void aRolloutThatTakesTheWholeBufferOfABusyFleetIsTold() {
        fleet.edit("v1", 100).scale("a", "v1", 100).add(92, "a", ALLOCATED).after(2);
        fleet.edit("v2", 100)
                .scale("b", "v2", 8)
                .add(8, "b", BOOTING)
                .scale("a", "v1", 75)
                .move(8, "a", READY, null);

        RolloutStatus<FleetFigures> empty = fleet.after(4);
        assertThat(empty.explanation().phase()).isEqualTo(RolloutPhase.STALLED);
        assertThat(empty.explanation().message())
                .startsWith("the buffer is emptying: 0 Ready")
                .contains("would leave 6");

        RolloutStatus<FleetFigures> refilled =
                fleet.scale("a", "v1", 0).move(8, "b", BOOTING, READY).after(2);
        assertThat(refilled.explanation().phase()).isEqualTo(RolloutPhase.DRAINING);
        assertThat(refilled.explanation().message()).endsWith("lowest Ready count 0, from 8");
    }

    @Test
    void aScaleDownInMidRolloutIsNoEmptyingBuffer() {
        fleet.edit("v2", 8).scale("b", "v2", 0).after(2);
        fleet.edit("v2", 0).scale("a", "v1", 0).move(8, "a", READY, null);

        assertThat(fleet.after(10).explanation().phase()).isEqualTo(RolloutPhase.COMPLETE);
    }

    @Test
    void nothingIsDiagnosedOrRepairedOnAStaleView() {
        RolloutStatus<FleetFigures> status =
                fleet.askForRepairs("v1", 8).add(1, "a", DELETING).fresh(false).after(3600);

        assertThat(status.fresh()).isFalse();
        assertThat(status.explanation().phase()).isEqualTo(RolloutPhase.COMPLETE);
        assertThat(fleet.actions).isEmpty();
    }

    @Test
    void aFleetThatIsGoneHasNoStatus() {
        assertThat(fleet.put("fleet", null).after(0)).isNull();
        assertThat(fleet.last.publication()).isEqualTo(Publication.TOMBSTONE);
    }

    /** Replaces all eight servers, with a dip of so many. */
    private RolloutStatus<FleetFigures> roll(String oldSet, String oldRevision, String set, String revision, int dip) {
        fleet.edit(revision, 8).scale(set, revision, 8).add(8, set, BOOTING).after(2);
        RolloutStatus<FleetFigures> midway = fleet.scale(oldSet, oldRevision, 8 - dip)
                .move(dip, oldSet, READY, null)
                .after(2);
        assertThat(midway.explanation().phase()).isEqualTo(RolloutPhase.PROGRESSING);
        fleet.move(8, set, BOOTING, READY).scale(oldSet, oldRevision, 0).move(8 - dip, oldSet, READY, null);
        return fleet.after(2);
    }
}
