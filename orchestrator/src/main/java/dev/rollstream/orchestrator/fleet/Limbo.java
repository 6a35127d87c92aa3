package dev.rollstream.orchestrator.fleet;

import dev.rollstream.orchestrator.fleet.Decision.News;
import dev.rollstream.orchestrator.plan.Action;
import dev.rollstream.orchestrator.plan.Step;
import dev.rollstream.orchestrator.view.Timeline;
import java.util.List;

/**
 * A key with no rollout to run: its snapshots are not all in yet, or the rollout is gone.
 *
 * @param since to be passed in next time; 0 at first
 */
public record Limbo(long since, List<Step> steps, News news, long wakeAt) {
    private static final long SNAPSHOT_PATIENCE_MILLIS = 5_000;

    /** Long enough for the last events of a deleted rollout to find its deletions still remembered. */
    private static final long FORGET_AFTER_MILLIS = 600_000;

    /** Asks again while ingest is heard from, and gives up on a key that no ingest answers for. */
    public static Limbo awaitingSnapshots(long began, boolean fresh, long now) {
        long since = began == 0 ? now : began;
        if (!fresh) {
            return new Limbo(0, List.of(), News.NONE, Timeline.NEVER);
        } else if (now >= since + FORGET_AFTER_MILLIS) {
            return new Limbo(since, List.of(), News.FORGET, Timeline.NEVER);
        } else if (now >= since + SNAPSHOT_PATIENCE_MILLIS) {
            Step ask = new Step(Action.Task.RESEND_SNAPSHOTS, "a snapshot of its objects is missing");
            return new Limbo(since, List.of(ask), News.NONE, Timeline.NEVER);
        }
        return new Limbo(since, List.of(), News.NONE, since + SNAPSHOT_PATIENCE_MILLIS);
    }

    public static Limbo gone(long began, long now) {
        if (began == 0) {
            return new Limbo(now, List.of(), News.TOMBSTONE, now + FORGET_AFTER_MILLIS);
        }
        long forgetAt = began + FORGET_AFTER_MILLIS;
        return new Limbo(began, List.of(), now >= forgetAt ? News.FORGET : News.NONE, forgetAt);
    }
}
