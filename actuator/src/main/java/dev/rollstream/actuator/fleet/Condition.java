package dev.rollstream.actuator.fleet;

import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A status condition. Its reason, message and observedGeneration are those of the status that it is in. */
public record Condition(String type, boolean holds, Instant lastTransitionTime) {

    /** The three conditions that kstatus, and so Flux and {@code kubectl wait}, understand. */
    static List<Condition> of(RolloutState state, List<Condition> before) {
        Phase phase = state.getPhase();
        Instant at = state.getUpdatedAt();
        return Stream.of(
                        new Condition("Ready", phase == Phase.Complete || phase == Phase.Draining, at),
                        new Condition("Reconciling", phase == Phase.Progressing, at),
                        new Condition("Stalled", phase == Phase.Stalled, at))
                .map(next ->
                        before.stream().filter(next::saysTheSameAs).findFirst().orElse(next))
                .toList();
    }

    private boolean saysTheSameAs(Condition other) {
        return type.equals(other.type) && holds == other.holds;
    }
}
