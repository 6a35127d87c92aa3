package dev.rollstream.orchestrator.stream;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PulsePartitionsTest {
    private final PulsePartitions third = new PulsePartitions(3, 0);
    private final PulsePartitions seventh = new PulsePartitions(7, 0);

    @Test
    void quietTasksShareThePartitionOfWhicheverPulsesFirst() {
        assertThat(third.next("eu", 100_000)).isEqualTo(3);
        assertThat(seventh.next("eu", 100_001)).isEqualTo(3);

        assertThat(seventh.next("eu", 102_000)).isEqualTo(7);
    }

    @Test
    void aPulseStaysBehindItsClustersRecentCommands() {
        seventh.commandSent("eu", 150_000);

        assertThat(third.next("eu", 200_000)).isEqualTo(3);
        assertThat(seventh.next("eu", 200_000)).isEqualTo(7);
        assertThat(seventh.next("us", 200_000)).isEqualTo(3);
    }

    @Test
    void aNewTaskCountsOnCommandsFromItsLastOwner() {
        assertThat(third.next("eu", 300_000)).isEqualTo(3);

        assertThat(new PulsePartitions(7, 290_000).next("eu", 300_000)).isEqualTo(7);
    }
}
