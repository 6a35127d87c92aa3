package dev.rollstream.dashboard;

import dev.rollstream.audit.RevisionEnds;
import dev.rollstream.runtime.Gauges.Metric;
import dev.rollstream.runtime.Gauges.Series;
import dev.rollstream.schemas.avro.EndCounts;
import io.micrometer.core.instrument.Tags;
import java.util.Map;

/** How servers have ended, as the orchestrator counted. They are gauges, since the stable revision's are a window. */
final class EvidenceMeters {
    private static final Metric ENDS = new Metric(
            "rollstream.rollout.server.ends",
            "A revision's servers whose end was played, crashed or lost. The role target counts from the"
                    + " start of its release until it is stable, stable has its latest 1,000 to 2,000 matches, and"
                    + " rejected stays as at the rollback. It can fall, so do not use rate");
    private static final Metric CRASHED_MATCHES = new Metric(
            "rollstream.rollout.crashed.matches",
            "Those of a revision's crashed servers that were in a match, by the same roles as its server" + " ends");

    private EvidenceMeters() {}

    static void measure(Tags rollout, RevisionEnds record, Map<Series, Number> values) {
        String revision = record.revision();
        // Prometheus has the stable revision's past itself.
        if (revision == null || record.role() == RevisionEnds.Role.STABLE_THEN) {
            return;
        }
        Tags labels = rollout.and("revision", revision, "role", record.role().words());
        EndCounts ends = record.ends();
        values.put(ENDS.of(labels.and("end", "played")), ends.getPlayed());
        values.put(ENDS.of(labels.and("end", "crashed")), ends.getCrashed());
        values.put(ENDS.of(labels.and("end", "lost")), ends.getLost());
        values.put(CRASHED_MATCHES.of(labels), ends.getCrashedMatches());
    }
}
