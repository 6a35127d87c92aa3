package dev.rollstream.sim.agones;

import java.time.Duration;
import java.util.Random;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What an image does when it is run.
 *
 * @param pulls false leaves its pods in ImagePullBackOff
 * @param bootChance the share of its servers that get Ready; the others hang
 * @param bootTime from a running pod to Ready
 * @param uptime from Ready to a crash, be there a match or not; null for never
 * @param healthTimeout how long a hung server lasts before it is Unhealthy; null for ever
 */
public record Behaviour(
        boolean pulls,
        double bootChance,
        Function<Random, Duration> bootTime,
        @Nullable Function<Random, Duration> uptime,
        @Nullable Duration healthTimeout) {

    public static Behaviour bootsIn(Duration time) {
        return bootsIn(random -> time);
    }

    public static Behaviour bootsIn(Function<Random, Duration> time) {
        return new Behaviour(true, 1, time, null, null);
    }

    /** Its pods run, and never get Ready. */
    public static Behaviour hangs() {
        return bootsIn(Duration.ZERO).onlySometimes(0);
    }

    public static Behaviour cannotBePulled() {
        return new Behaviour(false, 0, random -> Duration.ZERO, null, null);
    }

    public Behaviour onlySometimes(double chance) {
        return new Behaviour(pulls, chance, bootTime, uptime, healthTimeout);
    }

    public Behaviour crashingAfter(Duration time) {
        return crashingAfter(random -> time);
    }

    public Behaviour crashingAfter(Function<Random, Duration> time) {
        return new Behaviour(pulls, bootChance, bootTime, time, healthTimeout);
    }

    public Behaviour unhealthyIfHungFor(Duration time) {
        return new Behaviour(pulls, bootChance, bootTime, uptime, time);
    }
}
