package dev.rollstream.cli.services;

import dev.rollstream.dashboard.Dashboard;
import dev.rollstream.notifier.Notifier;
import dev.rollstream.notifier.receiver.Receiver;
import dev.rollstream.orchestrator.Orchestrator;
import dev.rollstream.runtime.HealthServer;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.Page;
import dev.rollstream.runtime.Service;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs services behind one health server, which listens first: a taken port is found before anything slow starts. */
public final class ServiceHost implements AutoCloseable {
    private final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final HealthServer health;
    private volatile Map<String, Service> services = Map.of();
    private volatile Supplier<Optional<String>> brokerTrouble = Optional::empty;
    private volatile boolean started;
    private @Nullable Dashboard dashboard;
    private @Nullable Notifier notifier;

    public ServiceHost(InetSocketAddress http) {
        this(http, (address, whyNotReady) -> Optional.empty());
    }

    /** For one that will run an orchestrator. A page that is opened before then waits for it. */
    public static ServiceHost withDashboard(InetSocketAddress http) {
        return new ServiceHost(http, Dashboard::pageWhileStarting);
    }

    private ServiceHost(InetSocketAddress http, BiFunction<URI, List<String>, Optional<Page>> untilStarted) {
        this.health = HealthServer.start(http, this::whyNotReady, meters);
        health.serve(address -> untilStarted.apply(address, whyNotReady()));
        new JvmMemoryMetrics().bindTo(meters);
        new JvmThreadMetrics().bindTo(meters);
        new UptimeMetrics().bindTo(meters);
    }

    public MeterRegistry meters() {
        return meters;
    }

    public int httpPort() {
        return health.port();
    }

    /** Trouble with a broker in this process is the cause of the services' own, so it is given in their place. */
    public void restsOn(Supplier<Optional<String>> whyNotRunning) {
        brokerTrouble = whyNotRunning;
    }

    public void start(KafkaSettings kafka, Map<String, Service> byName) {
        start(kafka, byName, List.of());
    }

    /** The dashboard is served wherever the orchestrator runs. */
    public void start(KafkaSettings kafka, Map<String, Service> byName, List<Receiver> receivers) {
        notifier = new Notifier(kafka, receivers, meters);
        services = new TreeMap<>(byName);
        byName.forEach((name, service) -> Gauge.builder(
                        "rollstream.ready",
                        () -> started && service.whyNotReady().isEmpty() ? 1 : 0)
                .description("1 while /readyz has nothing against this service")
                .tag("component", name)
                .register(meters));
        sideBySide(Service::start);
        started = true;
        notifier.start();
        if (byName.values().stream().anyMatch(Orchestrator.class::isInstance)) {
            dashboard = new Dashboard(kafka, meters, this::whyNotReady);
            health.serve(dashboard::pageAt);
        }
    }

    public List<String> whyNotReady() {
        if (!started) {
            return List.of("not running");
        }
        Optional<String> cause = brokerTrouble.get();
        if (cause.isPresent()) {
            return List.of("broker: " + cause.get());
        }
        return services.entrySet().stream()
                .flatMap(service -> service.getValue().whyNotReady().map(why -> service.getKey() + ": " + why).stream())
                .toList();
    }

    /** Waits for them all, even when one fails. */
    private void sideBySide(Consumer<Service> step) {
        CompletableFuture<?>[] steps = services.entrySet().stream()
                .map(service -> CompletableFuture.runAsync(
                        () -> step.accept(service.getValue()), task -> new Thread(task, service.getKey()).start()))
                .toArray(CompletableFuture<?>[]::new);
        try {
            CompletableFuture.allOf(steps).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    public void stopServices() {
        started = false;
        try (Dashboard shown = dashboard;
                Notifier telling = notifier) {
            sideBySide(Service::close);
        } finally {
            services = Map.of();
        }
    }

    @Override
    public void close() {
        try (health) {
            stopServices();
        }
    }
}
