package dev.rollstream.dashboard;

import dev.rollstream.runtime.Daemons;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSupervisor;
import dev.rollstream.runtime.StateReader;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the board up to date for as long as one Kafka session lasts.
 *
 * <p>A consumer whose broker is gone looks like one on a quiet topic. So this asks for the topic's end every second, and
 * only an answer counts as being up to date.
 */
final class StateFeed implements KafkaSupervisor.Worker {
    private static final Duration ROUND = Duration.ofSeconds(1);

    private final LatestStates states;
    private final StateMeters meters;
    private final Confirmations confirmations;
    private final RecentHistories histories;
    private final Thread thread;
    private volatile @Nullable Throwable failure;
    private boolean hasReadAll;

    StateFeed(
            KafkaSession session,
            LatestStates states,
            Confirmations confirmations,
            RecentHistories histories,
            StateMeters meters) {
        this.states = states;
        this.meters = meters;
        this.confirmations = confirmations;
        this.histories = histories;
        histories.readFrom(session);
        thread = Daemons.unstarted("dashboard-states", () -> follow(session));
        thread.setUncaughtExceptionHandler((ended, cause) -> failure = cause);
        thread.start();
    }

    private void follow(KafkaSession session) {
        try (var reader = new StateReader(session);
                var pulses = new PulseReader(session)) {
            while (!Thread.currentThread().isInterrupted()) {
                Instant began = Instant.now();
                Set<String> clusters = states.clusters();
                // Pulses are believed only once the states before them have been read.
                List<PulseReader.Heard> heard = pulses.read(clusters);
                try {
                    catchUp(reader);
                } catch (TimeoutException brokerIsAway) {
                    continue;
                }
                confirmations.expect(session.partitions(), pulses.forbiddenAmong(clusters));
                heard.forEach(one -> confirmations.hear(one.cluster(), one.pulse()));
                states.confirm(began);
                histories.closeIdle();
                long roundEnds = System.nanoTime() + ROUND.toNanos();
                for (long left = ROUND.toNanos(); left > 0; left = roundEnds - System.nanoTime()) {
                    reader.poll(Duration.ofNanos(left)).forEach(this::apply);
                }
            }
        }
    }

    /** Only a session's first reading can tell what has gone since the last session. After it, a round costs what changed. */
    private void catchUp(StateReader reader) {
        if (hasReadAll) {
            reader.catchUp().forEach(this::apply);
            return;
        }
        Map<RolloutKey, RolloutState> all = reader.readAll();
        states.replace(all);
        meters.show(all);
        hasReadAll = true;
    }

    private void apply(StateReader.Change change) {
        states.apply(change);
        meters.show(change);
    }

    @Override
    public Optional<Throwable> failure() {
        return Optional.ofNullable(failure);
    }

    @Override
    public Optional<String> whyNotReady() {
        return Optional.empty();
    }

    /** It waits for its thread, since a change applied after the next session's first reading would stay. */
    @Override
    public void close() {
        thread.interrupt();
        histories.readFrom(null);
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
