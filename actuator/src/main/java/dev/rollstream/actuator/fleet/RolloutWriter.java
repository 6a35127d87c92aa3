package dev.rollstream.actuator.fleet;

import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.ServerPhase;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes to the FleetRollout itself: its status and its finalizer. */
record RolloutWriter(Fleet fleet) {
    private static final int MOST_ATTEMPTS = 4;

    Verdict writeStatus(CachedRollout known, RolloutState state) {
        return untilNoConflict(
                known,
                "write the status",
                "wrote the status: " + state.getPhase(),
                rollout -> Optional.ofNullable(rollout.status())
                        .filter(status -> !status.updatedAt().isBefore(state.getUpdatedAt()))
                        .map(status -> Verdict.unchanged("expected a status from before " + state.getUpdatedAt()
                                + ", and found one from " + status.updatedAt())),
                rollout -> {
                    PublishedStatus status = rollout.status();
                    List<Condition> conditions = Condition.of(state, status == null ? List.of() : status.conditions());
                    return fleet.cluster().writeStatus(fleet.key(), rollout, state, conditions);
                });
    }

    Verdict claim(CachedRollout known) {
        return untilNoConflict(
                known,
                "add the finalizer",
                "added the finalizer",
                RolloutWriter::whyNotClaim,
                rollout -> fleet.cluster().addFinalizer(fleet.key(), rollout));
    }

    /** {@code known} is null for a rollout that is gone. */
    Verdict release(@Nullable CachedRollout known) {
        if (known != null && !known.state().getDeleting()) {
            return Verdict.refused("expected a rollout that is being deleted, and found it staying");
        }
        int sets = fleet.readSets().size();
        long servers = fleet.view().servers().all().stream()
                .filter(server -> server.phase() != ServerPhase.FINALIZED)
                .count();
        if (sets > 0 || servers > 0) {
            return Verdict.refused("expected nothing left of the rollout, and found " + Verdict.count(sets, "set")
                    + " and " + Verdict.count(servers, "server"));
        }
        // Templates go by name, so those of a new rollout that took this one's name would go too.
        CachedRollout live = known == null ? null : fleet.readRollout().orElse(null);
        if (known != null && live != null && !live.uid().equals(known.uid())) {
            return replaced(known);
        }
        int templates = new TemplateHistory(fleet).deleteAll();
        String deleted = "deleted " + Verdict.count(templates, "stored template");
        Verdict withoutFinalizer =
                templates > 0 ? Verdict.applied(deleted) : Verdict.unchanged("found nothing left of the rollout");
        if (live == null) {
            return withoutFinalizer;
        }
        return untilNoConflict(
                live,
                "take the finalizer off",
                deleted + " and took the finalizer off",
                rollout -> rollout.state().getClaimed() ? Optional.empty() : Optional.of(withoutFinalizer),
                rollout -> fleet.cluster().removeFinalizer(fleet.key(), rollout));
    }

    private Verdict untilNoConflict(
            CachedRollout known,
            String attempt,
            String success,
            Function<CachedRollout, Optional<Verdict>> objection,
            Function<CachedRollout, Write<CachedRollout>> request) {
        CachedRollout rollout = known;
        for (int attempts = 1; ; attempts++) {
            Optional<Verdict> verdict = objection.apply(rollout);
            if (verdict.isPresent()) {
                return verdict.get();
            }
            Write<CachedRollout> write = fleet.writeRollout(request.apply(rollout));
            if (!write.endedIn(Write.Cause.CONFLICT) || attempts == MOST_ATTEMPTS) {
                return Verdict.of(write, attempt, success);
            }
            Optional<CachedRollout> fresh =
                    fleet.readRollout().filter(live -> live.uid().equals(known.uid()));
            if (fresh.isEmpty()) {
                return replaced(known);
            }
            rollout = fresh.get();
        }
    }

    private static Optional<Verdict> whyNotClaim(CachedRollout rollout) {
        if (rollout.state().getClaimed()) {
            return Optional.of(Verdict.unchanged("the rollout already has the finalizer"));
        }
        return rollout.state().getDeleting()
                ? Optional.of(Verdict.refused("expected a rollout that is staying, and found it being deleted"))
                : Optional.empty();
    }

    private static Verdict replaced(CachedRollout known) {
        return Verdict.refused("expected the rollout with uid " + known.uid() + ", and found it gone or replaced");
    }
}
