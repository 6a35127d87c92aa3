package dev.rollstream.sim.agones;

/**
 * A pod that is not a game server's.
 *
 * @param app its Deployment or DaemonSet
 */
public record OtherPod(
        String name, String uid, long version, String app, boolean daemon, String node, boolean terminating)
        implements Stored {
    public OtherPod deleted() {
        return new OtherPod(name, uid, version, app, daemon, node, true);
    }

    public OtherPod stamped(String uid, long version) {
        return new OtherPod(name, uid, version, app, daemon, node, terminating);
    }
}
