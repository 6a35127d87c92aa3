package dev.rollstream.core.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.core.fleet.FleetRolloutSummary;
import dev.rollstream.core.fleet.view.Server;
import dev.rollstream.core.fleet.view.ServerSet;
import dev.rollstream.core.fleet.view.ServerStage;
import dev.rollstream.core.rollout.FactKind;
import dev.rollstream.core.rollout.Input;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private final MapShelf shelf = new MapShelf();
    private final List<Input> changes = new ArrayList<>();
    private SnapshotProgress sync = SnapshotProgress.NONE;

    @Test
    void anOlderVersionChangesNothing() {
        admit(
                change("a", 2, ServerStage.ALLOCATED),
                change("a", 1, ServerStage.READY),
                change("a", 2, ServerStage.ALLOCATED));

        assertThat(stages()).isEqualTo(Map.of("a", ServerStage.ALLOCATED));
        assertThat(changes).hasSize(1);
    }

    @Test
    void aDigestAgreesOnlyWithTheSameObjectsAtTheSameVersions() {
        Digest both = Digest.EMPTY.with("b", 4).with("a", 2);
        admit(change("a", 2, ServerStage.READY), change("b", 4, ServerStage.READY));
        assertThat(check(9, both)).as("before any snapshot").isEmpty();
        var snapshot = new ObjectReport.Snapshot(5, 0, 2);
        admit(member(snapshot, "a", 2), member(snapshot, "b", 4));

        assertThat(check(9, both)).contains(sync);
        assertThat(check(9, Digest.EMPTY.with("a", 2))).isEmpty();
        assertThat(check(9, both.with("c", 6))).isEmpty();
        assertThat(check(9, Digest.EMPTY.with("a", 3).with("b", 3))).isEmpty();
        assertThat(check(9, Digest.EMPTY.with("a", 4).with("b", 2))).isEmpty();
    }

    @Test
    void aDigestThatAgreesDoesTheWorkOfTheDeletionsBeforeIt() {
        admit(member(new ObjectReport.Snapshot(5, 0, 1), "a", 2), change("b", 7, null), change("c", 10, null));

        sync = check(9, Digest.EMPTY.with("a", 2)).orElseThrow();
        admit(change("b", 6, ServerStage.READY));

        assertThat(shelf.entries).containsOnlyKeys("a", "c");
    }

    @Test
    void aDigestOfNothingNeedsNoSnapshot() {
        admit(member(new ObjectReport.Snapshot(5, 0, 1), "a", 2));

        assertThat(check(9, Digest.EMPTY)).isPresent();

        assertThat(shelf.entries).isEmpty();
    }

    private Optional<SnapshotProgress> check(long version, Digest digest) {
        return new Ledger(shelf, changes::add)
                .check(sync, marker(new ObjectReport.Snapshot(version, 0, digest.count(), digest)));
    }

    @Test
    void aServerThatAsksToBeReadyAgainAfterAMatchIsNotBooting() {
        admit(change("a", 1, ServerStage.ALLOCATED), change("a", 2, ServerStage.BOOTING));
        assertThat(stages()).isEqualTo(Map.of("a", ServerStage.ALLOCATED));

        admit(change("a", 3, ServerStage.READY));

        FleetRolloutSummary summary =
                changes.stream().reduce(FleetRolloutSummary.EMPTY, FleetRolloutSummary::fold, (a, b) -> b);
        assertThat(summary.observed().view().ready()).isEqualTo(1);
        assertThat(summary.observed().view().revision("r").history().bootMillis())
                .isZero();
    }

    @Test
    void whatASnapshotRevealsIsNeitherABootTimeNorARecentTake() {
        admit(change("a", 1, ServerStage.BOOTING));

        admit(new ObjectReport(
                60_000,
                FactKind.SERVER,
                change("a", 2, ServerStage.ALLOCATED).item(),
                new ObjectReport.Snapshot(2, 0, 1)));

        var history = changes.stream()
                .reduce(FleetRolloutSummary.EMPTY, FleetRolloutSummary::fold, (a, b) -> b)
                .observed()
                .view()
                .revision("r")
                .history();
        assertThat(history.bootMillis()).isZero();
        assertThat(history.taken().spans()).isEmpty();
        assertThat(history.lastUpAt()).isEqualTo(60_000);
    }

    @Test
    void aDeletedServerIsNotBroughtBackByALateEvent() {
        admit(change("a", 2, null), change("a", 1, ServerStage.READY), change("a", 2, ServerStage.READY));

        assertThat(stages()).isEmpty();
    }

    @Test
    void aSnapshotRevealsAMissedDeletionOnlyOnceAllItsMembersAreIn() {
        var snapshot = new ObjectReport.Snapshot(10, 0, 2);
        admit(change("gone", 1, ServerStage.READY), change("later", 11, ServerStage.BOOTING), marker(snapshot));
        admit(member(snapshot, "a", 2), member(snapshot, "a", 2));
        assertThat(stages()).containsKey("gone");
        assertThat(changes).noneMatch(Input.Synced.class::isInstance);

        admit(member(snapshot, "b", 3));

        assertThat(stages()).containsOnlyKeys("a", "b", "later");
        assertThat(changes).last().isEqualTo(new Input.Synced(0, FactKind.SERVER, true));
    }

    @Test
    void aSnapshotLetsOlderDeletionsBeForgotten() {
        admit(change("a", 2, null), marker(new ObjectReport.Snapshot(5, 0, 0)), change("a", 1, ServerStage.READY));

        assertThat(shelf.entries).isEmpty();
    }

    @Test
    void aRebuiltClusterIsBelievedAlthoughItsVersionsAreLower() {
        admit(member(new ObjectReport.Snapshot(9_000, 0, 1), "old", 8_000));

        admit(member(new ObjectReport.Snapshot(70, 600_000, 1), "new", 60), change("newer", 71, ServerStage.READY));

        assertThat(stages()).containsOnlyKeys("new", "newer");
    }

    @Test
    void aLateSnapshotIsNotTakenForARebuiltCluster() {
        admit(member(new ObjectReport.Snapshot(90, 0, 1), "a", 80), marker(new ObjectReport.Snapshot(70, 0, 0)));

        assertThat(stages()).containsOnlyKeys("a");
    }

    @Test
    void endsTheSameForAnyOrderRepeatsAndLossesBeforeASnapshot() {
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            Map<String, ObjectReport.Item> truth = new TreeMap<>();
            List<ObjectReport> sent = history(random, truth);
            sent.addAll(sent.stream().filter(report -> random.nextInt(4) == 0).toList());
            Collections.shuffle(sent, random);
            shelf.entries.clear();
            changes.clear();
            sync = SnapshotProgress.NONE;

            admit(sent.toArray(ObjectReport[]::new));

            Map<String, ServerStage> expected = new TreeMap<>();
            truth.forEach((uid, item) -> expected.put(uid, ((Server) item.fact()).stage()));
            assertThat(stages()).as("seed %d", seed).isEqualTo(expected);
            assertThat(changes.stream()
                            .reduce(FleetRolloutSummary.EMPTY, FleetRolloutSummary::fold, (a, b) -> b)
                            .observed()
                            .view()
                            .ready())
                    .as("seed %d", seed)
                    .isEqualTo(Collections.frequency(expected.values(), ServerStage.READY));
        }
    }

    /** Sixty changes. Some of those before the last snapshot are lost. */
    private static List<ObjectReport> history(Random random, Map<String, ObjectReport.Item> truth) {
        List<ObjectReport> sent = new ArrayList<>();
        int lastSnapshot = 1 + random.nextInt(60);
        for (int version = 1; version <= 60; version++) {
            List<String> uids = List.copyOf(truth.keySet());
            String uid =
                    uids.isEmpty() || random.nextInt(3) == 0 ? "s" + version : uids.get(random.nextInt(uids.size()));
            ServerStage stage = truth.containsKey(uid) && random.nextInt(3) == 0
                    ? null
                    : List.of(
                                    ServerStage.STARTING,
                                    ServerStage.READY,
                                    ServerStage.RESERVED,
                                    ServerStage.ALLOCATED,
                                    ServerStage.FAILED)
                            .get(random.nextInt(5));
            ObjectReport change = change(uid, version, stage);
            truth.compute(uid, (id, item) -> stage == null ? null : change.item());
            if (version > lastSnapshot || random.nextInt(3) > 0) {
                sent.add(change);
            }
            if (version == lastSnapshot || (version < lastSnapshot && random.nextInt(15) == 0)) {
                var snapshot = new ObjectReport.Snapshot(version, 0, truth.size());
                truth.values().forEach(item -> sent.add(new ObjectReport(0, FactKind.SERVER, item, snapshot)));
                sent.add(marker(snapshot));
            }
        }
        return sent;
    }

    @Test
    void aSetThatWasStoredWithoutItsLabelsGetsThemFromTheSameVersion() {
        for (Map<String, String> labels : List.of(Map.<String, String>of(), Map.of("protocol", "7"))) {
            var set = new ServerSet("a", "a", 1, "r", 1, "", false, false, labels, null);
            admit(new ObjectReport(0, FactKind.SET, new ObjectReport.Item("a", "a", 5, set), null));

            assertThat(shelf.get("a").fact()).isEqualTo(set);
        }
    }

    private void admit(ObjectReport... sightings) {
        for (ObjectReport report : sightings) {
            sync = new Ledger(shelf, changes::add).admit(sync, report);
        }
    }

    private Map<String, ServerStage> stages() {
        Map<String, ServerStage> stages = new TreeMap<>();
        shelf.forEach((id, entry) -> {
            if (entry.fact() instanceof Server server) {
                stages.put(id, server.stage());
            }
        });
        return stages;
    }

    private static ObjectReport change(String uid, long version, ServerStage stage) {
        Server server = stage == null ? null : new Server("r", stage, null, false, false, false, true, 0);
        return new ObjectReport(0, FactKind.SERVER, new ObjectReport.Item(uid, uid, version, server), null);
    }

    private static ObjectReport member(ObjectReport.Snapshot snapshot, String uid, long version) {
        return new ObjectReport(
                0, FactKind.SERVER, change(uid, version, ServerStage.READY).item(), snapshot);
    }

    private static ObjectReport marker(ObjectReport.Snapshot snapshot) {
        return new ObjectReport(0, FactKind.SERVER, null, snapshot);
    }

    private static final class MapShelf implements EntryStore {
        final Map<String, LedgerEntry> entries = new TreeMap<>();

        @Override
        public LedgerEntry get(String id) {
            return entries.get(id);
        }

        @Override
        public void put(String id, LedgerEntry entry) {
            entries.put(id, entry);
        }

        @Override
        public void remove(String id) {
            entries.remove(id);
        }

        @Override
        public void forEach(BiConsumer<String, LedgerEntry> visitor) {
            new TreeMap<>(entries).forEach(visitor);
        }
    }
}
