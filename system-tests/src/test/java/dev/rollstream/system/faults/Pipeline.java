package dev.rollstream.system.faults;

import static dev.rollstream.cli.TestKafka.freePort;

import dev.rollstream.cli.ChildProcess;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;

/** The three services and their one broker, each in a JVM of its own. */
final class Pipeline extends ServiceProcesses {
    final Program broker;

    private final Path brokerData;

    /** The services will use the kubeconfig in the directory. None is started yet. */
    Pipeline(Path directory) throws IOException {
        this(directory, Map.of());
    }

    /** With more environment for the services. */
    Pipeline(Path directory, Map<String, String> environment) throws IOException {
        this(directory, environment, freePort(), freePort());
    }

    private Pipeline(Path directory, Map<String, String> environment, int kafkaPort, int registryPort)
            throws IOException {
        super(directory, "127.0.0.1:" + kafkaPort, URI.create("http://127.0.0.1:" + registryPort), environment);
        brokerData = directory.resolve("broker");
        List<String> arguments = List.of(
                "broker", "--data-dir=" + brokerData, "--kafka-port=" + kafkaPort, "--registry-port=" + registryPort);
        broker = new Program("broker", ChildProcess.builder(directory, arguments), this::brokerAnswers);
    }

    /** Kafka's data and the registry's. */
    Path brokerData() {
        return brokerData;
    }

    private boolean brokerAnswers() throws Exception {
        try (Admin admin = admin()) {
            return !admin.describeCluster(new DescribeClusterOptions().timeoutMs(2000))
                    .nodes()
                    .get()
                    .isEmpty();
        }
    }

    @Override
    public void close() {
        super.close();
        broker.kill();
    }
}
