package dev.rollstream.cli.services;

import dev.rollstream.cli.options.HttpOptions;
import dev.rollstream.cli.options.LogOptions;
import dev.rollstream.cli.options.OutsideKafkaOptions;
import dev.rollstream.notifier.receiver.Receiver;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.Service;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Mixin;

/** The flags of a service in a process of its own, and how it is run with them. */
final class ServiceOptions {
    private static final Logger LOG = LoggerFactory.getLogger(ServiceHost.class);

    @Mixin
    private final OutsideKafkaOptions kafka = new OutsideKafkaOptions();

    @Mixin
    private final LogOptions log = new LogOptions();

    @Mixin
    private final HttpOptions http = new HttpOptions();

    /** Returns once the service has been stopped. */
    void run(UntilStopped stop, String name, BiFunction<KafkaSettings, MeterRegistry, Service> service) {
        run(stop, name, List.of(), service);
    }

    /** As above, with receivers to notify. */
    void run(
            UntilStopped stop,
            String name,
            List<Receiver> receivers,
            BiFunction<KafkaSettings, MeterRegistry, Service> service) {
        log.apply();
        KafkaSettings settings = kafka.settings();
        try (var host = name.equals(OrchestratorCommand.NAME)
                ? ServiceHost.withDashboard(http.address())
                : new ServiceHost(http.address())) {
            host.start(settings, Map.of(name, service.apply(settings, host.meters())), receivers);
            LOG.info("{} is running: {}, health on port {}", name, settings, host.httpPort());
            stop.await();
        }
        LOG.info("{} has stopped", name);
    }
}
