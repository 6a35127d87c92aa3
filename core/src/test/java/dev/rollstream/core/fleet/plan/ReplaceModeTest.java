package dev.rollstream.core.fleet.plan;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** 20 servers are spare, the floor is 15, and the ceiling leaves room for 25 idle ones. */
class ReplaceModeTest {
    private final ExampleFleet fleet = new ExampleFleet();

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            #                                             | new Ready | booting | taken | crashed | old Ready | mode     | oldIdle | newIdle | must leave
            the trial is Ready, so 10 old servers can go  |         5 |       0 |     0 |       0 |        20 | REPLACE  |      10 |       5 |         15
            they are gone, so 10 more start               |         5 |       0 |     0 |       0 |        10 | REPLACE  |      10 |      15 |         15
            booting servers cover nothing                 |         5 |      10 |     0 |       0 |        10 | REPLACE  |      10 |      15 |         15
            unless they replace ones that players took    |         5 |      10 |     3 |       0 |        10 | REPLACE  |       7 |      15 |         12
            the target holds the floor alone              |        15 |       0 |     0 |       0 |        10 | REPLACE  |       0 |      15 |         15
            and then fills the buffer                     |        15 |       0 |     0 |       0 |         0 | REPLACE  |       0 |      20 |         15
            a crash takes one more off what it covers     |        14 |       1 |     0 |       1 |        10 | REPLACE  |       2 |      15 |         15
            with no old server left, the stable set opens |        14 |       6 |     0 |       1 |         0 | BACKFILL |       2 |      20 |         15
            after many crashes it covers nothing          |        12 |       8 |     0 |       4 |         0 | BACKFILL |      15 |      20 |         15
            """)
    void oldRevisionsKeepWhatTheTargetDoesNotCover(
            String story,
            int newReady,
            int booting,
            int taken,
            int crashed,
            int oldReady,
            IdleGoal.Mode mode,
            int oldIdle,
            int newIdle,
            int mustLeave) {
        fleet.proven = true;
        fleet.newReady = newReady;
        fleet.newBooting = booting;
        fleet.takenFromNew = taken;
        fleet.newCrashed = crashed;
        fleet.oldReady = oldReady;

        assertThat(fleet.goal())
                .extracting(IdleGoal::mode, IdleGoal::oldIdle, IdleGoal::newIdle, IdleGoal::mustLeaveReady)
                .containsExactly(mode, oldIdle, newIdle, mustLeave);
    }

    @Test
    void oldServersThatPlayersWillSoonTakeAreLeftToThem() {
        fleet.proven = true;
        fleet.newReady = 5;
        fleet.oldReady = 20;
        fleet.takenFromOld = 4;

        var replaceIn = new FleetAction.ReplaceIn(new FleetAction.SetId("new", "new"), 5, 11, 35);
        assertThat(fleet.actions())
                .containsExactly(new FleetAction.Retire("old", FleetAction.Group.READY, 14, 15, 6, replaceIn));
    }

    @Test
    void noneIsLeftToPlayersOnceTheTargetHoldsTheFloor() {
        fleet.proven = true;
        fleet.newReady = 15;
        fleet.oldReady = 2;
        fleet.takenFromOld = 2;

        assertThat(fleet.goal().leftToPlayers()).isZero();
    }
}
