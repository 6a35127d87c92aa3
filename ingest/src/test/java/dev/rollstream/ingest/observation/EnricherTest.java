package dev.rollstream.ingest.observation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.kubernetes.Seen;
import dev.rollstream.schemas.avro.NodeState;
import dev.rollstream.schemas.avro.PodEnd;
import dev.rollstream.schemas.avro.PodState;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class EnricherTest {
    private final Nodes nodes = new Nodes(new SendQueue(10, key -> {}));
    private final Enricher enricher = new Enricher(nodes);

    private static Seen<Reduced> seen(Reduced state) {
        return new Seen<>("uid", "games", "node-1", "game", 1, state);
    }

    private static Seen<Reduced> pod(String node, boolean fetching, boolean terminating) {
        return seen(Reduced.of(new PodState("r1", true, false, terminating, null, fetching, null, null, null), node));
    }

    private ServerState after(ServerPhase... phases) {
        Optional<Seen<Reduced>> last = Optional.empty();
        for (ServerPhase phase : phases) {
            var state = new ServerState("r1", phase, "set", false, false, false, true, Map.of(), false, null, 0L);
            last = Optional.of(enricher.changed(last, seen(Reduced.of(state))));
        }
        return last.orElseThrow().state().published().getServer();
    }

    private PodState enriched(Seen<Reduced> pod) {
        return enricher.changed(Optional.empty(), pod).state().published().getPod();
    }

    @Test
    void aFailedServerStaysFailedWhileAgonesClearsItAway() {
        assertThat(after(ServerPhase.ALLOCATED, ServerPhase.FAILED, ServerPhase.SHUTDOWN)
                        .getPhase())
                .isEqualTo(ServerPhase.FAILED);
    }

    @Test
    void onlyAReservationAtBootMarksAServerAsNeverReady() {
        assertThat(after(ServerPhase.BOOTING, ServerPhase.RESERVED, ServerPhase.RESERVED)
                        .getNeverReady())
                .isTrue();
        assertThat(after(ServerPhase.BOOTING, ServerPhase.READY, ServerPhase.RESERVED)
                        .getNeverReady())
                .isFalse();
    }

    @Test
    void aNodeThatHasRunARevisionFetchesNothingForIt() {
        enricher.listed(List.of(pod("listed", false, false)));
        enricher.changed(Optional.of(pod("started", true, false)), pod("started", false, false));

        assertThat(List.of("listed", "started", "cold"))
                .map(node -> enriched(pod(node, true, false)).getFetching())
                .containsExactly(false, false, true);
    }

    @Test
    void aPodThatEndsOnANodeThatIsNotReadyWasDisrupted() {
        nodes.changed(seen(Reduced.of(new NodeState(false))), Instant.EPOCH);

        assertThat(enriched(pod("node-1", false, true)).getEnd()).isEqualTo(PodEnd.DISRUPTED);
        assertThat(enriched(pod("node-2", false, true)).getEnd()).isNull();
    }
}
