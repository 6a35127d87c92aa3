package dev.rollstream.sim.agones;

import org.jspecify.annotations.Nullable;

/** The servers that one set owns and that are not on their way out, as the set controller groups them. */
final class SetMembers {
    final Pool booting = new Pool();
    final Pool ready = new Pool();
    final Pool reserved = new Pool();
    final Pool unmarked = new Pool();
    final Pool marked = new Pool();
    final Pool unhealthy = new Pool();

    @Nullable
    Pool poolOf(SimServer server) {
        return switch (server.stage()) {
            case STARTING, SCHEDULED -> booting;
            case READY -> ready;
            case RESERVED -> reserved;
            case ALLOCATED -> server.overflow() == SimServer.Overflow.NONE ? unmarked : marked;
            case UNHEALTHY -> unhealthy;
            case SHUTDOWN, DELETING -> null;
        };
    }

    int idle() {
        return booting.size() + ready.size();
    }

    int allocated() {
        return unmarked.size() + marked.size();
    }

    /** What counts toward spec.replicas. */
    int up() {
        return idle() + allocated() + reserved.size();
    }

    SimSet.Status status() {
        return new SimSet.Status(up() + unhealthy.size(), ready.size(), reserved.size(), allocated());
    }
}
