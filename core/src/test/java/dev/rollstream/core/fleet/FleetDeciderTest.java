package dev.rollstream.core.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.core.fleet.plan.FleetAction;
import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.ReleaseSpecBuilder;
import dev.rollstream.core.fleet.view.Server;
import dev.rollstream.core.fleet.view.ServerSet;
import dev.rollstream.core.fleet.view.ServerStage;
import dev.rollstream.core.fleet.view.Sizing;
import dev.rollstream.core.fleet.view.Strategy;
import dev.rollstream.core.rollout.Action;
import dev.rollstream.core.rollout.Amount;
import dev.rollstream.core.rollout.Fact;
import dev.rollstream.core.rollout.FactKind;
import dev.rollstream.core.rollout.Input;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FleetDeciderTest {
    private static final long NOW = 1_000_000;

    private FleetRolloutSummary summary = FleetRolloutSummary.EMPTY;

    @Test
    void aFullQuotaIsALackOfRoomAndTheMessageSaysWhatToCheck() {
        servingEightOfOld();
        Server starting = new Server("new", ServerStage.STARTING, "new-set", false, false, false, true, NOW);
        change(null, starting);
        assertThat(shrinks()).isEmpty();

        change(starting, new Server("new", ServerStage.FAILED, "new-set", false, false, true, true, NOW));

        assertThat(shrinks()).extracting(FleetAction.Shrink::replicas).containsExactly(6);
        assertThat(summary.decide("", NOW, NOW)
                        .next()
                        .common()
                        .status()
                        .explanation()
                        .message())
                .contains("quotas");
    }

    @Test
    void aServerThatFailsOnItsNodeCostsTheOldVersionNothing() {
        servingEightOfOld();
        Server booting = new Server("new", ServerStage.BOOTING, "new-set", false, false, false, true, NOW);
        change(null, booting);

        change(booting, new Server("new", ServerStage.FAILED, "new-set", false, false, false, true, NOW));

        assertThat(shrinks()).isEmpty();
    }

    @Test
    void aRolloutThatIsGoneAsksWhetherItsServersAreToo() {
        servingEightOfOld();

        change(summary.observed().view().spec(), null);

        assertThat(actions()).contains(Action.Task.RESEND_SNAPSHOTS);
    }

    @Test
    void aCrashingStableSetWhoseSurplusKeepsTheTargetFromStartingIsClosed() {
        servingEightOfOld();
        change(
                summary.observed().view().sets().get(0),
                new ServerSet("new-set", "new-set", 2, "new", 0, "", false, false, Map.of(), null));
        ServerSet old = summary.observed().view().sets().get(1);
        change(old, new ServerSet(old.uid(), old.name(), 2, "old", 11, "", false, false, Map.of(), null));
        for (int server = 0; server < 4; server++) {
            change(null, new Server("old", ServerStage.BOOTING, "old-set", false, false, false, true, NOW));
        }
        assertThat(actions()).noneMatch(FleetAction.Close.class::isInstance);

        change(
                new Server("old", ServerStage.READY, "old-set", false, false, false, true, 1),
                new Server("old", ServerStage.FAILED, "old-set", false, false, false, true, 1));

        assertThat(actions()).contains(new FleetAction.Close(new FleetAction.SetId("old-set", "old-set")));
    }

    @Test
    void theStableRevisionGivesUpNoServerForThoseOfAnOvertakenSetThatIsStillOpen() {
        servingEightOfOld();
        change(null, new ServerSet("mid-set", "mid-set", 1, "mid", 2, "", false, false, Map.of(), null));
        for (int server = 0; server < 2; server++) {
            change(null, new Server("mid", ServerStage.READY, "mid-set", false, false, false, true, 1));
        }

        assertThat(actions())
                .contains(new FleetAction.Close(new FleetAction.SetId("mid-set", "mid-set")))
                .noneMatch(action -> action instanceof FleetAction.Shrink || action instanceof FleetAction.Retire);
    }

    private List<Action> actions() {
        return summary.decide("", NOW, NOW).commands().stream()
                .map(issued -> issued.planned().action())
                .toList();
    }

    private void servingEightOfOld() {
        FactKind.ESSENTIAL.forEach(kind -> summary = summary.fold(new Input.Synced(NOW, kind, true)));
        summary = summary.fold(new Input.Freshness(NOW, true));
        var quarters = new Strategy.RollingUpdate(Amount.percent(25), Amount.percent(25));
        change(
                null,
                new FleetSpec(
                        "uid",
                        2,
                        "new",
                        List.of(),
                        new Sizing.Fixed(8),
                        quarters,
                        0,
                        ReleaseSpecBuilder.builder()
                                .steps(List.of())
                                .progressDeadlineSeconds(600)
                                .maxFailures(Amount.percent(25))
                                .checks(List.of())
                                .orders(List.of())
                                .after(List.of())
                                .probationSeconds(3600)
                                .nodeWaitSeconds(300)
                                .build(),
                        10,
                        "",
                        false,
                        true,
                        false,
                        null,
                        null,
                        null,
                        Map.of(),
                        null));
        change(null, new ServerSet("old-set", "old-set", 1, "old", 8, "", false, false, Map.of(), null));
        change(null, new ServerSet("new-set", "new-set", 1, "new", 2, "", false, false, Map.of(), null));
        for (int server = 0; server < 8; server++) {
            change(null, new Server("old", ServerStage.READY, "old-set", false, false, false, true, 1));
        }
    }

    private void change(Fact before, Fact after) {
        summary = summary.fold(new Input.Changed(NOW, "object", before, after));
    }

    private List<FleetAction.Shrink> shrinks() {
        return actions().stream()
                .filter(FleetAction.Shrink.class::isInstance)
                .map(FleetAction.Shrink.class::cast)
                .toList();
    }
}
