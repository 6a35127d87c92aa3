package dev.rollstream.ingest.observation;

import static dev.rollstream.ingest.observation.Sightings.key;
import static dev.rollstream.ingest.observation.Sightings.node;
import static dev.rollstream.ingest.observation.Sightings.pod;
import static dev.rollstream.ingest.observation.Sightings.server;
import static dev.rollstream.schemas.avro.ObjectKind.NODE;
import static dev.rollstream.schemas.avro.ObjectKind.POD;
import static dev.rollstream.schemas.avro.ObjectKind.SERVER;
import static dev.rollstream.schemas.avro.ServerPhase.ALLOCATED;
import static dev.rollstream.schemas.avro.ServerPhase.READY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.core.ledger.Digest;
import dev.rollstream.ingest.signal.FleetServers;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectVersion;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.Pulse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClusterObserverTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
    private static final int CAPACITY = 5;

    private ClusterObserver observer = new ClusterObserver(new WatchedRollouts("c", Set.of()), CAPACITY);

    @BeforeEach
    void beginWithOneServerAndItsPod() {
        observer.sessionBegan(2, List.of());
        Topic.OBSERVED.forEach(kind -> observer.listed(kind, "", 10, NOW, List.of()));
        observer.listed(SERVER, "", 10, NOW, List.of(server("s", "game", 3, READY)));
        observer.listed(POD, "", 10, NOW, List.of(pod("p", "game", 4, "n1")));
        observer.listed(NODE, "", 10, NOW, List.of(node("n1", 1, true), node("n2", 2, true)));
        sent();
    }

    @Test
    void publishesEveryChangeOfStateInOrder() {
        observer.changed(SERVER, server("s", "game", 11, ALLOCATED), NOW);
        observer.changed(SERVER, server("s", "game", 12, ALLOCATED), NOW);
        observer.changed(SERVER, server("s", "game", 13, READY), NOW);
        observer.deleted(SERVER, server("s", "game", 14, READY), NOW);

        assertThat(sent()).containsExactly("game SERVER s@11", "game SERVER s@13", "game SERVER s@14 gone");
    }

    @Test
    void countsEachTurnToAllocatedEvenOneThatOnlyAListShows() {
        observer.changed(SERVER, server("s", "game", 11, ALLOCATED), NOW);
        observer.changed(SERVER, server("s", "game", 12, ALLOCATED), NOW);
        observer.changed(SERVER, server("s", "game", 13, READY), NOW);
        observer.listed(SERVER, "", 20, NOW, List.of(server("s", "game", 14, ALLOCATED)));
        observer.deleted(SERVER, server("s", "game", 21, ALLOCATED), NOW);

        assertThat(observer.servers(Sightings.key("game"))).contains(new FleetServers(List.of(), 2));
    }

    @Test
    void aKeyThatAppearsGetsAllFiveSnapshotsThoughItHasNoRollout() {
        observer.changed(SERVER, server("t", "stray", 11, READY), NOW);

        assertThat(sent())
                .containsExactly(
                        "stray SERVER t@11",
                        "stray ROLLOUT 0 at 10",
                        "stray SET 0 at 10",
                        "stray SERVER t@11 of 1 at 11",
                        "stray SERVER 1 at 11",
                        "stray POD 0 at 10",
                        "stray NODE 0 at 10");
    }

    @Test
    void aRelabelledObjectIsDeletedUnderItsOldKey() {
        observer.changed(SERVER, server("s", "other", 11, READY), NOW);
        assertThat(sent()).startsWith("game SERVER s@11 gone", "other SERVER s@11");

        observer.changed(SERVER, server("s", "", 12, READY), NOW);
        observer.changed(SERVER, server("t", "a/b", 13, READY), NOW);
        assertThat(sent()).containsExactly("other SERVER s@12 gone");
    }

    @Test
    void aRelistClosesAKeyWhoseLastObjectHasGoneAndThenForgetsIt() {
        observer.deleted(POD, pod("p", "game", 11, "n1"), NOW);
        observer.listed(SERVER, "", 20, NOW, List.of());
        assertThat(sent()).containsExactly("game POD p@11 gone", "game SERVER 0 at 20");

        observer.listed(SERVER, "", 30, NOW, List.of());
        assertThat(sent()).isEmpty();
    }

    @Test
    void aNewSessionAlsoClosesThisClustersRolloutsThatWentUnseen() {
        observer.sessionBegan(2, List.of(key("deleted"), RolloutKey.fleet("elsewhere", "games", "theirs")));

        assertThat(sent())
                .contains("game SERVER 1 at 10", "deleted ROLLOUT 0 at 10")
                .noneMatch(record -> record.startsWith("theirs"));
    }

    @Test
    void anOverflowIsRepaidWithSnapshotsBeforeAnyHeartbeat() {
        observer.deleted(POD, pod("p", "game", 11, "n1"), NOW);
        observer.deleted(SERVER, server("s", "game", 12, READY), NOW);
        for (int version = 13; version < 100; version++) {
            observer.changed(SERVER, server("t", "busy", version, version % 2 == 0 ? READY : ALLOCATED), NOW);
            assertThat(observer.queued()).isLessThanOrEqualTo(CAPACITY);
        }
        observer.tick(NOW, Set.of(SERVER));

        assertThat(sent())
                .contains("game SERVER 0 at 99", "game POD 0 at 11", "busy SERVER 1 at 99")
                .endsWith("0 SERVER heartbeat", "1 SERVER heartbeat");
        assertThat(observer.dropped()).isEqualTo(85);
    }

    @Test
    void snapshotsAreBuiltOneKeyAtATimeAndMayBeLargerThanTheQueue() {
        var servers = IntStream.range(0, 300).mapToObj(n -> server("s" + n, "fleet" + n % 3, 11, READY));
        observer.listed(SERVER, "", 20, NOW, servers.toList());

        int members = 0;
        for (var next = observer.take(NOW); next.isPresent(); next = observer.take(NOW)) {
            members += next.get().value().getObject() == null ? 0 : 1;
            assertThat(observer.queued()).isLessThan(105);
        }
        assertThat(members).isEqualTo(300);
    }

    @Test
    void heartbeatsComeEveryTwoSecondsForHealthyKindsOnly() {
        observer.tick(NOW, Set.of(POD));
        assertThat(sent()).containsExactly("0 POD heartbeat", "1 POD heartbeat");

        observer.tick(NOW.plusMillis(1999), Set.of(POD));
        assertThat(sent()).isEmpty();

        observer.tick(NOW.plusSeconds(2), Set.of(POD));
        assertThat(sent()).hasSize(2);

        observer.tick(NOW.minusSeconds(5), Set.of(POD));
        assertThat(sent()).as("after the clock was set back").hasSize(2);
    }

    @Test
    void eachNamespaceHasItsOwnVersionAndAllMustBeListedForAHeartbeat() {
        observer = new ClusterObserver(new WatchedRollouts("c", Set.of("games", "staging")), CAPACITY);
        observer.sessionBegan(1, List.of(RolloutKey.fleet("c", "unwatched", "theirs")));
        observer.listed(SERVER, "games", 10, NOW, List.of(server("s", "game", 3, READY)));
        observer.tick(NOW, Set.of(SERVER));
        assertThat(sent()).containsExactly("game SERVER s@3 of 1 at 10", "game SERVER 1 at 10");

        observer.listed(SERVER, "staging", 50, NOW, List.of());
        observer.resend(key("game"));
        assertThat(sent()).containsExactly("game SERVER s@3 of 1 at 10", "game SERVER 1 at 10", "0 SERVER heartbeat");
    }

    @Test
    void everyKeyHasOneDigestIn29MinutesAndNotAllAtOnce() {
        var servers = IntStream.range(0, 20).mapToObj(n -> server("s" + n, "fleet" + n, 11, READY));
        observer.listed(SERVER, "", 20, NOW, servers.toList());
        sent();

        List<String> digests = new ArrayList<>();
        for (int second = 0; second <= 29 * 60; second += 2) {
            observer.tick(NOW.plusSeconds(second), Set.of());
            List<String> due =
                    sent().stream().filter(it -> it.contains("SERVER")).toList();
            assertThat(due).hasSizeLessThan(5);
            digests.addAll(due);
        }

        assertThat(digests).hasSize(21).doesNotHaveDuplicates().allMatch(it -> it.endsWith("digest"));
    }

    @Test
    void aDigestHasTheVersionsThatWereLastSent() {
        observer.changed(SERVER, server("s", "game", 11, READY), NOW);
        assertThat(digestOfServers()).isEqualTo(Digest.EMPTY.with("s", 3).sum());

        observer.resend(key("game"));
        sent();
        assertThat(digestOfServers()).isEqualTo(Digest.EMPTY.with("s", 11).sum());
    }

    @Test
    void anEarlierOrchestratorGetsSnapshotsAndSoDoesItsSuccessorOnce() {
        observer.heard(pulse(key("game").partition(2), Instant.EPOCH), NOW);

        observer.sendDigests(List.of(key("game")), NOW.plusSeconds(29 * 60));
        assertThat(sent()).contains("game SERVER s@3 of 1 at 10").noneMatch(it -> it.endsWith("digest"));

        observer.sendDigests(List.of(key("game")), NOW.plusSeconds(58 * 60));
        assertThat(sent()).hasSize(5).allMatch(it -> it.endsWith("digest"));
    }

    @Test
    void aPartitionHasOneHeartbeatForAllKindsOnceAllItsEventsHaveBeenRead() {
        Set<ObjectKind> all = Set.copyOf(Topic.OBSERVED);
        int games = key("game").partition(2);
        assertThat(heartbeatsAt(0, all, -2)).hasSize(10);
        assertThat(heartbeatsAt(20, all, 0)).as("with a backlog").hasSize(10);
        assertThat(heartbeatsAt(22, all, 20)).containsExactly("0 ROLLOUT for all", "1 ROLLOUT for all");

        assertThat(heartbeatsAt(24, Set.of(ObjectKind.ROLLOUT, SERVER, POD), 22))
                .as("with a broken watch")
                .hasSize(6)
                .allMatch(it -> it.endsWith("heartbeat"));
        assertThat(heartbeatsAt(40, all, 22)).as("with no more pulses").hasSize(10);

        observer.changed(SERVER, server("s", "game", 11, ALLOCATED), NOW.plusSeconds(41));
        assertThat(heartbeatsAt(42, all, 40))
                .containsSubsequence("game SERVER s@11", games + " SERVER heartbeat")
                .contains((1 - games) + " ROLLOUT for all")
                .hasSize(7);
    }

    private List<String> heartbeatsAt(int second, Set<ObjectKind> healthy, int heardUpTo) {
        Instant now = NOW.plusSeconds(second);
        IntStream.range(0, 2).forEach(partition -> observer.heard(pulse(partition, NOW.plusSeconds(heardUpTo)), now));
        observer.tick(now, healthy);
        return sent(now).stream().filter(it -> !it.endsWith("digest")).toList();
    }

    private static Pulse pulse(int partition, Instant heardUpTo) {
        return new Pulse(NOW, partition, List.of(), List.of(), heardUpTo);
    }

    private long digestOfServers() {
        observer.sendDigests(List.of(key("game")), NOW);
        return taken(NOW).stream()
                .filter(record -> record.value().getKind() == SERVER)
                .findFirst()
                .orElseThrow()
                .value()
                .getSnapshot()
                .getDigest();
    }

    @Test
    void aNodeIsPublishedUnderTheFleetsOnItWhenItsReadinessChanges() {
        observer.changed(NODE, node("n1", 11, true), NOW);
        observer.changed(NODE, node("n2", 12, false), NOW);
        observer.changed(NODE, node("n1", 13, false), NOW);
        observer.resend(key("game"));

        assertThat(sent())
                .filteredOn(record -> record.contains("NODE"))
                .containsExactly("game NODE n1@13", "game NODE n1@13 of 1 at 13", "game NODE 1 at 13");
    }

    @Test
    void aFleetThatWasToldHearsOfTheRecoveryThoughItsPodHasLeft() {
        observer.changed(NODE, node("n1", 11, false), NOW);
        observer.deleted(POD, pod("p", "game", 12, "n1"), NOW);
        observer.changed(NODE, node("n1", 13, true), NOW);
        observer.deleted(NODE, node("n1", 14, true), NOW);

        assertThat(sent()).contains("game NODE n1@13").doesNotContain("game NODE n1@14 gone");
    }

    @Test
    void heartbeatsGoOnWithoutAForbiddenNamespaceWhoseSnapshotsStayOwed() {
        observer = new ClusterObserver(new WatchedRollouts("c", Set.of("games", "closed")), CAPACITY);
        observer.sessionBegan(1, List.of(RolloutKey.fleet("c", "closed", "hidden")));
        observer.listed(SERVER, "games", 10, NOW, List.of());
        observer.tick(NOW, Set.of(SERVER));
        assertThat(sent()).isEmpty();

        observer.goOnWithout(Set.of("closed"));
        assertThat(sent()).containsExactly("0 SERVER heartbeat");

        observer.listed(SERVER, "closed", 20, NOW, List.of());
        assertThat(sent()).containsExactly("hidden SERVER 0 at 20");

        observer.tick(NOW.plusSeconds(2), Set.of(SERVER));
        assertThat(observer.take(NOW).orElseThrow().value().getExceptNamespaces())
                .containsExactly("closed");
    }

    @Test
    void keysThatAreRecalledLateCloseOnlyTheRolloutsThatHaveGone() {
        observer.recalled(List.of(RolloutKey.fleet("c", "games", "game"), RolloutKey.fleet("c", "games", "gone")));

        assertThat(sent()).hasSize(5).allMatch(record -> record.matches("gone [A-Z]+ 0 at 10"));
    }

    @Test
    void aPodOnANodeThatIsNotReadyChangesNoSnapshotUntilTheNodesVersionMoves() {
        observer.changed(NODE, node("n2", 11, false), NOW);
        observer.resend(key("game"));
        assertThat(sent()).contains("game NODE 0 at 11");

        observer.changed(POD, pod("q", "game", 12, "n2"), NOW);
        observer.resend(key("game"));
        assertThat(sent()).contains("game NODE 0 at 11");

        observer.changed(NODE, node("n1", 13, true), NOW);
        assertThat(sent()).containsExactly("game NODE n2@13 of 1 at 13", "game NODE 1 at 13");
    }

    private List<String> sent() {
        return sent(NOW);
    }

    private List<Outgoing> taken(Instant now) {
        return Stream.generate(() -> observer.take(now))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
    }

    private List<String> sent(Instant now) {
        return taken(now).stream()
                .map(record -> record.key().name() + " " + record.value().getKind() + " " + describe(record.value()))
                .toList();
    }

    private static String describe(Observation value) {
        if (value.getHeartbeat()) {
            return value.getAllKinds() ? "for all" : "heartbeat";
        } else if (value.getSnapshot() != null && value.getSnapshot().getDigest() != null) {
            return "digest";
        }
        List<String> parts = new ArrayList<>();
        ObjectVersion object = value.getObject();
        if (object != null) {
            parts.add(object.getUid() + "@" + object.getVersion() + (object.getState() == null ? " gone" : ""));
        }
        if (value.getSnapshot() != null) {
            parts.add(value.getSnapshot().getCount() + " at "
                    + value.getSnapshot().getVersion());
        }
        return String.join(" of ", parts);
    }
}
