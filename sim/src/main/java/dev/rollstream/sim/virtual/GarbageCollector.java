package dev.rollstream.sim.virtual;

import dev.rollstream.sim.agones.Change;
import dev.rollstream.sim.agones.SimServer;
import dev.rollstream.sim.agones.SimSet;
import dev.rollstream.sim.agones.World;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Kubernetes' garbage collector, for sets. It lists a closing set's servers once, strips them of their owner a few at a
 * time, and then lets the set go. A server whose owner is gone is deleted, match or not.
 */
final class GarbageCollector {
    private final World world;
    private final Map<String, Map<String, SimServer>> dependents = new HashMap<>();
    private final Set<String> owners = new HashSet<>();
    private int batch = 2;
    private Duration interval = Duration.ofMillis(100);

    GarbageCollector(World world) {
        this.world = world;
        world.sets().listen(this::setChanged);
        world.servers().listen(this::serverChanged);
    }

    void setPace(int batch, Duration interval) {
        this.batch = batch;
        this.interval = interval;
    }

    private void setChanged(Change<SimSet> change) {
        SimSet set = change.latest();
        SimSet before = change.before();
        if (before == null) {
            owners.add(set.uid());
        } else if (change.after() == null) {
            owners.remove(set.uid());
            collectLater(set.uid());
        } else if (set.closing() && !before.closing()) {
            Deque<SimServer> listed = new ArrayDeque<>(dependentsOf(set.uid()));
            world.timeline().after(interval, () -> orphan(set, listed));
        }
    }

    private void serverChanged(Change<SimServer> change) {
        SimServer server = change.latest();
        String was = change.before() == null ? null : change.before().setUid();
        String is = change.after() == null ? null : server.setUid();
        if (was != null && is == null) {
            dependents.computeIfPresent(was, (uid, servers) -> {
                servers.remove(server.uid());
                return servers.isEmpty() ? null : servers;
            });
        } else if (was == null && is != null) {
            dependents.computeIfAbsent(is, uid -> new LinkedHashMap<>()).put(server.uid(), server);
            if (!owners.contains(is)) {
                collectLater(is);
            }
        }
    }

    private void orphan(SimSet set, Deque<SimServer> listed) {
        if (!owners.contains(set.uid())) {
            return;
        }
        for (int stripped = 0; stripped < batch && !listed.isEmpty(); stripped++) {
            world.servers().update(listed.remove(), found -> found.setUid() != null, SimServer::orphaned);
        }
        if (!listed.isEmpty()) {
            world.timeline().after(interval, () -> orphan(set, listed));
        } else if (set.hold() == SimSet.Hold.NONE) {
            world.sets().deleteNow(set);
        } else {
            world.sets().update(set, found -> true, found -> found.withHold(SimSet.Hold.ONLY_THE_FINALIZER));
        }
    }

    private void collectLater(String owner) {
        world.timeline().after(interval, () -> List.copyOf(dependentsOf(owner)).forEach(world.servers()::delete));
    }

    private Collection<SimServer> dependentsOf(String owner) {
        return dependents.getOrDefault(owner, Map.of()).values();
    }
}
