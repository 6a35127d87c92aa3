package dev.rollstream.standalone;

import dev.rollstream.actuator.Actuator;
import dev.rollstream.aws.AwsClients;
import dev.rollstream.cli.services.ServiceHost;
import dev.rollstream.embedded.broker.DataDirectory;
import dev.rollstream.embedded.broker.EmbeddedKafka;
import dev.rollstream.ingest.Ingest;
import dev.rollstream.ingest.signal.Sources;
import dev.rollstream.kubernetes.Clusters;
import dev.rollstream.notifier.receiver.Receiver;
import dev.rollstream.orchestrator.Orchestrator;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.Service;
import dev.rollstream.runtime.SetupException;
import dev.rollstream.runtime.TopicSettings;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.utils.Utils;

/** The three services, with the embedded broker and registry, in this process. */
public final class Standalone implements AutoCloseable {
    /**
     * How it is set up.
     *
     * @param namespaces empty for all
     * @param readOnly whether to run no actuator, and observe only Agones' own Fleets
     * @param replacedCluster the uid of a cluster whose name in the data may be taken over
     */
    public record Settings(
            Path dataDir,
            EmbeddedKafka.Ports ports,
            InetSocketAddress http,
            String cluster,
            Set<String> namespaces,
            TopicSettings topics,
            Sources sources,
            List<Receiver> receivers,
            boolean readOnly,
            Optional<String> replacedCluster) {
        public Settings(
                Path dataDir,
                EmbeddedKafka.Ports ports,
                InetSocketAddress http,
                String cluster,
                Set<String> namespaces,
                int partitions,
                boolean readOnly) {
            this(
                    dataDir,
                    ports,
                    http,
                    cluster,
                    namespaces,
                    TopicSettings.withPartitions(partitions),
                    Sources.NONE.withLoopback(),
                    List.of(),
                    readOnly,
                    Optional.empty());
        }

        /** All namespaces, and any free ports on loopback. */
        public static Settings onFreePorts(Path dataDir, int partitions) {
            return onFreePorts(dataDir, partitions, "default");
        }

        public static Settings onFreePorts(Path dataDir, int partitions, String cluster) {
            var http = new InetSocketAddress("127.0.0.1", 0);
            return new Settings(dataDir, EmbeddedKafka.Ports.FREE, http, cluster, Set.of(), partitions, false);
        }
    }

    // As a static member, a restarted process takes its partitions back without waiting for the dead one to time out.
    private static final String INSTANCE_ID = "standalone";

    /** A read-only run has a Kafka of its own in here, so no actuator ever reads what it decided. */
    private static final String READ_ONLY_DATA = "read-only";

    private final Deque<AutoCloseable> opened;
    private final ServiceHost host;
    private final KafkaSettings kafka;

    private Standalone(Deque<AutoCloseable> opened, ServiceHost host, KafkaSettings kafka) {
        this.opened = opened;
        this.host = host;
        this.kafka = kafka;
    }

    /**
     * Checks what is quick to check, then starts the broker and the services. The client stays the caller's.
     *
     * @throws SetupException when the directory, a port or the cluster cannot be used
     */
    public static Standalone start(KubernetesClient client, Settings settings) {
        return start(client, AwsClients::fromEnvironment, settings);
    }

    /** As above. {@code aws} makes the clients of each service that calls AWS, and the service closes them. */
    public static Standalone start(KubernetesClient client, Supplier<AwsClients> aws, Settings settings) {
        Deque<AutoCloseable> opened = new ArrayDeque<>();
        try {
            var data = DataDirectory.claim(settings.dataDir());
            opened.push(data);
            if (settings.readOnly()) {
                data = DataDirectory.claim(data.resolve(READ_ONLY_DATA));
                opened.push(data);
            }
            var host = ServiceHost.withDashboard(settings.http());
            opened.push(host);
            if (settings.readOnly()) {
                Clusters.checkAgones(client);
            } else {
                Clusters.check(client);
            }
            var embedded = EmbeddedKafka.start(data, settings.ports());
            opened.push(embedded);
            host.restsOn(embedded::whyNotRunning);
            // The services stop while the broker still runs.
            opened.push(host::stopServices);

            var kafka = new KafkaSettings(
                    embedded.bootstrapServers(),
                    embedded.registryUrl(),
                    "",
                    settings.topics(),
                    Map.of(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, INSTANCE_ID),
                    settings.replacedCluster());
            String cluster = settings.cluster();
            Set<String> namespaces = settings.namespaces();
            Map<String, Service> services = new HashMap<>();
            services.put("orchestrator", new Orchestrator(kafka, data.resolve("state"), INSTANCE_ID, host.meters()));
            if (settings.readOnly()) {
                services.put("ingest", Ingest.readOnly(client, cluster, namespaces, kafka, host.meters()));
            } else {
                services.put(
                        "ingest",
                        new Ingest(client, aws.get(), settings.sources(), cluster, namespaces, kafka, host.meters()));
                services.put("actuator", new Actuator(client, aws.get(), cluster, namespaces, kafka, host.meters()));
            }
            host.start(kafka, services, settings.receivers());
            return new Standalone(opened, host, kafka);
        } catch (RuntimeException e) {
            closeAll(opened);
            throw e;
        }
    }

    /** Where its broker and registry are. */
    public KafkaSettings kafka() {
        return kafka;
    }

    public int httpPort() {
        return host.httpPort();
    }

    /** Empty when all its services are ready. */
    public List<String> whyNotReady() {
        return host.whyNotReady();
    }

    @Override
    public void close() {
        closeAll(opened);
    }

    private static void closeAll(Deque<AutoCloseable> opened) {
        while (!opened.isEmpty()) {
            Utils.closeQuietly(opened.pop(), "standalone");
        }
    }
}
