package dev.rollstream.sim.agones;

/**
 * A GameServerSet.
 *
 * @param settings stands for scheduling, priorities and allocationOverflow
 * @param overflow whether it has an allocationOverflow
 * @param closing whether it has a deletion timestamp
 */
public record SimSet(
        String name,
        String uid,
        long version,
        long generation,
        Template template,
        int replicas,
        String settings,
        boolean overflow,
        boolean closing,
        Hold hold,
        Status status)
        implements Stored {

    /** Whether a finalizer of its maker's keeps it once the garbage collector has orphaned its servers. */
    public enum Hold {
        NONE,
        FINALIZER,
        ONLY_THE_FINALIZER
    }

    /** What Agones last reported of it. */
    public record Status(int replicas, int ready, int reserved, int allocated) {
        public static final Status EMPTY = new Status(0, 0, 0, 0);
    }

    public SimSet withSpec(int replicas, String settings, boolean overflow) {
        boolean same = replicas == this.replicas && settings.equals(this.settings) && overflow == this.overflow;
        return new SimSet(
                name,
                uid,
                version,
                same ? generation : generation + 1,
                template,
                replicas,
                settings,
                overflow,
                closing,
                hold,
                status);
    }

    public SimSet withHold(Hold hold) {
        return new SimSet(
                name, uid, version, generation, template, replicas, settings, overflow, closing, hold, status);
    }

    public SimSet withStatus(Status status) {
        return new SimSet(
                name, uid, version, generation, template, replicas, settings, overflow, closing, hold, status);
    }

    /** Kubernetes counts a deletion timestamp as a new generation. */
    public SimSet closed() {
        return new SimSet(
                name, uid, version, generation + 1, template, replicas, settings, overflow, true, hold, status);
    }

    public SimSet stamped(String uid, long version) {
        return new SimSet(
                name, uid, version, generation, template, replicas, settings, overflow, closing, hold, status);
    }
}
