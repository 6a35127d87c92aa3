package dev.rollstream.dashboard;

import dev.rollstream.schemas.avro.RolloutState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The times for which a rollout has no counts: nothing was decided, its view was stale, or its state had no figures.
 *
 * <p>They are kept apart from the samples, so that thinning those never draws an outage as measured.
 */
final class Outages {
    static final int MOST_KEPT = 200;

    /** A view is called stale only when it has been late for this long. */
    static final Duration STALE_AFTER = Duration.ofSeconds(15);

    /** {@code until} is null while it lasts. The names of the components are those of the API. */
    record Outage(Instant from, @Nullable Instant until) {}

    private record Ended(Instant from, Instant until) {}

    private final List<Ended> ended = new ArrayList<>();
    private @Nullable Instant lastingSince;
    private @Nullable Instant resumedAt;

    void addUnattended(Instant from, Instant until) {
        add(from, until);
        resumedAt = until;
    }

    void accept(RolloutState state) {
        Instant at = state.getUpdatedAt();
        // An orchestrator that resumes first waits for heartbeats. If no state follows, nothing had changed.
        if (resumedAt != null && at.isBefore(resumedAt.plus(STALE_AFTER.multipliedBy(2)))) {
            add(resumedAt, at);
        }
        resumedAt = null;
        if (lastingSince == null) {
            lastingSince = unmeasuredSince(state);
        } else if (unmeasuredSince(state) == null) {
            add(lastingSince, at);
            lastingSince = null;
        }
    }

    void clear() {
        ended.clear();
        lastingSince = null;
        resumedAt = null;
    }

    /**
     * Oldest first, and none overlaps another.
     *
     * @param latest which can be ahead of the journal
     * @param unconfirmedSince null while an orchestrator is known to be deciding for the rollout
     */
    List<Outage> since(Instant since, RolloutState latest, @Nullable Instant unconfirmedSince) {
        Instant lasting = earlier(earlier(lastingSince, unmeasuredSince(latest)), unconfirmedSince);
        List<Outage> all = new ArrayList<>();
        for (Ended outage : ended) {
            if (lasting != null && !outage.until().isBefore(lasting)) {
                lasting = earlier(lasting, outage.from());
            } else if (outage.until().isAfter(since)) {
                all.add(new Outage(outage.from(), outage.until()));
            }
        }
        if (lasting != null) {
            all.add(new Outage(lasting, null));
        }
        return all;
    }

    private static @Nullable Instant unmeasuredSince(RolloutState state) {
        if (!state.getFresh()) {
            return state.getUpdatedAt().minus(STALE_AFTER);
        }
        return state.getFleet() == null && state.getNodes() == null ? state.getUpdatedAt() : null;
    }

    private static @Nullable Instant earlier(@Nullable Instant one, @Nullable Instant other) {
        return one == null || (other != null && other.isBefore(one)) ? other : one;
    }

    private void add(Instant from, Instant until) {
        ended.add(new Ended(from, until));
        while (ended.size() > 1 && gapBefore(ended.size() - 1).compareTo(Duration.ZERO) <= 0) {
            joinToPrevious(ended.size() - 1);
        }
        if (ended.size() > MOST_KEPT) {
            joinToPrevious(IntStream.range(1, ended.size())
                    .boxed()
                    .min(Comparator.comparing(this::gapBefore))
                    .orElseThrow());
        }
    }

    private Duration gapBefore(int index) {
        return Duration.between(ended.get(index - 1).until(), ended.get(index).from());
    }

    private void joinToPrevious(int index) {
        Ended later = ended.remove(index);
        Ended first = ended.get(index - 1);
        ended.set(
                index - 1,
                new Ended(
                        Collections.min(List.of(first.from(), later.from())),
                        Collections.max(List.of(first.until(), later.until()))));
    }
}
