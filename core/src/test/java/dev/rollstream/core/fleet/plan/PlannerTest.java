package dev.rollstream.core.fleet.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.core.rollout.ClosingNotice;
import org.junit.jupiter.api.Test;

/** One release from start to end, with 30 desired, 10 held and budgets of 25%. */
class PlannerTest {
    private static final FleetAction.SetId OLD_SET = new FleetAction.SetId("old", "old");
    private static final FleetAction.SetId NEW_SET = new FleetAction.SetId("new", "new");

    private final ExampleFleet fleet = new ExampleFleet();

    @Test
    void aTrialGrowsTheNewSetAndTouchesNoOldServer() {
        fleet.stableOpen = true;
        fleet.oldReady = 20;

        assertThat(fleet.actions()).containsExactly(new FleetAction.Grow(NEW_SET, 1, 5, 35));
    }

    @Test
    void theOldSetIsClosedBeforeAnyOfItsServersIsRetired() {
        afterTheTrial(5, 20).stableOpen = true;

        assertThat(fleet.actions()).containsExactly(new FleetAction.Close(OLD_SET));
    }

    @Test
    void looseOldServersAreRetiredDownToTheFloorAndReplacedAtOnce() {
        assertThat(afterTheTrial(5, 20).actions())
                .containsExactly(new FleetAction.Retire(
                        "old", FleetAction.Group.READY, 10, 15, 10, new FleetAction.ReplaceIn(NEW_SET, 5, 15, 35)));
    }

    @Test
    void theLastOldServersAreReplacedOnlyUpToTheSpare() {
        assertThat(afterTheTrial(15, 10).actions())
                .contains(new FleetAction.Retire(
                        "old", FleetAction.Group.READY, 0, 15, 10, new FleetAction.ReplaceIn(NEW_SET, 15, 20, 35)));
    }

    @Test
    void aFleetAboveItsCeilingReplacesNoServerThatItRetires() {
        assertThat(afterTheTrial(5, 21).actions())
                .containsExactly(new FleetAction.Retire("old", FleetAction.Group.READY, 10, 15, 11));
    }

    @Test
    void placesThatStayedEmptyGoToTheNewSet() {
        assertThat(afterTheTrial(5, 10).actions()).containsExactly(new FleetAction.Grow(NEW_SET, 1, 15, 35));
    }

    @Test
    void oldMatchesAreClosedToPlayersOnceTheTargetHoldsTheFloor() {
        assertThat(afterTheTrial(20, 0).actions())
                .containsExactly(
                        FleetAction.Admit.closing("old", 0, new ClosingNotice.Terms(ClosingNotice.Reason.RELEASE, 0)));
    }

    @Test
    void aSetShrinksOnlyAsFarAsLeavesTheBufferIfAgonesTakesReadyServers() {
        afterTheTrial(22, 0).newBooting = 6;

        assertThat(fleet.actions()).contains(new FleetAction.Shrink(NEW_SET, 1, 26, 20, 0));
    }

    private ExampleFleet afterTheTrial(int newReady, int oldReady) {
        fleet.proven = true;
        fleet.newReady = newReady;
        fleet.oldReady = oldReady;
        return fleet;
    }
}
