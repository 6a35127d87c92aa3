package dev.rollstream.core.fleet.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.core.autoscale.Slots;
import dev.rollstream.core.rollout.Fact;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

    @ParameterizedTest
    @CsvSource({
        "FAILED, 139, Error, 0, EXIT_CODE",
        "FAILED, 137, Error, 0, EXIT_CODE",
        "FAILED, 137, Error, 30000, FAILED_HEALTH_CHECK",
        "FAILED, 137, OOMKilled, 30000, OUT_OF_MEMORY",
        "FAILED, 137, Evicted, 0, EVICTED",
        "DISRUPTED, , TerminationByKubelet, 0, LOST_NODE",
        "DISRUPTED, , PreemptionByScheduler, 0, REMOVED",
        ", 137, OOMKilled, 0, OUT_OF_MEMORY",
        ", , , 0, FAILED_HEALTH_CHECK"
    })
    void aDeathHasTheCauseThatItsPodGives(
            PodEnd.Cause end, Integer exitCode, String reason, long laterMillis, Death.Cause cause) {
        serverGoes(ServerStage.ALLOCATED, ServerStage.FAILED);
        now += laterMillis;
        change(RUNNING, new Pod("r", true, false, end == null, null, false, end, exitCode, reason));

        assertThat(view.deaths().causes())
                .extracting(group -> group.death().cause())
                .containsExactly(cause);
    }

    @Test
    void aClosedServerIsJoinedWhenItIsAllocatedAgainAndNotWhenATallyRises() {
        change(null, closed(1, 500));
        change(closed(1, 500), closed(2, 500));
        assertThat(view.closedJoins()).isNull();

        change(closed(2, 500), closed(2, 900));

        assertThat(view.closedJoins()).isEqualTo(new ClosedJoins(1, "a", now));
    }

    private static Server closed(int count, long lastAllocatedAt) {
        return new Server(
                "r",
                ServerStage.ALLOCATED,
                "set",
                false,
                false,
                false,
                false,
                null,
                Map.of("counter/goals", Slots.ofOneServer(count, 10)),
                false,
                false,
                1,
                lastAllocatedAt);
    }
}
