package dev.rollstream.orchestrator.engine;

import dev.rollstream.core.fleet.view.Leader;
import dev.rollstream.core.fleet.view.LeaderReport;
import dev.rollstream.core.fleet.view.LeaderReport.State;
import dev.rollstream.core.fleet.view.LeaderSurvey;
import dev.rollstream.core.fleet.wave.Inquiry;
import dev.rollstream.orchestrator.wire.LeaderMessages;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.LeaderAnswer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Asks the leaders of one waiting release how far they are, and sums up their answers.
 *
 * <p>A leader may be in another partition, and so with another orchestrator. A question therefore goes through Kafka under
 * the leader's key, and its answer under the follower's. A leader's last published state would not do: it says nothing of
 * the undo that its orchestrator, back from a crash, has yet to read.
 *
 * <p>Like heartbeats, answers soon count for nothing and are kept only in the heap, so whatever is lost is simply asked
 * again. Only their sum is journaled, when it changes.
 */
final class LeaderPoll {
    static final long LIFETIME_MILLIS = 15_000;

    private static final long INTERVAL_MILLIS = 4_000;
    private static final int MOST_ASKED = 100;

    private final RolloutKey follower;
    private final Inquiry inquiry;
    private final Outputs outputs;
    private final long beganAt;
    private final Map<RolloutKey, Long> askedAt = new HashMap<>();
    private final Map<RolloutKey, LeaderAnswer> answers = new HashMap<>();

    LeaderPoll(RolloutKey follower, Inquiry inquiry, Outputs outputs, long now) {
        this.follower = follower;
        this.inquiry = inquiry;
        this.outputs = outputs;
        this.beganAt = now;
    }

    Inquiry inquiry() {
        return inquiry;
    }

    /** Sends the questions that are due: one in each interval of the clock, which the engine's ticks follow too. */
    void ask(long now) {
        Map<RolloutKey, RolloutKey> awaited = awaited(now);
        askedAt.keySet().retainAll(awaited.keySet());
        answers.keySet().retainAll(awaited.keySet());
        for (RolloutKey leader : awaited.keySet()) {
            if (!leader.equals(follower)
                    && now / INTERVAL_MILLIS > askedAt.getOrDefault(leader, 0L) / INTERVAL_MILLIS) {
                askedAt.put(leader, now);
                outputs.event(leader, LeaderMessages.question(follower, inquiry.images(), now));
            }
        }
    }

    void hear(RolloutKey leader, LeaderAnswer answer) {
        if (askedAt.containsKey(leader) && answer.getQuestion().getImages().equals(inquiry.images())) {
            answers.merge(leader, answer, (last, next) -> askedAt(next) < askedAt(last) ? last : next);
        }
    }

    /** Until the first answers are due, the {@code last} survey stands in for them, so that a restart changes no status. */
    LeaderSurvey survey(@Nullable LeaderSurvey last, long now) {
        boolean young = now < beganAt + LIFETIME_MILLIS;
        LeaderSurvey known = young && last != null && last.releaseStartedAt() == inquiry.releaseStartedAt()
                ? last
                : new LeaderSurvey(0, List.of(), List.of());
        Map<RolloutKey, RolloutKey> awaited = awaited(now);
        boolean incomplete = awaited.keySet().stream()
                .anyMatch(leader ->
                        !leader.equals(follower) && answerOf(leader, now).isEmpty());
        return new LeaderSurvey(
                inquiry.releaseStartedAt(),
                inquiry.leaders().stream()
                        .map(leader -> answerOf(LeaderMessages.keyOf(leader, follower), now)
                                .map(answer -> report(leader, answer, now))
                                .orElseGet(() -> withoutAnswer(known.of(leader), young)))
                        .toList(),
                awaited.containsKey(follower) ? cycle(awaited) : incomplete ? known.cycle() : List.of());
    }

    /** A proof is only as new as the leader's view, whenever it was asked for. */
    private static LeaderReport report(Leader leader, LeaderAnswer answer, long now) {
        State state = LeaderMessages.state(answer);
        Instant since = answer.getSoakingSince();
        if (state != State.SOAKING || since == null) {
            return new LeaderReport(leader, state == State.PROVED ? State.UNKNOWN : state, 0, answer.getDetail());
        }
        long endsAt = since.toEpochMilli() + 1000L * leader.soakSeconds();
        long seenUpTo = answer.getSeenUpTo().toEpochMilli();
        return seenUpTo >= endsAt && now < seenUpTo + LIFETIME_MILLIS
                ? new LeaderReport(leader, State.PROVED, 0, "has proved these images")
                : new LeaderReport(
                        leader, State.SOAKING, endsAt, "is soaking these images for " + leader.soakSeconds() + " s");
    }

    private LeaderReport withoutAnswer(LeaderReport last, boolean young) {
        Leader leader = last.leader();
        if (LeaderMessages.keyOf(leader, follower).equals(follower)) {
            return new LeaderReport(leader, State.WAITING, 0, "is this rollout itself");
        } else if (young) {
            return last.state() == State.PROVED ? LeaderReport.unknown(leader) : last;
        }
        return new LeaderReport(leader, State.UNANSWERED, 0, "no orchestrator answers for");
    }

    /** The leaders, and those that they wait for in turn, the nearest first. Each has the rollout that waits for it. */
    private Map<RolloutKey, RolloutKey> awaited(long now) {
        Map<RolloutKey, RolloutKey> awaitedBy = new LinkedHashMap<>();
        inquiry.leaders().forEach(leader -> awaitedBy.put(LeaderMessages.keyOf(leader, follower), follower));
        List<RolloutKey> found = new ArrayList<>(awaitedBy.keySet());
        for (int index = 0; index < found.size(); index++) {
            RolloutKey nearer = found.get(index);
            for (RolloutKey further :
                    answerOf(nearer, now).map(LeaderMessages::awaits).orElse(List.of())) {
                if ((found.size() < MOST_ASKED || further.equals(follower))
                        && awaitedBy.putIfAbsent(further, nearer) == null) {
                    found.add(further);
                }
            }
        }
        return awaitedBy;
    }

    private List<String> cycle(Map<RolloutKey, RolloutKey> awaitedBy) {
        List<String> cycle = new ArrayList<>();
        RolloutKey member = follower;
        do {
            cycle.add(0, member.placedName());
            member = awaitedBy.getOrDefault(member, follower);
        } while (!member.equals(follower));
        return cycle;
    }

    private Optional<LeaderAnswer> answerOf(RolloutKey leader, long now) {
        return Optional.ofNullable(answers.get(leader)).filter(answer -> now < askedAt(answer) + LIFETIME_MILLIS);
    }

    private static long askedAt(LeaderAnswer answer) {
        return answer.getQuestion().getAskedAt().toEpochMilli();
    }
}
