package dev.rollstream.orchestrator.engine;

import dev.rollstream.core.ledger.EntryStore;
import dev.rollstream.core.ledger.ObjectReport;
import dev.rollstream.core.rollout.Fact;
import dev.rollstream.core.rollout.FactKind;
import dev.rollstream.core.rollout.Times;
import dev.rollstream.orchestrator.wire.Facts;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.Observation;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The rollouts of one partition.
 *
 * <p>An event is folded at once, and the decision follows at the next {@link #tick}, so a burst of events costs one
 * decision. That a decision is owed is stored with the summary, so a crash between the two loses nothing.
 */
public final class Engine {
    /** Summaries are kept in the heap. A flood of new rollouts is refused before it can take the others down. */
    static final int MOST_ROLLOUTS = 2_500;

    private static final long PULSE_INTERVAL_MILLIS = 2_000;

    /** Ticks come with every pulse, so a pause as long as this is an outage. */
    private static final long OUTAGE_AFTER_MILLIS = 10_000;

    private final RolloutStore storage;
    private final Outputs outputs;
    private final LeaderExchange leaders;
    private final long freshnessKnownBy;
    private final Map<RolloutKey, Rollout> rollouts = new LinkedHashMap<>();
    private final NavigableSet<Rollout> byWakeTime = new TreeSet<>(Comparator.comparingLong(Rollout::wakeAt)
            .thenComparing(rollout -> rollout.key().toString()));
    private final Map<String, Heartbeats> heartbeats = new TreeMap<>();

    /** A cluster is missing here until its freshness is known, and nothing is decided for it meanwhile. */
    private final Map<String, Boolean> freshness = new TreeMap<>();

    /** The clusters whose native Fleets are being watched. */
    private final Set<String> withFleets = new HashSet<>();

    /** By cluster, as its rollouts were last woken for. */
    private final Map<String, Set<String>> staleNamespaces = new TreeMap<>();

    private long nextPulseAt;
    private long attendedAt;

    public Engine(RolloutStore storage, Outputs outputs, long now) {
        this(storage, outputs, now, now);
    }

    /** {@code attendedAt} is when the engine before this one was last known to run. */
    public Engine(RolloutStore storage, Outputs outputs, long attendedAt, long now) {
        this.attendedAt = attendedAt;
        this.storage = storage;
        this.outputs = outputs;
        this.leaders = new LeaderExchange(outputs);
        this.freshnessKnownBy = Heartbeats.knownBy(now);
        this.nextPulseAt = now;
        storage.forEachRollout((key, stored) -> remember(Rollout.resuming(key, outputs, stored, now)));
    }

    /** Takes in an event or a heartbeat. A malformed one is refused before anything has changed. */
    public void observe(RolloutKey key, Observation observation, long now) throws MalformedEventException {
        if (key.toString().length() > RecordSize.LONGEST_KEY) {
            throw new MalformedEventException("the key has more than " + RecordSize.LONGEST_KEY + " characters");
        }
        ObjectReport report;
        try {
            if (observation.getHeartbeat()) {
                hearHeartbeat(key, observation, now);
                return;
            } else if (leaders.hear(key, observation, now)) {
                pollLeaders(key, now);
                return;
            }
            report = Facts.report(observation);
        } catch (IllegalArgumentException e) {
            throw new MalformedEventException(String.valueOf(e.getMessage()));
        }
        Rollout rollout = rollouts.get(key);
        Fact fact = report.item() == null ? null : report.item().fact();
        StateMachine machine = (rollout == null ? StateMachine.beginning(key) : Optional.of(rollout.machine()))
                .filter(known -> known.summary().accepts(report.kind(), fact))
                .orElseThrow(() -> new MalformedEventException(
                        "a rollout of the kind " + key.kind() + " has no use for this object"));
        if (rollout == null) {
            if (rollouts.size() >= MOST_ROLLOUTS) {
                throw new MalformedEventException(
                        "this partition has " + MOST_ROLLOUTS
                                + " rollouts, which is the limit: delete some, or serve other clusters under another --topic-prefix");
            }
            rollout = remember(new Rollout(key, outputs, machine));
            schedule(rollout, now);
            storage.save(key, rollout::toStored);
        }
        if (report.snapshot() != null && report.snapshot().digest() != null) {
            if (rollout.check(storage.entries(key, report.kind()), report, now)) {
                schedule(rollout, Math.min(rollout.wakeAt(), now));
                storage.save(key, rollout::toStored);
            }
            return;
        }
        // A poll that shows no change still ends a stale spell.
        boolean revives = report.kind() == FactKind.GROUP && !machine.summary().fresh() && !rollout.hasFailed();
        if (rollout.admit(storage.entries(key, report.kind()), report, now) || revives) {
            schedule(rollout, Math.min(rollout.wakeAt(), now));
        }
        storage.save(key, rollout::toStored);
    }

    public void hear(RolloutKey key, CommandResult result, long now) {
        Rollout rollout = rollouts.get(key);
        if (rollout != null && !rollout.hasFailed()) {
            rollout.hear(result, now);
            schedule(rollout, Math.min(rollout.wakeAt(), now));
            storage.save(key, rollout::toStored);
        }
    }

    /** For a rollout that its storage has refused. It is saved again, without its summary. */
    public void fail(RolloutKey key, RuntimeException cause, long now) {
        Rollout rollout = Objects.requireNonNull(rollouts.get(key));
        rollout.fail(cause, now);
        schedule(rollout, now);
        storage.save(key, rollout::toStored);
    }

    /** Makes the decisions that are due. */
    public void tick(long now) {
        attend(now);
        if (now >= nextPulseAt) {
            // By the clock, so that the pulses of all partitions share a transaction.
            nextPulseAt = now - now % PULSE_INTERVAL_MILLIS + PULSE_INTERVAL_MILLIS;
            Map<String, List<RolloutKey>> failedFleets = rollouts.values().stream()
                    .filter(rollout -> rollout.hasFailed() && rollout.key().isFleet())
                    .map(Rollout::key)
                    .collect(Collectors.groupingBy(RolloutKey::cluster));
            for (String cluster : heartbeats.keySet()) {
                if (reviewFreshness(cluster, now)) {
                    outputs.pulse(
                            cluster,
                            heartbeatsOf(cluster).staleNamespaces(now),
                            failedFleets.getOrDefault(cluster, List.of()),
                            heartbeatsOf(cluster).seenUpTo());
                }
            }
            leaders.followers().forEach(follower -> pollLeaders(follower, now));
        }
        while (!byWakeTime.isEmpty() && byWakeTime.first().wakeAt() <= now) {
            decide(byWakeTime.first(), now);
        }
        leaders.answer(leader -> known(leader, now), now);
    }

    /** When {@link #tick} next has something to do. */
    public long nextTickAt() {
        if (leaders.owesAnswers()) {
            return 0;
        }
        return byWakeTime.isEmpty()
                ? nextPulseAt
                : Math.min(nextPulseAt, byWakeTime.first().wakeAt());
    }

    private void attend(long now) {
        if (now - attendedAt >= OUTAGE_AFTER_MILLIS) {
            for (Rollout rollout : rollouts.values()) {
                if (rollout.recordOutage(attendedAt, now)) {
                    storage.save(rollout.key(), rollout::toStored);
                }
            }
        }
        attendedAt = now;
    }

    private void pollLeaders(RolloutKey key, long now) {
        Rollout follower = rollouts.get(key);
        if (follower != null && leaders.poll(follower, now).isPresent()) {
            schedule(follower, Math.min(follower.wakeAt(), now));
        }
    }

    /** Empty while the engine is too young to tell a silent cluster. */
    private Optional<LeaderExchange.Known> known(RolloutKey leader, long now) {
        return freshness.containsKey(leader.cluster()) || now >= freshnessKnownBy
                ? Optional.of(new LeaderExchange.Known(rollouts.get(leader), heartbeats.get(leader.cluster())))
                : Optional.empty();
    }

    private void hearHeartbeat(RolloutKey key, Observation heartbeat, long now) {
        String cluster = key.cluster();
        FactKind kind = Facts.kind(heartbeat.getKind());
        long at = heartbeat.getAt().toEpochMilli();
        if (key.vouchesForFleets()) {
            heartbeatsOf(cluster).hearOfFleets(at, now);
        }
        for (FactKind heard : heartbeat.getAllKinds() ? FactKind.ESSENTIAL : List.of(kind)) {
            heartbeatsOf(cluster).hear(heard, at, heartbeat.getExceptNamespaces(), now);
        }
        if (!freshness.getOrDefault(cluster, false)) {
            reviewFreshness(cluster, now);
        }
    }

    /** Wakes the cluster's rollouts when its freshness changes, and returns whether it is fresh. */
    private boolean reviewFreshness(String cluster, long now) {
        boolean fresh = heartbeatsOf(cluster).isFresh(now);
        if ((fresh || now >= freshnessKnownBy || freshness.containsKey(cluster))
                && !Objects.equals(freshness.put(cluster, fresh), fresh)) {
            wake(cluster, key -> true, now);
        }
        Set<String> stale = heartbeatsOf(cluster).staleNamespaces(now);
        Set<String> before = Objects.requireNonNullElse(staleNamespaces.put(cluster, stale), Set.of());
        if (!stale.equals(before)) {
            wake(cluster, key -> stale.contains(key.namespace()) != before.contains(key.namespace()), now);
        }
        if (heartbeatsOf(cluster).vouchForFleets(now) ? withFleets.add(cluster) : withFleets.remove(cluster)) {
            wake(cluster, RolloutKey::isNativeFleet, now);
        }
        return fresh;
    }

    private void wake(String cluster, Predicate<RolloutKey> concerned, long now) {
        rollouts.values().stream()
                .filter(rollout -> rollout.key().cluster().equals(cluster) && concerned.test(rollout.key()))
                .forEach(rollout -> schedule(rollout, now));
    }

    private void decide(Rollout rollout, long now) {
        RolloutKey key = rollout.key();
        reviewFreshness(key.cluster(), now);
        if (!freshness.containsKey(key.cluster())) {
            schedule(rollout, Times.NEVER);
            return;
        }
        Heartbeats heard = heartbeatsOf(key.cluster());
        boolean fresh =
                heard.isFresh(key.namespace(), now) && (!key.isNativeFleet() || withFleets.contains(key.cluster()));
        leaders.poll(rollout, now).ifPresent(survey -> rollout.learn(survey, now));
        OptionalLong wakeAt = rollout.decide(storage, fresh, now, heard.seenUpTo(key.namespace()));
        if (wakeAt.isEmpty()) {
            forget(rollout);
            return;
        }
        // A release that has just begun to wait asks at once.
        boolean hasNews = leaders.poll(rollout, now).isPresent();
        schedule(rollout, hasNews ? now + 1 : Math.max(now + 1, wakeAt.getAsLong()));
        storage.save(key, rollout::toStored);
    }

    private Rollout remember(Rollout rollout) {
        rollouts.put(rollout.key(), rollout);
        byWakeTime.add(rollout);
        heartbeatsOf(rollout.key().cluster());
        return rollout;
    }

    private void forget(Rollout rollout) {
        RolloutKey key = rollout.key();
        if (rollout.machine().summary().common().published() != null) {
            outputs.state(key, null);
        }
        for (FactKind kind : FactKind.values()) {
            EntryStore entries = storage.entries(key, kind);
            entries.forEach((id, entry) -> entries.remove(id));
        }
        storage.delete(key);
        leaders.forget(key);
        byWakeTime.remove(rollout);
        rollouts.remove(key);
    }

    private void schedule(Rollout rollout, long moment) {
        if (moment != rollout.wakeAt()) {
            byWakeTime.remove(rollout);
            rollout.setWakeAt(moment);
            byWakeTime.add(rollout);
        }
    }

    private Heartbeats heartbeatsOf(String cluster) {
        return heartbeats.computeIfAbsent(cluster, name -> new Heartbeats());
    }
}
