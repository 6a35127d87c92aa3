package dev.rollstream.sim.disorder;

import dev.rollstream.ingest.observation.Outgoing;
import dev.rollstream.schemas.avro.AnalysisCheck;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.ObjectVersion;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.SignalState;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Prometheus, and ingest's part in asking it: each check is measured while the status says that it should be. */
final class Monitoring {
    /** What every query finds for an image. Checks are meant to allow at most 1. */
    enum Health {
        SOUND(0.5),
        SICK(2.0),
        NO_DATA(null);

        private final Double value;

        Health(Double value) {
            this.value = value;
        }
    }

    private static final int TICK_MILLIS = 1_000;

    private final Surroundings world;
    private final Kafka kafka;
    private final Map<String, Health> byImage = new HashMap<>();
    private final Map<String, Long> askedAt = new HashMap<>();
    private final Set<Rulings.ReleaseId> passed = new HashSet<>();
    private final Set<String> notAlwaysSound = new HashSet<>();
    private long latestAnswerAt;
    private boolean ticking;

    Monitoring(Surroundings world, Kafka kafka) {
        this.world = world;
        this.kafka = kafka;
        kafka.events.get(ObjectKind.SIGNAL).read(answer -> {
            if (answer.value().getObject() != null) {
                latestAnswerAt = Math.max(latestAnswerAt, answer.value().getAt().toEpochMilli());
            }
        });
        world.rollout().listen(change -> {
            if (!ticking) {
                tick();
            }
        });
    }

    static AnalysisCheck check(int intervalSeconds, int failureLimit) {
        return new AnalysisCheck("errors", null, 1.0, intervalSeconds, failureLimit);
    }

    void set(String image, Health health) {
        byImage.put(image, health);
    }

    boolean hasPassed(Rulings.ReleaseId release) {
        return passed.contains(release);
    }

    /** Whether it has ever given this image anything but a pass, or no answer of this last span of time has arrived. */
    boolean hasFailedOrWithheld(String image, Duration span) {
        return notAlwaysSound.contains(image) || latestAnswerAt <= world.now() - span.toMillis();
    }

    private void tick() {
        SimRollout rollout = world.rollout().get().orElse(null);
        FleetStatus fleet = rollout == null || rollout.status() == null
                ? null
                : rollout.status().getFleet();
        ticking = fleet != null
                && fleet.getRelease() != null
                && fleet.getRelease().getAnalyzing();
        if (ticking) {
            rollout.spec().rules().getAnalysis().stream().filter(this::isDue).forEach(check -> measure(check, fleet));
            world.after(TICK_MILLIS, this::tick);
        }
    }

    private boolean isDue(AnalysisCheck check) {
        return world.now() >= askedAt.getOrDefault(check.getName(), 0L) + 1000L * check.getIntervalSeconds();
    }

    private void measure(AnalysisCheck check, FleetStatus fleet) {
        askedAt.put(check.getName(), world.now());
        String image = fleet.getTargetRevision();
        Health health = byImage.getOrDefault(image, Health.SOUND);
        if (health == Health.SOUND) {
            passed.add(Rulings.ReleaseId.of(fleet));
        } else {
            notAlwaysSound.add(image);
        }
        String id = "analysis/" + check.getName();
        var state = new ObjectState();
        state.setSignal(
                new SignalState(id, world.instant(), fleet.getStartedAt(), health.value, health.value, null, null));
        var answer = new Observation(
                world.instant(),
                ObjectKind.SIGNAL,
                new ObjectVersion(id, id, world.now(), state),
                null,
                false,
                List.of(),
                false);
        kafka.events.get(ObjectKind.SIGNAL).send(new Outgoing(SimRollout.KEY, answer, null));
    }
}
