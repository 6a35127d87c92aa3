package dev.rollstream.ingest.observation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.core.ledger.Digest;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.ObjectVersion;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.SnapshotRef;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One key and one kind, as a consumer rebuilds them: the highest version wins, and a whole snapshot sweeps. */
final class Reader {
    private final Map<String, ObjectVersion> objects = new HashMap<>();
    private final Map<Long, Set<String>> members = new HashMap<>();
    private final Map<Long, Integer> counts = new HashMap<>();
    private long sweptTo;

    void read(Observation value) {
        ObjectVersion object = value.getObject();
        SnapshotRef snapshot = value.getSnapshot();
        if (object != null) {
            keepIfNewer(object, snapshot == null ? object.getVersion() : snapshot.getVersion());
        }
        if (snapshot == null) {
            return;
        }
        long version = snapshot.getVersion();
        Set<String> seen = members.computeIfAbsent(version, unused -> new HashSet<>());
        if (object != null) {
            assertThat(object.getVersion()).isLessThanOrEqualTo(version);
            seen.add(object.getUid());
        }
        assertThat(counts.computeIfAbsent(version, unused -> snapshot.getCount()))
                .as("one version has one set of members")
                .isEqualTo(snapshot.getCount())
                .isGreaterThanOrEqualTo(seen.size());
        if (object == null && seen.size() == snapshot.getCount() && version > sweptTo) {
            sweptTo = version;
            objects.values().removeIf(known -> known.getVersion() <= version && !seen.contains(known.getUid()));
        }
    }

    Map<String, ObjectState> present() {
        return objects.values().stream()
                .filter(object -> object.getState() != null)
                .collect(Collectors.toMap(ObjectVersion::getUid, ObjectVersion::getState));
    }

    long digest() {
        Digest digest = Digest.EMPTY;
        for (ObjectVersion object : objects.values()) {
            digest = object.getState() == null ? digest : digest.with(object.getName(), object.getVersion());
        }
        return digest.sum();
    }

    private void keepIfNewer(ObjectVersion object, long trueAt) {
        ObjectVersion known = objects.get(object.getUid());
        boolean newer = known == null
                || object.getVersion() > known.getVersion()
                || (object.getVersion() == known.getVersion() && object.getState() == null);
        if (newer && trueAt > sweptTo) {
            objects.put(object.getUid(), object);
        }
    }
}
