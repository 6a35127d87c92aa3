package dev.rollstream.cli.status;

import dev.rollstream.audit.EvidenceWording;
import dev.rollstream.audit.RevisionEnds;
import dev.rollstream.cli.terminal.Text;
import dev.rollstream.schemas.avro.EndCounts;
import dev.rollstream.schemas.avro.Evidence;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.ReleaseStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How the servers of the target and of the stable revision have ended, for people. */
public final class EvidenceText {
    private static final String NONE = "-";

    private EvidenceText() {}

    /** No lines at all when the status has no record. */
    public static List<String> table(FleetStatus fleet) {
        List<RevisionEnds> records = RevisionEnds.of(fleet);
        if (records.isEmpty()) {
            return List.of();
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("REVISION", "ROLE", "PLAYED", "CRASHED", "CRASHED MID-MATCH", "CRASH RATE", "LOST"));
        for (RevisionEnds record : records) {
            EndCounts ends = record.ends();
            rows.add(List.of(
                    Objects.toString(record.revision(), NONE),
                    record.role().words(),
                    Long.toString(ends.getPlayed()),
                    Long.toString(ends.getCrashed()),
                    Long.toString(ends.getCrashedMatches()),
                    EvidenceWording.crashRate(ends).orElse(NONE),
                    Long.toString(ends.getLost())));
        }
        return Text.columns(rows);
    }

    /** A table of zeros says nothing. */
    static List<String> tableOnceAnyEnded(FleetStatus fleet) {
        return RevisionEnds.of(fleet).stream().anyMatch(record -> hasAny(record.ends())) ? table(fleet) : List.of();
    }

    /** What the two records say, while there are two and the target has started a server. */
    static Optional<String> comparison(FleetStatus fleet) {
        boolean apart = Optional.ofNullable(fleet.getRelease())
                .filter(ReleaseStatus::getProtocolsDiffer)
                .isPresent();
        boolean hasServers = fleet.getRevisions().stream()
                .anyMatch(row -> row.getRevision().equals(fleet.getTargetRevision())
                        && row.getBooting() + row.getReady() + row.getReserved() + row.getAllocated() > 0);
        return compared(fleet)
                .filter(evidence -> hasServers || hasAny(evidence.getTarget()))
                .map(evidence -> apart ? EvidenceWording.NOT_COMPARED : EvidenceWording.of(evidence.getComparison()));
    }

    /** The end of a line in a log of changes. It is empty unless a target is being compared. */
    static String brief(FleetStatus fleet) {
        return compared(fleet).isEmpty()
                ? ""
                : RevisionEnds.of(fleet).stream()
                        .filter(record ->
                                record.role() == RevisionEnds.Role.TARGET || record.role() == RevisionEnds.Role.STABLE)
                        .map(record -> record.role().words() + " " + EvidenceWording.of(record.ends()))
                        .collect(Collectors.joining("; ", "  [", "]"));
    }

    private static boolean hasAny(@Nullable EndCounts ends) {
        return ends != null && ends.getPlayed() + ends.getCrashed() + ends.getLost() > 0;
    }

    private static Optional<Evidence> compared(FleetStatus fleet) {
        return Optional.ofNullable(fleet.getRelease())
                .map(ReleaseStatus::getEvidence)
                .filter(evidence -> evidence.getTarget() != null && evidence.getStable() != null);
    }
}
