package dev.rollstream.actuator.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.actuator.fleet.CachedSet;
import dev.rollstream.actuator.fleet.FleetCache;
import dev.rollstream.actuator.fleet.FleetCaches;
import dev.rollstream.actuator.fleet.OverflowOrder;
import dev.rollstream.kubernetes.Seen;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.SetState;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CacheFeedTest {
    private final FleetCaches caches = new FleetCaches();
    private final CacheFeed<CachedSet> feed =
            new CacheFeed<>(caches, key -> true, set -> key(set.rollout()), FleetCache::sets);

    private static RolloutKey key(String rollout) {
        return RolloutKey.fleet("default", "games", rollout);
    }

    private static Seen<CachedSet> set(String uid, String rollout, long version) {
        return new Seen<>(
                uid,
                "games",
                uid,
                rollout,
                version,
                new CachedSet(
                        uid,
                        uid,
                        version,
                        new SetState(1L, "new", 1, "", false, false, Map.of(), null),
                        OverflowOrder.USUAL,
                        true));
    }

    private List<String> setsOf(String rollout) {
        return caches.of(key(rollout)).sets().all().stream()
                .map(set -> set.uid() + "@" + set.version())
                .toList();
    }

    @Test
    void aRelabelledObjectMovesToItsNewFleet() {
        feed.changed(set("a", "one", 1));
        feed.changed(set("a", "two", 2));

        assertThat(setsOf("one")).isEmpty();
        assertThat(setsOf("two")).containsExactly("a@2");
    }

    @Test
    void aListRemovesWhatOnlyAnEarlierReplyHadShown() {
        caches.of(key("one")).sets().put(set("earlier", "one", 5).state());
        caches.of(key("one")).sets().put(set("later", "one", 11).state());

        feed.listed(10, Instant.EPOCH, List.of());

        assertThat(setsOf("one")).containsExactly("later@11");
    }

    @Test
    void followsAClusterWhoseVersionsWentBack() {
        feed.changed(set("a", "one", 100));
        feed.changed(set("a", "one", 7));

        feed.listed(10, Instant.EPOCH, List.of(set("a", "one", 7)));

        assertThat(setsOf("one")).containsExactly("a@7");
    }
}
