package dev.rollstream.sim.disorder;

import dev.rollstream.schemas.avro.RolloutState;
import java.util.ArrayList;
import java.util.List;

/** Checks that a fleet whose spec gives no size keeps one that it was last given. */
final class SizeReferee {
    private final Rulings rulings;
    private final String uid;
    private final List<Integer> sizes = new ArrayList<>();

    /** Only the size in the {@code recorded} status is sure to outlive Kafka's data, so it and any later one will do. */
    SizeReferee(Referee referee, RolloutState recorded) {
        rulings = referee.rulings();
        uid = recorded.getUid();
        allow(recorded);
        referee.states().stream()
                .filter(state -> !state.getUpdatedAt().isBefore(recorded.getUpdatedAt()))
                .forEach(this::allow);
        referee.onState(this::published);
    }

    /** It grows with each state that still answers a spec with a size. */
    List<Integer> sizes() {
        return sizes;
    }

    private void published(RolloutState state) {
        int desired = state.getFleet().getDesired();
        if (state.getDeleting()
                || rulings.editOf(state)
                        .filter(edit -> edit.spec().givesNoSize())
                        .isEmpty()) {
            allow(state);
        } else if (!sizes.contains(desired) && wasRestoredWithoutItsSize(state)) {
            allow(state);
        } else if (!sizes.contains(desired)) {
            throw new Violation(Violation.Invariant.SIZE_KEPT, desired + " are desired, and it had " + sizes);
        }
    }

    /** A checkpoint has the size only once a status has answered the spec with none. Without it, the servers must stay. */
    private boolean wasRestoredWithoutItsSize(RolloutState state) {
        Manifest backedUp = rulings.editOf(state).orElseThrow().kept().usableSpec();
        return !state.getUid().equals(uid)
                && backedUp != null
                && !backedUp.givesNoSize()
                && state.getFleet().getDesired() == state.getFleet().getReplicas();
    }

    private void allow(RolloutState state) {
        if (!sizes.contains(state.getFleet().getDesired())) {
            sizes.add(state.getFleet().getDesired());
        }
    }
}
