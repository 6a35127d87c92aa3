package dev.rollstream.kubernetes;

import dev.rollstream.schemas.avro.CanaryStep;
import dev.rollstream.schemas.avro.CheckStatus;
import dev.rollstream.schemas.avro.Comparison;
import dev.rollstream.schemas.avro.EndCounts;
import dev.rollstream.schemas.avro.Evidence;
import dev.rollstream.schemas.avro.KeptStatus;
import dev.rollstream.schemas.avro.PrePullPhase;
import dev.rollstream.schemas.avro.PrePullStatus;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RollbackCause;
import dev.rollstream.schemas.avro.RollbackStatus;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads {@code status.release} of a FleetRollout, whatever it holds. */
public final class RecordedRelease {
    private static final int LONGEST_MESSAGE = 2_000;
    static final int MOST_KEPT = 32;
    private static final long LARGEST_TOTAL = 1L << 50;

    private RecordedRelease() {}

    /** Null when the status has none. */
    public static @Nullable ReleaseStatus of(JsonNode status) {
        JsonNode release = status.path("release");
        if (!release.isObject()) {
            return null;
        }
        return new ReleaseStatus(
                release.path("lastOrder").longValue(0),
                release.has("pausedBy") ? text(release, "pausedBy") : null,
                rollback(release.path("rollback")),
                release.path("steps")
                        .valueStream()
                        .limit(ReleaseReader.MOST_STEPS)
                        .map(step -> new CanaryStep(
                                count(step, "percent"),
                                optionalCount(step, "pauseSeconds"),
                                optionalCount(step, "minMatches"),
                                optionalCount(step, "maxAllocated")))
                        .toList(),
                count(release, "step"),
                time(release, "stepReachedAt").orElse(null),
                count(release, "stepMatches"),
                time(release, "bakingSince").orElse(null),
                release.path("analyzing").booleanValue(false),
                release.path("analysis")
                        .valueStream()
                        .limit(ReleaseReader.MOST_CHECKS)
                        .map(check -> new CheckStatus(
                                text(check, "name"),
                                count(check, "failures"),
                                check.path("passing").booleanValue(false),
                                text(check, "detail")))
                        .toList(),
                evidence(release.path("evidence")),
                count(release, "stepAllocations"),
                count(release, "stepTargetAllocations"),
                release.path("awaitingChecks").booleanValue(false),
                total(release, "unseenMillis"),
                time(release, "probationEndsAt").orElse(null),
                release.path("kept")
                        .valueStream()
                        .limit(MOST_KEPT)
                        .flatMap(one -> kept(one).stream())
                        .toList(),
                release.path("protocolsDiffer").booleanValue(false),
                prePull(release.path("prePull")),
                RecordedWaves.wave(release.path("wave")),
                RecordedWaves.stableHistory(release.path("stableHistory")),
                release.path("skippedSteps")
                        .valueStream()
                        .limit(ReleaseReader.MOST_STEPS)
                        .map(step -> step.intValue(-1))
                        .toList(),
                release.path("pausedBySpec").booleanValue(false));
    }

    private static Optional<KeptStatus> kept(JsonNode kept) {
        String protocol = Reductions.word(text(kept, "protocol"));
        String revision = Reductions.word(text(kept, "revision"));
        return time(kept, "keptAt")
                .filter(keptAt -> !protocol.isEmpty() && !revision.isEmpty())
                .map(keptAt -> new KeptStatus(
                        protocol,
                        revision,
                        keptAt,
                        count(kept, "buffer"),
                        count(kept, "ready"),
                        count(kept, "inPlay"),
                        time(kept, "lastAllocationAt").orElse(null),
                        time(kept, "unseenAt").orElse(null),
                        time(kept, "closesAt").orElse(keptAt),
                        kept.has("closedBecause") ? text(kept, "closedBecause") : null));
    }

    private static @Nullable PrePullStatus prePull(JsonNode fetch) {
        return fetch.isObject()
                ? new PrePullStatus(
                        symbol(fetch, "phase", PrePullPhase.Unknown),
                        count(fetch, "nodes"),
                        count(fetch, "fetched"),
                        count(fetch, "fetching"),
                        count(fetch, "failing"),
                        time(fetch, "endsAt").orElse(Instant.EPOCH),
                        total(fetch, "unseenMillis"),
                        fetch.has("detail") ? text(fetch, "detail") : null)
                : null;
    }

    private static @Nullable RollbackStatus rollback(JsonNode rollback) {
        String rejected = Reductions.word(text(rollback, "rejectedRevision"));
        String to = Reductions.word(text(rollback, "toRevision"));
        if (rejected.isEmpty() || to.isEmpty()) {
            return null;
        }
        return new RollbackStatus(
                rejected,
                to,
                symbol(rollback, "cause", RollbackCause.Unknown),
                text(rollback, "message"),
                time(rollback, "at").orElse(Instant.EPOCH),
                evidence(rollback.path("evidence")));
    }

    private static @Nullable Evidence evidence(JsonNode evidence) {
        return evidence.isObject()
                ? new Evidence(
                        ends(evidence.path("target")),
                        ends(evidence.path("stable")),
                        symbol(evidence, "comparison", Comparison.Undecided))
                : null;
    }

    private static @Nullable EndCounts ends(JsonNode ends) {
        return ends.isObject()
                ? new EndCounts(
                        total(ends, "played"),
                        total(ends, "crashed"),
                        total(ends, "crashedMatches"),
                        total(ends, "lost"))
                : null;
    }

    private static <E extends Enum<E>> E symbol(JsonNode parent, String field, E byDefault) {
        return Stream.of(byDefault.getDeclaringClass().getEnumConstants())
                .filter(known -> known.name().equals(text(parent, field)))
                .findFirst()
                .orElse(byDefault);
    }

    /** Cut to a size that no sum of a few can overflow. */
    static long total(JsonNode parent, String field) {
        return Math.max(0, Math.min(LARGEST_TOTAL, parent.path(field).longValue(0)));
    }

    static String text(JsonNode parent, String field) {
        return Reductions.cut(parent.path(field).stringValue(""), LONGEST_MESSAGE);
    }

    private static int count(JsonNode parent, String field) {
        return Math.max(0, parent.path(field).intValue(0));
    }

    private static @Nullable Integer optionalCount(JsonNode parent, String field) {
        return parent.has(field) ? count(parent, field) : null;
    }

    static Optional<Instant> time(JsonNode parent, String field) {
        return Reductions.time(text(parent, field));
    }
}
