package dev.rollstream.core.fleet.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.core.rollout.PendingCommands;
import dev.rollstream.core.rollout.PlannedAction;
import java.util.List;
import org.junit.jupiter.api.Test;

class DrainCommandsTest {
    @Test
    void aDrainOfOneRevisionDoesNotOvertakeThatOfAnother() {
        PendingCommands.Dispatch first = PendingCommands.EMPTY.dispatch(drain("v0", 5), null, 15_000, 0);
        PendingCommands.Dispatch second = first.next().dispatch(drain("v1", 1), null, 15_000, 1);

        assertThat(first.commands()).hasSize(1);
        assertThat(second.commands()).isEmpty();
    }

    private static List<PlannedAction> drain(String revision, int keep) {
        return List.of(new PlannedAction(
                new FleetAction.Retire(revision, FleetAction.Group.DISPLACED_READY, keep, 10, 1), "a drain"));
    }
}
