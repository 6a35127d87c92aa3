package dev.rollstream.core.fleet.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.core.rollout.Fact;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Orders of events that a real kubelet gives, and the simulated one does not. */
class EndCounterTest {
    private static final Pod RUNNING = pod(null);

    private FleetView view = FleetView.EMPTY;
    private long now = 1_000;

    private static Pod pod(PodEnd.Cause end) {
        return new Pod("r", true, false, false, null, false, end, null, null);
    }

    private void change(Fact before, Fact after) {
        now += 100;
        view = new EndCounter("a", now, true, null)
                .noting(view.replacing(before, after, new ServerHistory.Moment(now, false)), before, after);
    }

    private void serverGoes(ServerStage from, ServerStage to) {
        var before = new Server("r", from, "set", false, false, false, true, now);
        change(null, new ServerSet("set", "set", 1, "r", 1, "", false, false, Map.of(), null));
        change(null, before);
        change(before, new Server("r", to, "set", false, false, false, true, now).following(before));
    }

    private Ends ends() {
        return view.revision("r").outcomes().ends();
    }

    @Test
    void aGameThatShutsDownBecauseItsNodeDoesIsLost() {
        serverGoes(ServerStage.READY, ServerStage.SHUTDOWN);
        change(RUNNING, pod(PodEnd.Cause.DISRUPTED));

        assertThat(ends()).isEqualTo(new Ends(0, 0, 0, 1));
    }

    @Test
    void aServerThatIsFirstSeenToBeOnADrainingNodeAsItIsRetiredHasNotQuit() {
        var ready = new Server("r", ServerStage.READY, "set", false, false, false, true, now);
        change(null, new ServerSet("set", "set", 1, "r", 1, "", false, false, Map.of(), null));
        change(null, ready);
        change(ready, new Server("r", ServerStage.SHUTDOWN, "set", false, true, false, true, now));
        change(RUNNING, new Pod("r", true, false, true, null, false, null, null, null));

        assertThat(ends()).isEqualTo(Ends.NONE);
    }

    @Test
    void anExitCodeThatComesBeforeItsReasonIsNoCrash() {
        change(RUNNING, pod(PodEnd.Cause.FAILED));
        change(pod(PodEnd.Cause.FAILED), pod(PodEnd.Cause.DISRUPTED));
        serverGoes(ServerStage.ALLOCATED, ServerStage.FAILED);

        assertThat(ends()).isEqualTo(new Ends(0, 0, 0, 1));
    }

    @Test
    void aRestartAtBootIsNotHeldAgainstALaterMatch() {
        change(RUNNING, pod(PodEnd.Cause.FAILED));
        change(pod(PodEnd.Cause.FAILED), RUNNING);
        serverGoes(ServerStage.ALLOCATED, ServerStage.SHUTDOWN);

        assertThat(ends()).isEqualTo(new Ends(1, 0, 0, 0));
    }
}
