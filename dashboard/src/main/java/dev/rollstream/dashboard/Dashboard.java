package dev.rollstream.dashboard;

import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.KafkaSupervisor;
import dev.rollstream.runtime.Page;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Shows every rollout, whichever replica decides for it, since all that it knows comes from Kafka.
 *
 * <p>Threads of its own follow the topics. A request is answered from memory, and so never waits for Kafka.
 */
public final class Dashboard implements AutoCloseable {
    private final KafkaSupervisor supervisor;
    private final Api api;

    /** It connects in the background. {@code whyNotReady} is that of the services beside it, and is shown too. */
    public Dashboard(KafkaSettings kafka, MeterRegistry meters, Supplier<List<String>> whyNotReady) {
        var states = new LatestStates();
        var confirmations = new Confirmations();
        var histories = new RecentHistories();
        var stateMeters = new StateMeters(meters);
        supervisor = new KafkaSupervisor(
                "dashboard", kafka, session -> new StateFeed(session, states, confirmations, histories, stateMeters));
        api = new Api(states, confirmations, histories::of, supervisor::whyNotReady, whyNotReady, Instant::now);
        supervisor.startInBackground();
    }

    public Optional<Page> pageAt(URI address) {
        return pageAt(address, api::answer);
    }

    /** For a process that has no Kafka yet. The page loads, says why it waits, and goes on asking. */
    public static Optional<Page> pageWhileStarting(URI address, List<String> whyNotReady) {
        return pageAt(address, unused -> Api.notYet(String.join("; ", whyNotReady)));
    }

    private static Optional<Page> pageAt(URI address, Function<URI, Page> api) {
        String path = Page.pathOf(address);
        return (path + "/").startsWith(Api.ROOT) ? Optional.of(api.apply(address)) : Assets.pageAt(path);
    }

    @Override
    public void close() {
        supervisor.close();
    }
}
