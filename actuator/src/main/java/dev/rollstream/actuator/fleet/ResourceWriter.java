package dev.rollstream.actuator.fleet;

import dev.rollstream.schemas.avro.RolloutState;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Writes a rollout's status or finalizer by compare-and-set. On a conflict it reads it again, and checks again. */
public record ResourceWriter<R extends RolloutResource>(R known, Supplier<Optional<R>> liveRead) {
    private static final int MOST_ATTEMPTS = 4;

    public Verdict writeStatus(RolloutState state, BiFunction<R, List<Condition>, Write<?>> request) {
        return untilNoConflict(
                "write the status",
                "wrote the status: " + state.getPhase(),
                rollout -> Optional.ofNullable(rollout.status())
                        .filter(status -> !status.updatedAt().isBefore(state.getUpdatedAt()))
                        .map(status -> Verdict.unchanged("expected a status from before " + state.getUpdatedAt()
                                + ", and found one from " + status.updatedAt())),
                rollout -> {
                    PublishedStatus status = rollout.status();
                    return request.apply(
                            rollout, Condition.of(state, status == null ? List.of() : status.conditions()));
                });
    }

    public Verdict addFinalizer(Function<R, Write<?>> request) {
        return untilNoConflict("add the finalizer", "added the finalizer", ResourceWriter::whyNotClaim, request);
    }

    public Verdict removeFinalizer(String success, Verdict withoutFinalizer, Function<R, Write<?>> request) {
        return untilNoConflict(
                "take the finalizer off",
                success,
                rollout -> rollout.claimed() ? Optional.empty() : Optional.of(withoutFinalizer),
                request);
    }

    public static Verdict staying() {
        return Verdict.refused("expected a rollout that is being deleted, and found it staying");
    }

    public static Verdict replaced(String uid) {
        return Verdict.refused("expected the rollout with uid " + uid + ", and found it gone or replaced");
    }

    private Verdict untilNoConflict(
            String attempt, String success, Function<R, Optional<Verdict>> objection, Function<R, Write<?>> request) {
        R rollout = known;
        for (int attempts = 1; ; attempts++) {
            Optional<Verdict> verdict = objection.apply(rollout);
            if (verdict.isPresent()) {
                return verdict.get();
            }
            Write<?> write = request.apply(rollout);
            if (!write.endedIn(Write.Cause.CONFLICT) || attempts == MOST_ATTEMPTS) {
                return Verdict.of(write, attempt, success);
            }
            Optional<R> fresh = liveRead.get().filter(live -> live.uid().equals(known.uid()));
            if (fresh.isEmpty()) {
                return replaced(known.uid());
            }
            rollout = fresh.get();
        }
    }

    private static Optional<Verdict> whyNotClaim(RolloutResource rollout) {
        if (rollout.claimed()) {
            return Optional.of(Verdict.unchanged("the rollout already has the finalizer"));
        }
        return rollout.deleting()
                ? Optional.of(Verdict.refused("expected a rollout that is staying, and found it being deleted"))
                : Optional.empty();
    }
}
