package dev.rollstream.sim.agones;

import org.jspecify.annotations.Nullable;

/** A GameServer's pod, which has its server's name. */
public record SimPod(
        String name,
        String uid,
        long version,
        Template template,
        @Nullable String node,
        Status status,
        boolean terminating)
        implements Stored {

    /** What the scheduler or its kubelet last said of it. */
    public enum Status {
        PENDING,
        UNSCHEDULABLE,
        /** Its node is fetching the image. */
        CONTAINER_CREATING,
        IMAGE_PULL_BACK_OFF,
        RUNNING,
        /** Its game exited with 0. */
        SUCCEEDED,
        /** Its game exited with another code. */
        FAILED,
        /** Its game was killed for its use of memory. */
        OOM_KILLED,
        /** It is Failed, with the DisruptionTarget condition. */
        DISRUPTED
    }

    static SimPod of(SimServer server) {
        return new SimPod(server.name(), "", 0, server.template(), null, Status.PENDING, false);
    }

    public boolean placed() {
        return node != null;
    }

    public boolean unschedulable() {
        return status == Status.UNSCHEDULABLE;
    }

    public boolean running() {
        return status == Status.RUNNING;
    }

    public boolean ended() {
        return status == Status.SUCCEEDED
                || status == Status.FAILED
                || status == Status.OOM_KILLED
                || status == Status.DISRUPTED;
    }

    public @Nullable String waitingReason() {
        return status == Status.IMAGE_PULL_BACK_OFF ? "ImagePullBackOff" : null;
    }

    SimPod boundTo(String node) {
        return new SimPod(name, uid, version, template, node, Status.PENDING, terminating);
    }

    SimPod withStatus(Status status) {
        return new SimPod(name, uid, version, template, node, status, terminating);
    }

    public SimPod deleted() {
        return new SimPod(name, uid, version, template, node, status, true);
    }

    public SimPod stamped(String uid, long version) {
        return new SimPod(name, uid, version, template, node, status, terminating);
    }
}
