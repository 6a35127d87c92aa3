package dev.rollstream.sim.disorder;

import dev.rollstream.core.fleet.FleetRolloutSummary;
import dev.rollstream.core.fleet.plan.FleetAction;
import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.Server;
import dev.rollstream.core.fleet.view.ServerSet;
import dev.rollstream.core.fleet.view.ServerStage;
import dev.rollstream.core.rollout.Action;
import dev.rollstream.core.rollout.Decision;
import dev.rollstream.core.rollout.Fact;
import dev.rollstream.core.rollout.FactKind;
import dev.rollstream.core.rollout.Input;
import dev.rollstream.core.rollout.IssuedCommand;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;

/**
 * The orchestrator's real decisions about a fleet whose sets are three queues, for stories that are too long to play often
 * in the {@link ClosedLoop}. It has no Kafka, actuator, pods or faults. Decisions come 5 to 30 s late, and a set
 * that shrinks gives up its Ready servers first, so players fare no better than they would there.
 */
final class DecidedFleet {

    private static final long DECISION_MILLIS = 30_000;
    /** After an edit, or an allocation on an older revision, whose buffer is the small one. */
    private static final long PROMPT_DECISION_MILLIS = 5_000;

    private record Match(long endsAt, Server server, Pool pool) {}

    private final long bootMillis;
    private final Map<String, Pool> pools = new TreeMap<>();
    private final PriorityQueue<Match> matches = new PriorityQueue<>(Comparator.comparingLong(Match::endsAt));
    private FleetRolloutSummary summary = FleetRolloutSummary.EMPTY;
    private FleetSpec spec;
    private long now = 1_000_000;
    private long decidesAt = now;
    private long idleMillis;

    DecidedFleet(long bootMillis) {
        this.bootMillis = bootMillis;
        FactKind.ESSENTIAL.forEach(kind -> summary = summary.fold(new Input.Synced(now, kind, true)));
        summary = summary.fold(new Input.Freshness(now, true));
    }

    void apply(FleetSpec spec) {
        change(this.spec, spec);
        this.spec = spec;
        decideSoon();
    }

    void pass(long millis) {
        for (long end = now + millis; now < end; ) {
            long next = Math.min(
                    end,
                    Math.min(decidesAt, matches.isEmpty() ? end : matches.peek().endsAt()));
            int idle = 0;
            for (Pool pool : pools.values()) {
                next = Math.min(next, pool.nextUpAt());
                idle += pool.idle();
            }
            idleMillis += idle * (next - now);
            now = next;
            pools.values().forEach(Pool::finishBoots);
            while (!matches.isEmpty() && matches.peek().endsAt() <= now) {
                Match over = matches.remove();
                over.pool().end(over.server());
            }
            if (now >= decidesAt) {
                decide();
            }
        }
    }

    /** False if the revision has no Ready server. */
    boolean allocate(String revision, long matchMillis) {
        if (!revision.equals(spec.revision())) {
            decideSoon();
        }
        return hasReady(revision) && matches.add(pools.get(revision).startMatch(matchMillis));
    }

    boolean hasReady(String revision) {
        return pools.containsKey(revision) && !pools.get(revision).ready.isEmpty();
    }

    boolean isOpen(String revision) {
        return pools.get(revision).open;
    }

    long now() {
        return now;
    }

    /** The time that servers have spent booting or Ready, added up. */
    long idleMillis() {
        return idleMillis;
    }

    private void decideSoon() {
        decidesAt = Math.min(decidesAt, now + PROMPT_DECISION_MILLIS);
    }

    private void decide() {
        decidesAt = now + DECISION_MILLIS;
        Decision<FleetRolloutSummary> decision = summary.decide("", now, now);
        summary = decision.next();
        for (IssuedCommand command : decision.commands()) {
            carryOut(command.planned().action());
            summary = summary.fold(new Input.Answered(now, command.id(), Input.Result.APPLIED, ""));
        }
    }

    private void carryOut(Action action) {
        if (action instanceof FleetAction.Open open) {
            pools.computeIfAbsent(open.revision(), Pool::new).scale(open.replicas());
        } else if (action instanceof FleetAction.Grow grow) {
            pools.get(grow.set().uid()).scale(grow.replicas());
        } else if (action instanceof FleetAction.Shrink shrink) {
            pools.get(shrink.set().uid()).scale(shrink.replicas());
        } else if (action instanceof FleetAction.Close close) {
            pools.get(close.set().uid()).open = false;
        } else if (!(action instanceof Action.WriteStatus || action instanceof FleetAction.Admit)) {
            throw new IllegalStateException("this model cannot carry out " + action);
        }
    }

    private void change(Fact before, Fact after) {
        summary = summary.fold(new Input.Changed(now, "", before, after));
    }

    /** A set and its servers. Its name, its uid and its revision are all the same, as in {@code v0@7}. */
    private final class Pool {
        private final String revision;
        private final Deque<Server> booting = new ArrayDeque<>();
        private final Deque<Server> ready = new ArrayDeque<>();
        private ServerSet set;
        private int held;
        private boolean open = true;

        Pool(String revision) {
            this.revision = revision;
        }

        int idle() {
            return booting.size() + ready.size();
        }

        long nextUpAt() {
            return booting.isEmpty() ? Long.MAX_VALUE : booting.peek().since() + bootMillis;
        }

        void finishBoots() {
            while (nextUpAt() <= now) {
                ready.add(server(ServerStage.READY, now));
                change(booting.remove(), ready.getLast());
            }
        }

        Match startMatch(long millis) {
            Server taken = ready.remove();
            var match = new Match(now + millis, server(ServerStage.ALLOCATED, taken.since()), this);
            held++;
            change(taken, match.server());
            return match;
        }

        void end(Server server) {
            held--;
            change(server, null);
            fill();
        }

        void scale(int replicas) {
            ServerSet before = set;
            long generation = before == null ? 1 : before.generation() + 1;
            Map<String, String> labels = Map.of(Manifest.PROTOCOL, Manifest.protocolOf(revision));
            set = new ServerSet(revision, revision, generation, revision, replicas, "", false, false, labels, null);
            change(before, set);
            while (idle() > Math.max(0, replicas - held)) {
                change(ready.isEmpty() ? booting.removeLast() : ready.remove(), null);
            }
            fill();
        }

        private void fill() {
            while (open && held + idle() < set.replicas()) {
                booting.add(server(ServerStage.BOOTING, now));
                change(null, booting.getLast());
            }
        }

        private Server server(ServerStage stage, long since) {
            return new Server(revision, stage, revision, false, false, false, true, since);
        }
    }
}
