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
        Status status)
        implements Stored {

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
                status);
    }

    public SimSet withStatus(Status status) {
        return new SimSet(name, uid, version, generation, template, replicas, settings, overflow, closing, status);
    }

    /** Kubernetes counts a deletion timestamp as a new generation. */
    public SimSet closed() {
        return new SimSet(name, uid, version, generation + 1, template, replicas, settings, overflow, true, status);
    }

    public SimSet stamped(String uid, long version) {
        return new SimSet(name, uid, version, generation, template, replicas, settings, overflow, closing, status);
    }
}
