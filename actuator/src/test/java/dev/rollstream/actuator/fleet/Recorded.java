package dev.rollstream.actuator.fleet;

import static dev.rollstream.actuator.fleet.Bench.NOW;

import dev.rollstream.schemas.avro.OperatorOrder;
import dev.rollstream.schemas.avro.RecordedStatus;
import dev.rollstream.schemas.avro.ReleaseRules;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RollbackStatus;
import dev.rollstream.schemas.avro.StableHistory;
import java.util.List;

/** Orders and statuses, as a FleetRollout holds them. */
final class Recorded {
    private Recorded() {}

    static void order(FakeCluster cluster, OperatorOrder order) {
        cluster.edit(spec -> spec.setRules(ReleaseRules.newBuilder(spec.getRules())
                .setOrders(List.of(order))
                .build()));
    }

    static void release(FakeCluster cluster, String target, long lastOrder, RollbackStatus rollback) {
        var release = new ReleaseStatus(
                lastOrder,
                null,
                rollback,
                List.of(),
                0,
                null,
                0,
                null,
                false,
                List.of(),
                null,
                0,
                0,
                false,
                0L,
                null,
                List.of(),
                false,
                null,
                null,
                new StableHistory(List.of(), null),
                List.of(),
                false);
        var status = new RecordedStatus();
        status.setUpdatedAt(NOW);
        status.setStartedAt(NOW);
        status.setTargetRevision(target);
        status.setRelease(release);
        cluster.edit(spec -> spec.setRecorded(status));
    }
}
