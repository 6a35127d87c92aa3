package dev.rollstream.core.fleet.plan;

import dev.rollstream.core.fleet.census.Census;
import dev.rollstream.core.fleet.census.RevisionServers;
import dev.rollstream.core.fleet.view.Counts;
import dev.rollstream.core.fleet.view.ServerSet;
import dev.rollstream.core.rollout.Action;
import dev.rollstream.core.rollout.ClosingNotice;
import dev.rollstream.core.rollout.PlannedAction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects a plan's actions, and counts the Ready servers that will be left, so that no two actions spend the same one. */
final class PlannedActions {
    private final List<PlannedAction> actions = new ArrayList<>();
    private int readyLeft;
    private int retiredReady;
    private boolean spendsReady;
    private boolean retiresPlaced;

    PlannedActions(Census census) {
        readyLeft = census.sum(RevisionServers::safeReady);
        census.duplicateSets()
                .forEach(duplicate -> close(duplicate, "another set already serves " + duplicate.revision()));
        census.orphaned().forEach(set -> close(set, "the garbage collector is done with it"));
        for (RevisionServers servers : census.revisions()) {
            if (servers.loose().failed() > 0) {
                add(
                        new FleetAction.Retire(servers.revision(), FleetAction.Group.FAILED, 0),
                        "no set clears away these " + servers.loose().failed() + " failed servers");
            }
        }
    }

    int readyLeft() {
        return readyLeft;
    }

    boolean spendsReady() {
        return spendsReady;
    }

    void add(Action action, String reason) {
        actions.add(new PlannedAction(action, reason));
    }

    void spend(int ready) {
        readyLeft -= ready;
        spendsReady |= ready > 0;
    }

    void close(@Nullable ServerSet set, String reason) {
        if (set != null) {
            add(new FleetAction.Close(FleetAction.SetId.of(set)), reason);
        }
    }

    void retireBooting(RevisionServers servers, int keep, String reason) {
        if (servers.loose().booting() > keep) {
            add(new FleetAction.Retire(servers.revision(), FleetAction.Group.BOOTING, keep), reason);
            retiresPlaced |= servers.all().booting() > servers.pods().unschedulable();
        }
    }

    /** Waits while Agones is still shrinking a closed set, since the two might not pick the same servers. */
    void retireReady(RevisionServers servers, int keep, int mustLeaveReady, String reason) {
        int surplus = servers.loose().ready() - keep;
        if (surplus > 0 && servers.atRiskLoose() == 0) {
            add(
                    new FleetAction.Retire(servers.revision(), FleetAction.Group.READY, keep, mustLeaveReady, surplus),
                    reason);
            spend(surplus);
            retiredReady += surplus;
        }
    }

    /** How many loose Ready servers the actions so far retire. */
    int retiredReady() {
        return retiredReady;
    }

    /** Gives the places of the loose Ready servers that the actions so far retire to a set. */
    void replaceRetiredIn(FleetAction.ReplaceIn set, String reason) {
        actions.replaceAll(planned ->
                planned.action() instanceof FleetAction.Retire retire && retire.group() == FleetAction.Group.READY
                        ? new PlannedAction(retire.replacedIn(set), planned.reason() + "; " + reason)
                        : planned);
    }

    /**
     * Moves servers off draining nodes with what the other actions have left of the budget, one revision at a time, so
     * that no two commands count on the same Ready servers.
     */
    void closeDisplaced(RevisionServers servers, int kept) {
        if (servers.all().displacedOpen() > kept) {
            add(
                    FleetAction.Admit.closingDisplaced(servers.revision(), kept),
                    "their nodes are being drained"
                            + (kept == 0 ? "" : ", and the fleet has no other room for the players of " + kept));
        }
    }

    void retireDisplaced(RevisionServers servers, int mustLeaveReady) {
        Counts all = servers.all();
        if (all.displacedBooting() > 0) {
            add(
                    new FleetAction.Retire(servers.revision(), FleetAction.Group.DISPLACED_BOOTING, 0),
                    "their node is draining");
        }
        int count = Math.min(all.displacedReady(), readyLeft - mustLeaveReady);
        if (count > 0 && !spendsReady) {
            add(
                    new FleetAction.Retire(
                            servers.revision(),
                            FleetAction.Group.DISPLACED_READY,
                            all.displacedReady() - count,
                            mustLeaveReady,
                            count),
                    "their node is draining; " + readyLeft + " are Ready, and " + mustLeaveReady + " must stay");
            spend(count);
        }
    }

    void markOverflow(RevisionServers servers, int wanted, String reason) {
        int marked = Math.min(wanted, servers.all().allocated());
        if (servers.all().marked() < marked) {
            add(new FleetAction.Mark(servers.revision(), marked), reason);
        }
    }

    /** Closing and opening see to the notices. This is for a reason or a time that has changed, and for others' writes. */
    void setNotices(RevisionServers servers, ClosingNotice.@Nullable Terms notice, String reason) {
        if (servers.notices().stray() > 0
                || (notice != null && servers.notices().lack(notice, servers.all()))) {
            add(new FleetAction.SetNotices(servers.revision(), notice), reason);
        }
    }

    Plan plan() {
        return new Plan(actions, spendsReady || retiresPlaced);
    }
}
