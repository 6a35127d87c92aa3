package dev.rollstream.core.fleet.plan;

import dev.rollstream.core.autoscale.Policy;
import dev.rollstream.core.fleet.census.Census;
import dev.rollstream.core.fleet.census.RevisionServers;
import dev.rollstream.core.fleet.census.TimeLimits;
import dev.rollstream.core.fleet.demand.Demand;
import dev.rollstream.core.fleet.view.Counts;
import dev.rollstream.core.fleet.view.CountsBuilder;
import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.FleetSpecBuilder;
import dev.rollstream.core.fleet.view.NoticeCounts;
import dev.rollstream.core.fleet.view.PodCounts;
import dev.rollstream.core.fleet.view.ReleaseSpecBuilder;
import dev.rollstream.core.fleet.view.ServerSet;
import dev.rollstream.core.fleet.view.Strategy;
import dev.rollstream.core.rollout.Action;
import dev.rollstream.core.rollout.Amount;
import dev.rollstream.core.rollout.PlannedAction;
import dev.rollstream.core.rollout.Times;
import java.util.List;
import java.util.Map;

/** A fleet on its way from "old" to "new". Unless told otherwise, 30 are desired, 10 are held, and the budgets are 25%. */
final class ExampleFleet {
    int desired = 30;
    int held = 10;
    Strategy strategy = rolling("25%", "25%");
    boolean proven;
    boolean hasStable = true;
    boolean stableOpen;
    int oldReady;
    int oldDisplaced;
    int newReady;
    int newBooting;
    int newUnschedulable;
    int newCrashed;
    int takenFromNew;
    int takenFromOld;
    Room room = Room.of(30, NodeWait.NONE);
    TargetShare share;

    static Strategy rolling(String maxSurge, String maxUnavailable) {
        return new Strategy.RollingUpdate(amount(maxSurge), amount(maxUnavailable));
    }

    /** Pods have waited for a node in vain, and the fleet has never had more than so many placed. */
    static Room fullAt(int pods) {
        return Room.of(pods, new NodeWait(1, true)).withCrowded(true);
    }

    Situation situation() {
        Counts old = CountsBuilder.builder()
                .ready(oldReady)
                .displacedReady(oldDisplaced)
                .allocated(held)
                .acceptingHeld(held)
                .build();
        Counts target = CountsBuilder.builder()
                .ready(newReady)
                .booting(newBooting + newUnschedulable)
                .build();
        var census = new Census(
                servers("new", true, target, newUnschedulable, takenFromNew, newCrashed),
                hasStable ? List.of(servers("old", stableOpen, old, 0, takenFromOld, 0)) : List.of(),
                List.of(),
                List.of(),
                List.of(),
                Times.NEVER);
        ReleaseProgress progress = ReleaseProgressBuilder.builder()
                .target("new")
                .stable(hasStable ? "old" : null)
                .start(new ReleaseProgress.Start(1, desired - held, desired))
                .room(room)
                .proven(proven)
                .build();
        FleetSpec spec = FleetSpecBuilder.builder()
                .revision("new")
                .strategy(strategy)
                .settings("")
                .rules(ReleaseSpecBuilder.builder().build())
                .build();
        return Situation.of(
                        spec,
                        census,
                        progress,
                        new Demand(desired, true, null, null, null, Times.NEVER, Policy.MOST_REPLICAS, 0))
                .within(share);
    }

    IdleGoal goal() {
        return IdleGoal.of(situation());
    }

    List<Action> actions() {
        return Planner.plan(situation(), goal()).actions().stream()
                .map(PlannedAction::action)
                .toList();
    }

    private static RevisionServers servers(
            String revision, boolean open, Counts all, int unschedulable, int taken, int crashed) {
        return new RevisionServers(
                revision,
                open
                        ? new ServerSet(revision, revision, 1, revision, all.live(), "", false, false, Map.of(), null)
                        : null,
                open ? all : Counts.NONE,
                open ? Counts.NONE : all,
                0,
                0,
                false,
                new PodCounts(all.live() - unschedulable, unschedulable, 0, Map.of()),
                NoticeCounts.NONE,
                new RevisionServers.Health(
                        0,
                        0,
                        0,
                        taken,
                        crashed,
                        false,
                        crashed > 0,
                        true,
                        false,
                        1,
                        0,
                        false,
                        new TimeLimits(10_000, 0, 600_000)));
    }

    private static Amount amount(String text) {
        return new Amount(Integer.parseInt(text.replace("%", "")), text.endsWith("%"));
    }
}
