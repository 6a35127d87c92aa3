package dev.rollstream.dashboard;

import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.SetupException;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;

/** Asks once, for a command, what the dashboard asks all the time: whether an orchestrator stands behind a state. */
public final class UnattendedStates {
    /** Two pulses, which come this way even to a machine whose clock is ahead. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private UnattendedStates() {}

    /** Those that pass for fresh, and that no orchestrator has lately decided for. None if the pulses cannot be read. */
    public static List<RolloutState> among(List<RolloutState> states, KafkaSession session) {
        Instant now = Instant.now();
        var confirmations = new Confirmations();
        Supplier<List<RolloutState>> left = () -> states.stream()
                .filter(state -> state.getFresh()
                        && confirmations.unconfirmedSince(state, now).isPresent())
                .toList();
        Set<String> clusters = left.get().stream().map(RolloutState::getCluster).collect(Collectors.toSet());
        if (clusters.isEmpty() || !session.mayRead(Topic.COMMANDS)) {
            return List.of();
        }
        try (var reader = new PulseReader(session)) {
            if (!reader.rewind(clusters, now.minus(Outages.STALE_AFTER), PATIENCE)) {
                return List.of();
            }
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            do {
                for (PulseReader.Heard heard : reader.read(clusters)) {
                    heard.pulse().setAt(now);
                    confirmations.hear(heard.cluster(), heard.pulse());
                }
                confirmations.expect(session.partitions(), reader.forbiddenAmong(clusters));
            } while (!left.get().isEmpty() && System.nanoTime() - deadline < 0);
            return left.get();
        } catch (KafkaException | SetupException unreadable) {
            return List.of();
        }
    }
}
