package dev.rollstream.ingest.observation;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.ObjectVersion;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.PrePullSurvey;
import dev.rollstream.schemas.avro.SignalState;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * The answers that wait to be sent, in order. A pass does not replace a failure before it, so a check that failed while
 * Kafka was away still counts. One that is lost is not made up for: its question is asked again.
 */
final class SignalQueue {
    private static final int CAPACITY = 10_000;
    private static final String SURVEY = "prePull";

    private final Deque<Outgoing> queue = new ArrayDeque<>();

    void offer(RolloutKey key, SignalState answer) {
        var state = new ObjectState();
        state.setSignal(answer);
        add(key, answer.getId(), answer.getAskedAt(), state);
    }

    /** It replaces one that is still waiting, since surveys go on while Kafka is away and would crowd out the answers. */
    void offer(RolloutKey key, PrePullSurvey survey) {
        queue.removeIf(waiting -> waiting.key().equals(key)
                && waiting.value().getObject() != null
                && waiting.value().getObject().getUid().equals(SURVEY));
        var state = new ObjectState();
        state.setPrePull(survey);
        add(key, SURVEY, survey.getAt(), state);
    }

    private void add(RolloutKey key, String id, Instant at, ObjectState state) {
        if (queue.size() >= CAPACITY) {
            queue.remove();
        }
        var signal = new ObjectVersion(id, id, at.toEpochMilli(), state);
        queue.add(
                new Outgoing(key, new Observation(at, ObjectKind.SIGNAL, signal, null, false, List.of(), false), null));
    }

    int size() {
        return queue.size();
    }

    Optional<Outgoing> take() {
        return Optional.ofNullable(queue.poll());
    }
}
