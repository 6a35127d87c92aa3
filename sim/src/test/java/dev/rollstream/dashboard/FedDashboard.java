package dev.rollstream.dashboard;

import dev.rollstream.runtime.Page;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.Pulse;
import dev.rollstream.schemas.avro.RolloutState;
import java.net.URI;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The dashboard's API for one rollout, fed by hand where the real one reads Kafka. */
public final class FedDashboard {
    private final LatestStates states = new LatestStates();
    private final Confirmations confirmations = new Confirmations();
    private final InstantSource clock;
    private final Api api;
    private RecentHistory history = new RecentHistory();

    public FedDashboard(InstantSource clock) {
        this.clock = clock;
        api = new Api(states, confirmations, key -> Optional.of(history), Optional::empty, List::of, clock);
    }

    public void readStates(Map<RolloutKey, RolloutState> all) {
        states.replace(all);
        states.confirm(clock.instant());
    }

    public void readJournal(JournalEntry entry) {
        // New topics end the real one's session, and its histories with it.
        if (entry.getSequence() == 0) {
            history = new RecentHistory();
        }
        history.accept(entry);
        history.catchUp();
    }

    public void readPulse(String cluster, Pulse pulse) {
        confirmations.hear(cluster, pulse);
    }

    /** Empty unless the answer is 200. */
    public Optional<JsonNode> get(String address) {
        return Optional.of(api.answer(URI.create(address)))
                .filter(page -> page.status() == 200)
                .map(Page::text)
                .map(Json.MAPPER::readTree);
    }
}
