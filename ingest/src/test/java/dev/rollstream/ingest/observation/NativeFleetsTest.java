package dev.rollstream.ingest.observation;

import static dev.rollstream.schemas.avro.ObjectKind.POD;
import static dev.rollstream.schemas.avro.ObjectKind.ROLLOUT;
import static dev.rollstream.schemas.avro.ObjectKind.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.kubernetes.Seen;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.PodState;
import dev.rollstream.schemas.avro.ServerPhase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a consumer ends up knowing of a native Fleet. */
class NativeFleetsTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
    private static final RolloutKey FLEET = RolloutKey.nativeFleet("c", "games", "game");

    private final ClusterObserver observer = new ClusterObserver(new WatchedRollouts("c", Set.of()), 100);
    private final Map<RolloutKey, Map<ObjectKind, Reader>> readers = new HashMap<>();
    private final List<RolloutKey> heartbeats = new ArrayList<>();

    @BeforeEach
    void beginWithAnEmptyCluster() {
        observer.sessionBegan(1, List.of());
        Topic.OBSERVED.forEach(kind -> observer.listed(kind, "", 10, NOW, List.of()));
    }

    @Test
    void aFleetAndAFleetRolloutOfOneNameEachGetTheirOwnServers() {
        observer.fleetsListed("", 10, NOW, List.of(fleet(5)));
        observer.changed(SERVER, server("theirs", 11), NOW);
        observer.changed(SERVER, Sightings.server("ours", "game", 12, ServerPhase.READY), NOW);

        assertThat(known(FLEET, ROLLOUT)).containsOnlyKeys("fleet");
        assertThat(known(FLEET, SERVER)).containsOnlyKeys("theirs");
        assertThat(known(Sightings.key("game"), ROLLOUT)).isEmpty();
        assertThat(known(Sightings.key("game"), SERVER)).containsOnlyKeys("ours");
    }

    @Test
    void serversCostNoRecordUntilTheirFleetIsSeen() {
        observer.changed(SERVER, server("early", 11), NOW);
        deliver();
        assertThat(readers).isEmpty();

        observer.fleetsListed("", 11, NOW, List.of());
        observer.changed(ROLLOUT, fleet(12), NOW);

        assertThat(known(FLEET, SERVER)).containsOnlyKeys("early");
    }

    @Test
    void aRelistShowsTheDeletionsThatTheWatchMissed() {
        observer.fleetsListed("", 10, NOW, List.of(fleet(5)));
        observer.listed(SERVER, "", 12, NOW, List.of(server("stays", 11), server("goes", 12)));
        assertThat(known(FLEET, SERVER)).hasSize(2);

        observer.listed(SERVER, "", 20, NOW, List.of(server("stays", 11)));
        assertThat(known(FLEET, SERVER)).containsOnlyKeys("stays");

        observer.fleetsListed("", 30, NOW, List.of());
        assertThat(known(FLEET, ROLLOUT)).isEmpty();
    }

    @Test
    void aPodIsSentUnderItsServersSetOnlyWhileItHasSomethingToTell() {
        observer.fleetsListed("", 10, NOW, List.of(fleet(5)));
        observer.changed(SERVER, server("s", 11), NOW);
        observer.changed(POD, pod("s", 12, null), NOW);
        assertThat(known(FLEET, POD)).isEmpty();

        observer.changed(POD, pod("s", 13, "ImagePullBackOff"), NOW);
        assertThat(known(FLEET, POD).get("pod-s").getPod().getRevision()).isEqualTo("game-set");

        observer.changed(POD, pod("s", 14, null), NOW);
        assertThat(known(FLEET, POD)).isEmpty();
    }

    @Test
    void aPodThatOvertakesItsServerIsNotLost() {
        observer.fleetsListed("", 10, NOW, List.of(fleet(5)));
        deliver();
        observer.changed(POD, pod("s", 12, "ImagePullBackOff"), NOW);
        assertThat(known(FLEET, POD)).isEmpty();

        observer.changed(SERVER, server("s", 11), NOW);

        assertThat(known(FLEET, POD)).containsOnlyKeys("pod-s");
    }

    @Test
    void heartbeatsGoOnWithoutFleetsAndVouchForThemOnlyOnceTheyAreListed() {
        observer.fleetsWatched(true);
        observer.resend(FLEET);
        observer.tick(NOW, Set.of(ROLLOUT));
        deliver();
        observer.fleetsListed("", 10, NOW, List.of());
        observer.tick(NOW.plusSeconds(2), Set.of(ROLLOUT));
        deliver();
        observer.fleetsWatched(false);
        observer.tick(NOW.plusSeconds(4), Set.of(ROLLOUT));
        deliver();

        assertThat(heartbeats).extracting(RolloutKey::vouchesForFleets).containsExactly(false, true, false);
    }

    private Map<String, ObjectState> known(RolloutKey key, ObjectKind kind) {
        deliver();
        return reader(key, kind).present();
    }

    private void deliver() {
        for (var next = observer.take(NOW); next.isPresent(); next = observer.take(NOW)) {
            Observation value = next.get().value();
            if (value.getHeartbeat()) {
                heartbeats.add(next.get().key());
            } else {
                reader(next.get().key(), value.getKind()).read(value);
            }
        }
    }

    private Reader reader(RolloutKey key, ObjectKind kind) {
        return readers.computeIfAbsent(key, unused -> new EnumMap<>(ObjectKind.class))
                .computeIfAbsent(kind, unused -> new Reader());
    }

    private static Seen<Reduced> fleet(long version) {
        return new Seen<>(
                "fleet",
                "games",
                "game",
                "",
                version,
                Reduced.of(new FleetRolloutState()).inFleet("game"));
    }

    private static Seen<Reduced> server(String name, long version) {
        Reduced server = Sightings.server(name, "", version, ServerPhase.READY).state();
        server.published().getServer().setRevision("game-set");
        return new Seen<>(name, "games", name, "", version, server.inFleet("game"));
    }

    private static Seen<Reduced> pod(String name, long version, String waitingFor) {
        return new Seen<>(
                "pod-" + name,
                "games",
                name,
                "",
                version,
                Reduced.of(new PodState("", true, false, false, waitingFor, false, null, null, null), "node"));
    }
}
