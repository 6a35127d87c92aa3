package dev.rollstream.core.fleet.census;

import dev.rollstream.core.fleet.view.Counts;
import dev.rollstream.core.fleet.view.NoticeCounts;
import dev.rollstream.core.fleet.view.PodCounts;
import dev.rollstream.core.fleet.view.ServerSet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One revision's servers at one moment.
 *
 * @param open the set that replaces its servers, if it has one
 * @param inSet the servers of that set
 * @param loose all its other servers; nothing replaces them, and they are retired one by one
 * @param atRiskInSet Ready servers that Agones may take because the open set has been scaled down
 * @param atRiskLoose the same for sets that were scaled down and then closed
 * @param shared whether its servers have Counters, Lists or labels of their own, and so may be allocated again while they are held
 */
public record RevisionServers(
        String revision,
        @Nullable ServerSet open,
        Counts inSet,
        Counts loose,
        int atRiskInSet,
        int atRiskLoose,
        boolean shared,
        PodCounts pods,
        NoticeCounts notices,
        Health health) {
    private static final int UP_PER_TOLERATED_CRASH = 10;

    /**
     * How its servers are doing.
     *
     * @param notYetAvailable Ready, but not yet for minReadySeconds
     * @param slowToBoot not Ready after two boot times, with or without a node
     * @param hung the same after {@link TimeLimits#hungMillis}, of a revision that is known to boot
     * @param taken taken by players so lately that a replacement cannot count yet
     * @param crashed crashed lately, after they had come up
     * @param crashesRecur whether servers have crashed that may have replaced crashed ones
     * @param failedLately whether any has lately crashed or failed to boot
     * @param upLately whether any has come up within two boot times
     * @param refusedLately whether any has lately failed without getting a node, as under a full quota
     * @param fetching waiting for their node to fetch the images
     * @param slowToFetch whether that has been seen to take long
     */
    public record Health(
            int notYetAvailable,
            int slowToBoot,
            int hung,
            int taken,
            int crashed,
            boolean crashesRecur,
            boolean failedLately,
            boolean upLately,
            boolean refusedLately,
            long lastUpAt,
            int fetching,
            boolean slowToFetch,
            TimeLimits limits) {}

    public Counts all() {
        return inSet.plus(loose);
    }

    /** The Ready servers that no write of ours has put at risk. */
    public int safeReady() {
        return inSet.ready() - atRiskInSet + loose.ready() - atRiskLoose;
    }

    /** The safe Ready servers that have stayed up for minReadySeconds. */
    public int available() {
        return Math.max(0, safeReady() - health.notYetAvailable());
    }

    /** The idle servers that exist, or that its set has been asked for. */
    public int idleOrOrdered() {
        return loose.idle() + Math.max(inSet.idle(), open == null ? 0 : open.replicas() - inSet.held());
    }

    /** The held servers that are open to players, less those that have only reserved themselves at boot. */
    public int heldAndOpen() {
        return Math.min(all().held(), all().acceptingHeld());
    }

    /** Those of them whose node is not draining. */
    public int heldAndStaying() {
        return Math.max(0, heldAndOpen() - all().displacedOpen());
    }

    /** The idle servers that are Ready, or can be expected to be. */
    public int idleOrComing(int aboutToBeOrdered) {
        return Math.max(
                all().ready(), Math.max(idleOrOrdered(), aboutToBeOrdered) - Math.max(health.slowToBoot(), heldUp()));
    }

    /** Servers that have a node and the images, and have been booting there for too long. */
    public int overdue() {
        return Math.max(0, health.slowToBoot() - heldUp());
    }

    /** Those of them that are to be replaced, unless they soon get Ready. */
    public int hung() {
        return Math.max(0, health.hung() - heldUp());
    }

    /**
     * The servers on their way to replace ones that players have just taken. On a busy fleet some spare servers are
     * always booting, so a rule that waited for Ready alone to reach the floor would wait for ever.
     */
    public int refilling() {
        return Math.min(onTheWay() + health.notYetAvailable(), health.taken());
    }

    /** Those of {@link #refilling} that a count of Ready servers lacks. */
    public int refillingAndNotReady() {
        return Math.min(onTheWay(), health.taken());
    }

    /** Those of them that are sure to outlast a shrinking of its set to so many idle servers. */
    public int refillingAfterShrinking(int idle) {
        int cancelled = Math.max(0, inSet.booting() - idle);
        return Math.min(Math.max(0, onTheWay() - cancelled), health.taken());
    }

    /** How much of the buffer this revision can be trusted to hold. */
    public int covered() {
        return Math.max(0, available() + refilling() - health.crashed());
    }

    public boolean crashesOften() {
        return health.crashed() > all().up() / UP_PER_TOLERATED_CRASH;
    }

    public boolean isFailing() {
        return health.failedLately() || overdue() > 0;
    }

    /** What is seen to keep its servers from getting Ready, in brackets after a space, or nothing. */
    public String obstacles() {
        List<String> causes = new ArrayList<>();
        pods.commonestWait().ifPresent(causes::add);
        if (health.refusedLately()) {
            causes.add("pods are refused: check quotas, admission policies and free ports");
        }
        if (pods.unschedulable() > 0) {
            causes.add(pods.unschedulable() + " Unschedulable");
        }
        if (health.fetching() > 0 && health.slowToFetch()) {
            causes.add(health.fetching() + " on nodes that are fetching the image");
        }
        return causes.isEmpty() ? "" : " (" + String.join(", ", causes) + ")";
    }

    /** Those on a draining node are about to be retired. */
    private int onTheWay() {
        Counts all = all();
        return Math.max(0, all.booting() - all.displacedBooting() - Math.max(health.slowToBoot(), heldUp()));
    }

    private int heldUp() {
        return pods.unschedulable() + health.fetching();
    }

    public boolean lacksRoom() {
        return pods.unschedulable() > 0 || health.refusedLately();
    }
}
