package dev.rollstream.bench.topology;

import dev.rollstream.bench.estate.BenchFleet;
import dev.rollstream.bench.estate.BenchManifest;
import dev.rollstream.bench.lab.Checks;
import dev.rollstream.bench.lab.Installation;
import dev.rollstream.bench.lab.Journal;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.StateReader;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks that the orchestrator did all its work. */
final class Folding {
    private Folding() {}

    /** Every change is in the journal, once, and each rollout's public state counts what its fleet has. */
    static void verify(Installation installation, Feed feed, List<BenchFleet> fleets) throws Exception {
        KafkaSession session = installation.session();
        try (var reader = new StateReader(session)) {
            Checks.await("rollout-state to count the Ready servers", Duration.ofMillis(500), () -> {
                Map<RolloutKey, RolloutState> states = reader.readAll();
                return fleets.stream().allMatch(fleet -> counts(states.get(BenchManifest.keyOf(fleet.name())), fleet));
            });
        }
        Checks.requireEqual("changes in the journal", feed.changes(), Journal.changes(session));
        FreshView.verify(session);
    }

    private static boolean counts(@Nullable RolloutState state, BenchFleet fleet) {
        FleetStatus status = state == null ? null : state.getFleet();
        return status != null && status.getReadyReplicas() == fleet.ready();
    }
}
