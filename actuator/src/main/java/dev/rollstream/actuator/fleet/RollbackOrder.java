package dev.rollstream.actuator.fleet;

import dev.rollstream.schemas.avro.OperatorOrder;
import dev.rollstream.schemas.avro.OrderVerb;
import dev.rollstream.schemas.avro.RecordedStatus;
import dev.rollstream.schemas.avro.ReleaseStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * An abort or an undo that the status has not answered.
 *
 * @param to the revision that it goes back to
 * @param toStable whether that is the stable one. Any other may no longer boot
 */
record RollbackOrder(OperatorOrder order, String to, boolean toStable) {
    /** Goes through the unanswered orders as the orchestrator will, so that it finds nothing to take back. */
    static Optional<RollbackOrder> of(CachedRollout rollout, CachedCensus census) {
        RecordedStatus recorded = rollout.state().getRecorded();
        ReleaseStatus release = recorded == null ? null : recorded.getRelease();
        if (recorded == null || release == null) {
            return Optional.empty();
        }
        String ofSpec = rollout.state().getRevision();
        List<OperatorOrder> unanswered = rollout.state().getRules().getOrders().stream()
                .filter(order -> order.getSerial() > release.getLastOrder()
                        && order.getRevision().equals(ofSpec))
                .sorted(Comparator.comparingLong(OperatorOrder::getSerial))
                .toList();
        String stable = recorded.getStableRevision();
        String target = recorded.getTargetRevision();
        boolean started = hasStarted(ofSpec, recorded, release, census);
        RollbackOrder last = null;
        for (OperatorOrder order : unanswered) {
            // What a template that never started would have replaced may become the stable revision. Only the
            // orchestrator knows, so such an abort moves nothing but an undo that is under way.
            String afterAbort = started || last != null ? stable : null;
            String to = order.getVerb() == OrderVerb.ABORT ? afterAbort : order.getToRevision();
            if (order.getVerb() == OrderVerb.RESUME) {
                target = started ? ofSpec : recorded.getTargetRevision();
                last = null;
            } else if (to != null && !to.equals(target)) {
                target = to;
                last = new RollbackOrder(order, to, to.equals(stable));
            }
        }
        return Optional.ofNullable(last);
    }

    private static boolean hasStarted(
            String revision, RecordedStatus recorded, ReleaseStatus release, CachedCensus census) {
        return revision.equals(recorded.getTargetRevision())
                || revision.equals(recorded.getStableRevision())
                || (release.getRollback() != null
                        && revision.equals(release.getRollback().getRejectedRevision()))
                || census.openSets().stream()
                        .anyMatch(set -> set.state().getRevision().equals(revision))
                || census.of(revision).findAny().isPresent();
    }

    /** Such as "abort by ana@example.com". */
    String title() {
        return order.getVerb().name().toLowerCase(Locale.ROOT) + " by " + order.getBy();
    }
}
