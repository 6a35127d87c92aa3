package dev.rollstream.ingest.observation;

import dev.rollstream.ingest.group.GroupPoll;
import dev.rollstream.ingest.group.SelectionPoll;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.ObjectVersion;
import dev.rollstream.schemas.avro.Observation;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The states of groups and selections that wait to be sent. Each is whole, so only a rollout's latest is kept. */
final class GroupQueue {
    /** Polls are at most 5 s apart, so a state that does not change is still sent every 10 s. */
    private static final Duration REPEAT_AFTER = Duration.ofSeconds(5);

    private record Poll(RolloutKey key, String name, Instant began, long version, ObjectState state) {}

    private final Map<RolloutKey, Poll> unsent = new LinkedHashMap<>();
    private final Map<RolloutKey, Poll> sent = new HashMap<>();

    void offer(GroupPoll poll) {
        var state = new ObjectState();
        state.setGroup(poll.state());
        offer(new Poll(poll.key(), poll.group(), poll.began(), poll.version(), state));
    }

    void offer(SelectionPoll poll) {
        var state = new ObjectState();
        state.setSelection(poll.state());
        offer(new Poll(poll.key(), poll.name(), poll.began(), poll.version(), state));
    }

    private void offer(Poll poll) {
        Poll last = sent.get(poll.key());
        boolean news = last == null
                || !last.state().equals(poll.state())
                || Duration.between(last.began(), poll.began()).abs().compareTo(REPEAT_AFTER) >= 0;
        if (news || unsent.containsKey(poll.key())) {
            unsent.put(poll.key(), poll);
        }
    }

    /** What was sent may not have arrived, so the next poll is news. */
    void doubt(RolloutKey key) {
        sent.remove(key);
    }

    void doubtAll() {
        sent.clear();
    }

    void forget(RolloutKey key) {
        unsent.remove(key);
        sent.remove(key);
    }

    void keepOnly(Set<RolloutKey> keys) {
        unsent.keySet().retainAll(keys);
        sent.keySet().retainAll(keys);
    }

    int size() {
        return unsent.size();
    }

    Optional<Outgoing> take() {
        if (unsent.isEmpty()) {
            return Optional.empty();
        }
        Poll poll = unsent.values().iterator().next();
        unsent.remove(poll.key());
        sent.put(poll.key(), poll);
        var group = new ObjectVersion(poll.name(), poll.name(), poll.version(), poll.state());
        return Optional.of(new Outgoing(
                poll.key(),
                new Observation(poll.began(), ObjectKind.GROUP, group, null, false, List.of(), false),
                null));
    }
}
