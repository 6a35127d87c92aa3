package dev.rollstream.sim.disorder;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.sim.agones.Players;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for a build that cannot serve to be rolled back, beside an operator who holds nothing up and aborts nothing. */
record BadRelease(Simulation simulation, ReleasePlot plot, Manifest spec, Draw.Quality quality) {
    private static final Duration MATCH = ofSeconds(8);

    /** Only while {@code canFallBack} holds is a rollback owed. */
    void expectItStopped(BooleanSupplier canFallBack, Duration patience) {
        Surroundings world = simulation.world();
        Duration limit =
                patience.plusSeconds(spec.rules().getProgressDeadlineSeconds()).plus(ofMinutes(1));
        long deadline = world.now() + limit.toMillis();
        while (!isStopped() && (isStable() || canFallBack.getAsBoolean())) {
            if (isStable()) {
                throw new Violation(Violation.Invariant.BAD_RELEASE_STOPPED, spec.image() + " became stable");
            }
            if (world.now() > deadline) {
                throw new Violation(
                        Violation.Invariant.BAD_RELEASE_STOPPED,
                        spec.image() + " is not rolled back and gone after " + limit.toSeconds() + " s");
            }
            if (quality == Draw.Quality.CRASHES_IN_MATCHES) {
                startAMatch();
            }
            plot.urgeOn();
            if (quality == Draw.Quality.CRASHES_IN_MATCHES && world.now() > deadline - limit.toMillis() / 2) {
                promoteEveryStep();
            }
            simulation.pass(ofSeconds(2));
        }
    }

    /** Players who take any server could all go to a kept protocol, and leave the build untried. */
    private void startAMatch() {
        Players players = simulation.world().players();
        String protocol = Manifest.protocolOf(spec.image());
        var unused = protocol.isEmpty()
                ? players.allocate(MATCH)
                : players.clients(Manifest.PROTOCOL, protocol).allocate(MATCH);
    }

    /** A step of 1% gives the build one match in a hundred, which is too few to judge it by in this time. */
    private void promoteEveryStep() {
        Operator operator = simulation.operator();
        operator.release()
                .filter(release -> release.getRollback() == null
                        && release.getStep() < release.getSteps().size())
                .ifPresent(release -> operator.promoteFully());
    }

    private boolean isStopped() {
        return simulation.operator().release().map(ReleaseStatus::getRollback).isPresent()
                && simulation.world().census().idle(spec.image()) == 0;
    }

    private boolean isStable() {
        return simulation
                .published()
                .map(state -> state.getFleet())
                .map(FleetStatus::getStableRevision)
                .filter(spec.image()::equals)
                .isPresent();
    }
}
