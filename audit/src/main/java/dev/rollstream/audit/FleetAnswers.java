package dev.rollstream.audit;

import dev.rollstream.audit.Briefing.Urgency;
import dev.rollstream.schemas.DeathWording;
import dev.rollstream.schemas.avro.ChangeStatus;
import dev.rollstream.schemas.avro.CrashingStatus;
import dev.rollstream.schemas.avro.DeathCause;
import dev.rollstream.schemas.avro.DeathGroup;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RevisionStatus;
import dev.rollstream.schemas.avro.RollbackStatus;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** Says whether a fleet's players are all right, and what serves them. */
record FleetAnswers(RolloutState state, FleetStatus fleet, Instant now) {
    private static final Duration LATELY = Duration.ofMinutes(15);

    private record Players(Urgency urgency, String text) {}

    Briefing briefing(Remedy remedy) {
        Players players = players();
        return new Briefing(
                Collections.max(List.of(players.urgency, remedy.urgency())),
                players.text + lowPoint() + crashedLately(),
                serving(),
                remedy.problem(),
                remedy.next(),
                remedy.command());
    }

    /** Whether too few servers are Ready for the players who may come. The alerts draw the same lines. */
    boolean isShort() {
        if (state.getDeleting() || fleet.getDesired() == 0) {
            return false;
        } else if (fleet.getSpare() == 0 && (fleet.getHasFreeSlots() || fleet.getReservedReplicas() > 0)) {
            return false;
        }
        return fleet.getReadyReplicas() == 0 || 2 * fleet.getReadyReplicas() < fleet.getFloor();
    }

    /** Its images, and its id, which tells it from a revision that differs only in configuration. */
    String named(String revision) {
        ChangeStatus change = fleet.getChange();
        List<String> images = row(revision).map(RevisionStatus::getImages).orElse(List.of());
        if (images.isEmpty() && change != null) {
            images = revision.equals(change.getToRevision())
                    ? change.getToImages()
                    : revision.equals(change.getFromRevision()) ? change.getFromImages() : images;
        }
        return images.isEmpty() ? "revision " + revision : String.join(" + ", images) + " (revision " + revision + ")";
    }

    Optional<RevisionStatus> row(String revision) {
        return fleet.getRevisions().stream()
                .filter(row -> row.getRevision().equals(revision))
                .findFirst();
    }

    /** The groups of servers that crashed, and were not merely lost. */
    Stream<DeathGroup> crashes() {
        return Stream.ofNullable(fleet.getDeaths())
                .flatMap(deaths -> deaths.getCauses().stream())
                .filter(group -> group.getCause() != DeathCause.LostNode && group.getCause() != DeathCause.Removed);
    }

    boolean isRecent(DeathGroup group) {
        return group.getLastAt().plus(LATELY).isAfter(now);
    }

    private Players players() {
        CrashingStatus crashing = fleet.getCrashing();
        int ready = fleet.getReadyReplicas();
        String inUse = fleet.getAllocatedReplicas() + " in use";
        if (crashing != null) {
            return new Players(
                    Urgency.ACT,
                    "NOT all right. " + crashing.getCrashedMatches() + " of the last " + crashing.getMatches()
                            + " matches crashed.");
        } else if (state.getDeleting() || fleet.getDesired() == 0) {
            return new Players(
                    Urgency.OK,
                    "The fleet is " + (state.getDeleting() ? "deleted" : "scaled to 0")
                            + ", and takes no new players. It has "
                            + Wording.count(fleet.getAllocatedReplicas(), "server") + " in use.");
        } else if (!isShort()) {
            return new Players(
                    Urgency.OK,
                    "All right. " + Wording.count(ready, "server") + " Ready for new players, and " + inUse
                            + (ready > 0
                                    ? "."
                                    : fleet.getHasFreeSlots()
                                            ? ", with free slots."
                                            : ", with " + fleet.getReservedReplicas() + " Reserved."));
        } else if (ready > 0) {
            return new Players(
                    Urgency.WATCH,
                    "At risk. Only " + Wording.count(ready, "server") + " Ready for new players, where "
                            + fleet.getSpare() + " should be, and " + inUse + ".");
        }
        return new Players(
                Urgency.ACT,
                "NOT all right. No server is Ready, so new players are turned away"
                        + (fleet.getHasFreeSlots() ? ", unless they can join one that is in use." : "."));
    }

    /**
     * A fleet that has recovered must not hide how low its release took it. One that began low, or has grown since, did not
     * fall. After a rollback the status has only the rollback's own start, which can be the low point itself.
     */
    private String lowPoint() {
        int lowest = fleet.getLowestReady();
        boolean rejected = RevisionEnds.endedARelease(fleet);
        // Agones' own Fleets keep to no floor.
        int floor = fleet.getRelease() == null ? 0 : fleet.getFloor();
        IntPredicate fellBelow = line -> lowest < line && (rejected || fleet.getReadyAtStart() >= line);
        String fell = " During the " + (rejected ? "rejected release or its rollback" : "release") + ", Ready fell to "
                + lowest;
        if (fleet.getReadyReplicas() == 0) {
            return "";
        } else if (fellBelow.test(1)) {
            return fell + ", so new players may have been turned away.";
        }
        return fellBelow.test(floor) ? fell + ", and the floor is " + floor + "." : "";
    }

    /** A rollback leaves players all right, and must not hide what the release cost them. */
    private String crashedLately() {
        return fleet.getCrashing() != null
                ? ""
                : crashes()
                        .filter(group -> group.getMatches() > 0 && isRecent(group))
                        .findFirst()
                        .map(latest -> crashedOn(latest.getRevision()))
                        .orElse("");
    }

    private String crashedOn(String revision) {
        String crashed = DeathWording.crashedMatches(crashes()
                        .filter(group -> group.getRevision().equals(revision))
                        .mapToLong(DeathGroup::getMatches)
                        .sum())
                + " on revision " + revision;
        return row(revision).filter(row -> up(row) > 0).isPresent()
                ? " So far, " + crashed + "."
                : " Earlier, " + crashed + ", which no longer serves.";
    }

    private String serving() {
        List<String> parts = fleet.getRevisions().stream()
                .filter(row -> up(row) > 0)
                .sorted(Comparator.comparingInt(row -> -up(row)))
                .map(row -> named(row.getRevision()) + " on " + Wording.count(up(row), "server") + role(row))
                .toList();
        return parts.isEmpty() ? "Nothing. No server is up." : String.join("; ", parts);
    }

    private String role(RevisionStatus row) {
        ReleaseStatus release = fleet.getRelease();
        RollbackStatus rollback = release == null ? null : release.getRollback();
        String revision = row.getRevision();
        if (revision.equals(fleet.getTargetRevision())) {
            return rollback == null && fleet.getStableRevision() != null && !revision.equals(fleet.getStableRevision())
                    ? ", the new release"
                    : "";
        } else if (rollback != null && revision.equals(rollback.getRejectedRevision())) {
            return ", rolled back";
        } else if (release != null
                && release.getKept().stream()
                        .anyMatch(kept -> kept.getRevision().equals(revision) && kept.getClosedBecause() == null)) {
            return ", for old clients";
        }
        return row.getReady() == 0 && row.getSetReplicas() == null ? ", closing" : "";
    }

    private static int up(RevisionStatus row) {
        return row.getReady() + row.getReserved() + row.getAllocated();
    }
}
