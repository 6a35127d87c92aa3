package dev.rollstream.core.fleet.plan;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** 10 servers are held and 20 are spare, with a surge of 5 and 5 unavailable. */
class FloorsTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            #                                    | places | ofTrial | ofRelease | ofDrain
            the cluster has room                 |        |      20 |        15 |      15
            it is full, and the fleet has its 20 |     30 |      15 |        15 |      15
            it is full, and has had room for 12  |     22 |       7 |         7 |      15
            """)
    void aReleasesFloorIsTakenFromWhatFits(String story, Integer places, int ofTrial, int ofRelease, int ofDrain) {
        var fleet = new ExampleFleet();
        if (places != null) {
            fleet.room = ExampleFleet.fullAt(places);
            fleet.newUnschedulable = 5;
        }

        assertThat(fleet.situation().floors())
                .extracting(Floors::ofTrial, Floors::ofRelease, Floors::ofDrain)
                .containsExactly(ofTrial, ofRelease, ofDrain);
    }

    @Test
    void noServerOnADrainingNodeIsGivenUpToMakeRoom() {
        var fleet = new ExampleFleet();
        fleet.room = ExampleFleet.fullAt(22);
        fleet.newUnschedulable = 5;
        fleet.oldReady = 12;
        fleet.oldDisplaced = 12;

        assertThat(fleet.situation().floors().ofRelease()).isEqualTo(12);
    }

    @ParameterizedTest
    @CsvSource({"15, 0, 15", "15, 4, 11", "15, 40, 1", "0, 0, 0"})
    void replacementsStandInForAllButTheLastReadyServer(int floor, int replacements, int ready) {
        assertThat(Floors.readyToLeave(floor, replacements)).isEqualTo(ready);
    }
}
