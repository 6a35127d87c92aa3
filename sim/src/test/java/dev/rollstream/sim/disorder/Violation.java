package dev.rollstream.sim.disorder;

/** A named invariant did not hold. It is an Error, so that nothing in the product catches it. */
final class Violation extends AssertionError {
    private static final long serialVersionUID = 1;

    enum Invariant {
        NO_MATCH_KILLED,
        FLOOR_KEPT,
        SURGE_KEPT,
        NO_NEGATIVE_COUNT,
        /** What `status` and `audit` say is what the model's servers did. */
        FIGURES_ARE_TRUE,
        NOTHING_THROWS,
        REPLAYS,
        DASHBOARD_TRUE,
        STABLE_HAS_SERVED,
        SHARE_KEPT,
        STEPS_EARNED,
        BAKE_KEPT,
        REJECTED_STAYS_OUT,
        NO_FALSE_ROLLBACK,
        BAD_RELEASE_STOPPED,
        LEADERS_FIRST,
        WAIT_EXPLAINED,
        NO_FETCH_POD_LEFT,
        WAY_BACK_NEVER_WAITS,
        UNUSABLE_SPEC_IGNORED,
        SIZE_KEPT,
        LIFELINE_HOLDS,
        LIFELINE_BOUNDED,
        BUFFER_RESTORED,
        PLAYERS_ADMITTED,
        NOTICE_GIVEN,
        NOTICE_KEPT,
        KEPT_FLOOR,
        KEPT_BOUNDED,
        KEPT_REFILLED,
        KEPT_CLOSES,
        CONVERGES,
        FALLS_SILENT,
        NODE_BUDGET_KEPT,
        REPLACED_BEFORE_DRAINED,
        ONLY_OUTDATED_REPLACED,
        ONE_ROLLOUT_AT_A_TIME,
        ONLY_SELECTED_TOUCHED,
        CORDON_KEPT,
        PAUSE_KEPT,
        PODS_RESPECTED,
        DESIRED_KEPT,
        NOTHING_LEFT
    }

    private final Invariant invariant;

    Violation(Invariant invariant, String detail) {
        super(invariant + ": " + detail);
        this.invariant = invariant;
    }

    Invariant invariant() {
        return invariant;
    }
}
