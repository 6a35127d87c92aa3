package dev.rollstream.orchestrator.wire;

import static dev.rollstream.orchestrator.wire.AvroMapper.TO_AVRO;
import static dev.rollstream.orchestrator.wire.CoreMapper.TO_CORE;

import dev.rollstream.core.fleet.view.Leader;
import dev.rollstream.core.fleet.view.LeaderReport;
import dev.rollstream.core.fleet.wave.Standing;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.LeaderAnswer;
import dev.rollstream.schemas.avro.LeaderQuestion;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.ObjectVersion;
import dev.rollstream.schemas.avro.Observation;
import java.time.Instant;
import java.util.List;

/** The questions and answers between followers and leaders. A senseless one is refused with an {@link IllegalArgumentException}. */
public final class LeaderMessages {
    /** An answer repeats its question, and must fit a record. */
    private static final int LONGEST_QUESTION = 10_000;

    private LeaderMessages() {}

    public static Observation question(RolloutKey follower, List<String> images, long now) {
        var state = new ObjectState();
        state.setLeaderQuestion(new LeaderQuestion(follower.toString(), Instant.ofEpochMilli(now), images));
        return event(follower, state, now);
    }

    public static Observation answer(
            RolloutKey leader, LeaderQuestion question, Standing standing, long seenUpTo, long now) {
        var state = new ObjectState();
        state.setLeaderAnswer(new LeaderAnswer(
                leader.toString(),
                question,
                TO_AVRO.state(standing.state()),
                standing.detail(),
                Conversions.instantOrNull(standing.soakingSince()),
                Instant.ofEpochMilli(seenUpTo),
                standing.awaits().stream()
                        .map(further -> keyOf(further, leader).toString())
                        .toList()));
        return event(leader, state, now);
    }

    public static RolloutKey keyOf(Leader leader, RolloutKey follower) {
        return follower.of(TO_AVRO.leader(leader));
    }

    public static RolloutKey fleetKey(String text) {
        return RolloutKey.parse(text)
                .filter(RolloutKey::isFleet)
                .orElseThrow(() -> new IllegalArgumentException("a leader or a follower has no FleetRollout's key"));
    }

    public static void checkSize(LeaderQuestion question) {
        if (question.getImages().stream().mapToInt(image -> image.length() + 1).sum()
                        + question.getFollower().length()
                > LONGEST_QUESTION) {
            throw new IllegalArgumentException("the question has more than " + LONGEST_QUESTION + " characters");
        }
    }

    public static LeaderReport.State state(LeaderAnswer answer) {
        return TO_CORE.state(answer.getState());
    }

    public static List<RolloutKey> awaits(LeaderAnswer answer) {
        return answer.getAwaits().stream()
                .flatMap(key -> RolloutKey.parse(key).stream())
                .toList();
    }

    private static Observation event(RolloutKey sender, ObjectState state, long now) {
        var object = new ObjectVersion(sender.toString(), sender.name(), now, state);
        return new Observation(Instant.ofEpochMilli(now), ObjectKind.SIGNAL, object, null, false, List.of(), false);
    }
}
