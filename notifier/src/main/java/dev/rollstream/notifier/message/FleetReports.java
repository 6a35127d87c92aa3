package dev.rollstream.notifier.message;

import static dev.rollstream.core.rollout.Plural.count;
import static dev.rollstream.core.rollout.Plural.matches;

import dev.rollstream.audit.ChangeWording;
import dev.rollstream.audit.EvidenceWording;
import dev.rollstream.audit.NextCommands;
import dev.rollstream.audit.ReleaseWording;
import dev.rollstream.audit.RevisionEnds;
import dev.rollstream.schemas.DeathWording;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.avro.Announcement;
import dev.rollstream.schemas.avro.EndCounts;
import dev.rollstream.schemas.avro.Evidence;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.ReadyDip;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RevisionStatus;
import dev.rollstream.schemas.avro.RollbackStatus;
import dev.rollstream.schemas.avro.RolloutState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words the news of a fleet. {@code message} is that of its status. */
record FleetReports(FleetStatus fleet, String message, Announcement announcement, NextCommands commands) {
    static String templateRevision(RolloutState state) {
        FleetStatus fleet = state.getFleet();
        return fleet == null
                ? ""
                : rollbackOf(fleet).map(RollbackStatus::getRejectedRevision).orElse(fleet.getTargetRevision());
    }

    Report of(NotificationType type) {
        String target = fleet.getTargetRevision();
        return switch (type) {
            case STARTED -> new Report(started(), evidence(), now(), commands.of("watch"));
            case WAITING -> waiting();
            case ROLLED_BACK -> rolledBack();
            case STABLE ->
                new Report(
                        named(target) + " is the stable revision.",
                        evidence(),
                        dip(new ReadyDip(fleet.getReadyAtStart(), fleet.getLowestReady())) + now(),
                        commands.of("audit"));
            case OVERDUE -> overdue();
            case STALLED, TEST -> new Report(Report.STALLED, evidence(), now(), commands.of("status"));
        };
    }

    private String started() {
        String target = fleet.getTargetRevision();
        String stable = fleet.getStableRevision();
        if (target.equals(stable)) {
            return "The fleet is moving to " + named(target) + ".";
        }
        return "The release of " + named(target) + " has started"
                + (stable == null ? "." : ", in place of " + named(stable) + ".");
    }

    private Report waiting() {
        ReleaseStatus release = Objects.requireNonNull(fleet.getRelease());
        String target = named(fleet.getTargetRevision());
        if (release.getPausedBy() != null) {
            return new Report(
                    target + " is paused by " + release.getPausedBy() + ".", evidence(), now(), commands.of("resume"));
        } else if (announcement.getPausedBySpec()) {
            return new Report(
                    target + " is paused until spec.paused is false.", evidence(), now(), commands.of("status"));
        } else if (release.getWave() != null && release.getWave().getWaiting()) {
            return new Report(
                    target + " waits for a rollout in spec.after that does not exist.",
                    evidence(),
                    now(),
                    commands.of("waves"));
        }
        return new Report(
                target + " waits to be promoted past step " + (release.getStep() + 1) + " of "
                        + release.getSteps().size() + ".",
                evidence(),
                now(),
                commands.of("promote", "--revision=" + fleet.getTargetRevision()));
    }

    private Report rolledBack() {
        RollbackStatus rollback = rollbackOf(fleet).orElseThrow();
        String crashes = Optional.ofNullable(rollback.getEvidence())
                .map(Evidence::getTarget)
                .map(EndCounts::getCrashedMatches)
                .map(crashed -> (crashed == 0 ? "No match" : matches(crashed)) + " crashed on it. ")
                .orElse("");
        return new Report(
                named(rollback.getRejectedRevision()) + " was rolled back to " + named(rollback.getToRevision()) + " ("
                        + rollback.getCause() + ").",
                evidence(),
                crashes
                        + Optional.ofNullable(announcement.getRejected())
                                .map(FleetReports::dip)
                                .orElse("")
                        + now(),
                commands.of("audit"));
    }

    private Report overdue() {
        List<String> evidence = new ArrayList<>(List.of(message));
        fleet.getOverdueMatches()
                .forEach(match -> evidence.add(match.getServer() + " was to be over by " + Json.time(match.getCloseBy())
                        + " (" + match.getReason() + ")"));
        return new Report(
                "It has " + matches(fleet.getOverdue()) + " past the close-by.",
                evidence,
                "They play on, since rollstream ends no match. " + now(),
                commands.of("status"));
    }

    private List<String> evidence() {
        List<String> lines = new ArrayList<>(List.of(message));
        Optional.ofNullable(fleet.getChange())
                .ifPresent(change -> lines.add("the change: " + ChangeWording.of(change)));
        Stream.ofNullable(fleet.getDeaths())
                .flatMap(deaths -> deaths.getCauses().stream())
                .filter(group -> group.getRevision()
                        .equals(rollbackOf(fleet)
                                .map(RollbackStatus::getRejectedRevision)
                                .orElse(fleet.getTargetRevision())))
                .forEach(group -> lines.add(DeathWording.of(group)));
        boolean rolledBack = rollbackOf(fleet).isPresent();
        RevisionEnds.of(fleet).stream()
                .filter(record -> !rolledBack
                        || record.role() == RevisionEnds.Role.REJECTED
                        || record.role() == RevisionEnds.Role.STABLE_THEN)
                .forEach(record ->
                        lines.add((record.role().words() + " " + Objects.toString(record.revision(), "")).strip() + ": "
                                + EvidenceWording.of(record.ends())));
        if (fleet.getRelease() != null) {
            fleet.getRelease().getAnalysis().forEach(check -> lines.add("the check " + ReleaseWording.of(check)));
        }
        return lines;
    }

    private String now() {
        return "It has %s, with a floor of %s, and %s Allocated."
                .formatted(
                        count(fleet.getReadyReplicas(), "Ready server"),
                        fleet.getFloor(),
                        fleet.getAllocatedReplicas());
    }

    private static String dip(ReadyDip dip) {
        return dip.getReadyAtStart() == 0
                ? ""
                : "Ready was %s at the start, and %s at its lowest. "
                        .formatted(dip.getReadyAtStart(), dip.getLowestReady());
    }

    /** The status lists no images for a rejected revision that has no servers left. */
    private String named(String revision) {
        List<String> images = rollbackOf(fleet)
                        .filter(rollback -> rollback.getRejectedRevision().equals(revision))
                        .isPresent()
                ? announcement.getImages()
                : fleet.getRevisions().stream()
                        .filter(row -> row.getRevision().equals(revision))
                        .map(RevisionStatus::getImages)
                        .findFirst()
                        .orElse(List.of());
        return images.isEmpty() ? revision : images.stream().collect(Collectors.joining(", ", revision + " [", "]"));
    }

    private static Optional<RollbackStatus> rollbackOf(FleetStatus fleet) {
        return Optional.ofNullable(fleet.getRelease()).map(ReleaseStatus::getRollback);
    }
}
