package dev.rollstream.audit;

import dev.rollstream.schemas.avro.EndCounts;
import dev.rollstream.schemas.avro.Evidence;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RollbackCause;
import dev.rollstream.schemas.avro.RollbackStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One of the records in a fleet's status, with the revision that it is of. The dashboard's evidence.js does the same.
 *
 * @param revision null where the status does not say
 */
public record RevisionEnds(Role role, @Nullable String revision, EndCounts ends) {
    public enum Role {
        /** As it stood at the rollback. */
        REJECTED,
        /** What the rejected revision was compared with. */
        STABLE_THEN,
        TARGET,
        STABLE;

        public String words() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /** Empty for a native Fleet, and for a status from before ends were counted. */
    public static List<RevisionEnds> of(FleetStatus fleet) {
        List<RevisionEnds> records = new ArrayList<>();
        ReleaseStatus release = fleet.getRelease();
        RollbackStatus rollback = release == null ? null : release.getRollback();
        Evidence then = rollback == null ? null : rollback.getEvidence();
        if (rollback != null && then != null && then.getTarget() != null) {
            // An undo can go back past the revision that was stable.
            String stable = rollback.getCause() == RollbackCause.Undone ? null : rollback.getToRevision();
            add(records, Role.REJECTED, rollback.getRejectedRevision(), then.getTarget());
            add(records, Role.STABLE_THEN, stable, then.getStable());
        }
        Evidence now = release == null ? null : release.getEvidence();
        if (now != null) {
            add(records, Role.TARGET, fleet.getTargetRevision(), now.getTarget());
            add(records, Role.STABLE, fleet.getStableRevision(), now.getStable());
        }
        return List.copyOf(records);
    }

    /** Whether a rollback is in force that found a release under way, and so has taken over its fewest Ready. */
    public static boolean endedARelease(FleetStatus fleet) {
        return of(fleet).stream().anyMatch(record -> record.role() == Role.REJECTED);
    }

    private static void add(
            List<RevisionEnds> records, Role role, @Nullable String revision, @Nullable EndCounts ends) {
        if (ends != null) {
            records.add(new RevisionEnds(role, revision, ends));
        }
    }
}
