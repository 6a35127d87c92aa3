package dev.rollstream.standalone;

import dev.rollstream.actuator.Actuator;
import dev.rollstream.aws.AwsClients;
import dev.rollstream.cli.services.ServiceHost;
import dev.rollstream.cli.services.UntilStopped;
import dev.rollstream.embedded.broker.DataDirectory;
import dev.rollstream.embedded.broker.Disk;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** What `standalone` runs while its disk is too full for Kafka to start: the lifeline, which needs no disk. */
record FullDiskWait(Actuator actuator, String why) implements Service {
    private static final Duration CHECK_PERIOD = Duration.ofSeconds(1);

    /** Returns when there is room, or the process is told to stop. A read-only run has no lifeline, and does not wait. */
    static void untilRoom(KubernetesClient client, Standalone.Settings settings, UntilStopped stop) {
        try (var data = DataDirectory.claim(settings.dataDir())) {
            untilRoom(data.disk(), client, AwsClients::fromEnvironment, settings, stop);
        }
    }

    static void untilRoom(
            Disk disk,
            KubernetesClient client,
            Supplier<AwsClients> aws,
            Standalone.Settings settings,
            UntilStopped stop) {
        Optional<String> why = disk.tooFullToStart();
        if (why.isEmpty() || settings.readOnly()) {
            return;
        }
        LoggerFactory.getLogger(Standalone.class).error("{} (until then, only the lifeline runs)", why.get());
        // Nothing connects to them. The actuator knows the install's own Leases by Kafka's address.
        var kafka = new KafkaSettings(
                "127.0.0.1:" + settings.ports().kafka(),
                URI.create("http://127.0.0.1:" + settings.ports().registry()),
                "",
                settings.topics(),
                Map.of());
        try (var host = ServiceHost.withDashboard(settings.http())) {
            var actuator =
                    new Actuator(client, aws.get(), settings.cluster(), settings.namespaces(), kafka, host.meters());
            host.start(kafka, Map.of("actuator", new FullDiskWait(actuator, why.get())));
            while (disk.tooFullToStart().isPresent() && !stop.wasAsked()) {
                stop.await(CHECK_PERIOD);
            }
        }
    }

    @Override
    public void start() {
        actuator.startWithoutKafka();
    }

    @Override
    public Optional<String> whyNotReady() {
        return Optional.of(why);
    }

    @Override
    public void close() {
        actuator.close();
    }
}
