package dev.rollstream.core.fleet.plan;

import dev.rollstream.core.fleet.view.FleetView;
import dev.rollstream.core.fleet.view.PrePullSurvey;
import dev.rollstream.core.fleet.view.ServerSet;
import dev.rollstream.core.rollout.Action;
import dev.rollstream.core.rollout.ClosingNotice;
import dev.rollstream.core.rollout.PlannedAction;
import dev.rollstream.core.rollout.Plural;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something to be done to a fleet's sets or servers. */
public sealed interface FleetAction extends Action {

    /** Opens a set. {@code maxServers} is the ceiling, or null when the set restores the buffer, which comes before the surge */
    record Open(String revision, int replicas, @Nullable Integer maxServers, boolean sortsFirst)
            implements FleetAction {
        @Override
        public String slot() {
            return "open " + revision;
        }

        @Override
        public String terms() {
            return replicas + " within " + maxServers;
        }

        @Override
        public boolean needsFreshView() {
            return false;
        }
    }

    record Grow(
            SetId set,
            long generation,
            int replicas,
            @Nullable Integer maxServers) implements FleetAction {
        @Override
        public String slot() {
            return "scale " + set.uid();
        }

        @Override
        public String terms() {
            return "up from generation " + generation + " to " + replicas + " within " + maxServers;
        }

        @Override
        public boolean needsFreshView() {
            return false;
        }
    }

    record Shrink(SetId set, long generation, int replicas, int mustLeaveReady, int replacements)
            implements FleetAction {
        @Override
        public String slot() {
            return "scale " + set.uid();
        }

        @Override
        public String terms() {
            return "down from generation " + generation + " to " + replicas + " leaving " + mustLeaveReady + " and "
                    + replacements;
        }
    }

    record Configure(SetId set) implements FleetAction {
        @Override
        public String slot() {
            return "configure " + set.uid();
        }
    }

    record Close(SetId set) implements FleetAction {
        @Override
        public String slot() {
            return "close " + set.uid();
        }
    }

    /**
     * Shuts down all but {@code keep} of a revision's servers in one group: loose ones, or those on draining nodes.
     *
     * @param most the Ready servers that were counted as spare, and 0 for a group with none
     * @param replaceIn the set that takes their places, if any. It is not among the terms, since a {@link Grow} follows
     *     for any place that it misses.
     */
    record Retire(
            String revision,
            Group group,
            int keep,
            int mustLeaveReady,
            int most,
            @Nullable ReplaceIn replaceIn) implements FleetAction {
        /** Of servers that are not Ready. */
        public Retire(String revision, Group group, int keep) {
            this(revision, group, keep, 0, 0);
        }

        public Retire(String revision, Group group, int keep, int mustLeaveReady, int most) {
            this(revision, group, keep, mustLeaveReady, most, null);
        }

        Retire replacedIn(ReplaceIn set) {
            return new Retire(revision, group, keep, mustLeaveReady, most, set);
        }

        /** Drains of all revisions spend the same Ready servers, so one must not overtake another. */
        @Override
        public String slot() {
            return "retire " + group + (group == Group.DISPLACED_READY ? "" : " " + revision);
        }

        @Override
        public String terms() {
            return keep + " leaving " + mustLeaveReady;
        }
    }

    /** Shuts down all but {@code keep} of the servers that have a node, and are still booting after so many seconds. */
    record RetireHung(String revision, int keep, int seconds) implements FleetAction {
        @Override
        public String slot() {
            return "retire HUNG " + revision;
        }

        @Override
        public String terms() {
            return keep + " after " + seconds;
        }
    }

    record Mark(String revision, int marked) implements FleetAction {
        @Override
        public String slot() {
            return "mark " + revision;
        }

        @Override
        public String terms() {
            return Integer.toString(marked);
        }
    }

    /**
     * Opens a revision's servers to players, or closes its held ones.
     *
     * @param heldAccepting how many held ones are then open, or null for all or none
     * @param notice what those that it closes are told
     * @param displacedOnly whether it concerns only the servers on draining nodes
     */
    record Admit(
            String revision,
            boolean accepting,
            @Nullable Integer heldAccepting,
            ClosingNotice.@Nullable Terms notice,
            boolean displacedOnly)
            implements FleetAction {
        static Admit opening(String revision, @Nullable Integer heldAccepting) {
            return new Admit(revision, true, heldAccepting, null, false);
        }

        static Admit closing(String revision, int heldAccepting, ClosingNotice.Terms notice) {
            return new Admit(revision, false, heldAccepting == 0 ? null : heldAccepting, notice, false);
        }

        static Admit closingDisplaced(String revision, int heldAccepting) {
            return new Admit(revision, false, heldAccepting == 0 ? null : heldAccepting, null, true);
        }

        @Override
        public String slot() {
            return "admit " + (displacedOnly ? "displaced " : "") + revision;
        }

        @Override
        public String terms() {
            return accepting + (heldAccepting == null ? "" : " until " + heldAccepting);
        }

        @Override
        public boolean needsFreshView() {
            return !accepting;
        }
    }

    /** Takes the notices off a revision's open servers, and gives this one, if any, to those that are closed already. */
    record SetNotices(String revision, ClosingNotice.@Nullable Terms notice) implements FleetAction {
        @Override
        public String slot() {
            return "notices " + revision;
        }

        @Override
        public String terms() {
            return notice == null ? "" : notice.reason() + " " + notice.seconds();
        }
    }

    /**
     * Gives each of the nodes a pod that fetches the images, for the release that began then.
     *
     * @param fetched the nodes that are done. A pod that finishes makes room in a quota, so an earlier refusal lapses.
     */
    record FetchImages(String revision, long releaseStartedAt, List<String> nodes, int fetched) implements FleetAction {
        @Override
        public String slot() {
            return "fetch " + releaseStartedAt + " after " + fetched;
        }

        @Override
        public String terms() {
            return nodes.size() + " nodes " + nodes.hashCode();
        }
    }

    /** Deletes the fetch pods, but for those of the release that began at {@code exceptRelease}, unless that is 0. */
    record DeleteFetchPods(long exceptRelease) implements FleetAction {
        /** If the latest survey shows any such pod. */
        public static Optional<PlannedAction> ifNeeded(FleetView view, long exceptRelease, long now) {
            PrePullSurvey survey = view.prePullSurvey();
            int left = survey == null || !survey.holdsAt(now)
                    ? 0
                    : survey.otherPods() + (survey.releaseStartedAt() == exceptRelease ? 0 : survey.pods());
            return left == 0
                    ? Optional.empty()
                    : Optional.of(new PlannedAction(
                            new DeleteFetchPods(exceptRelease), "no release needs " + Plural.count(left, "fetch pod")));
        }

        @Override
        public String slot() {
            return "delete fetch pods";
        }

        @Override
        public String terms() {
            return Long.toString(exceptRelease);
        }
    }

    /** A set that grows from {@code fromReplicas} by one for each server that is really retired, up to {@code toReplicas}. */
    record ReplaceIn(SetId set, int fromReplicas, int toReplicas, int maxServers) {}

    enum Group {
        BOOTING,
        READY,
        FAILED,
        DISPLACED_BOOTING,
        DISPLACED_READY
    }

    record SetId(String name, String uid) {
        static SetId of(ServerSet set) {
            return new SetId(set.name(), set.uid());
        }
    }
}
