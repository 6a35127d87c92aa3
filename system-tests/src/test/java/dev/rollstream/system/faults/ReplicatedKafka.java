package dev.rollstream.system.faults;

import static dev.rollstream.cli.TestKafka.freePort;
import static dev.rollstream.system.faults.Program.WAIT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.metadata.storage.Formatter;

/**
 * Three brokers and a controller, each a process of Kafka's own main class, with every timeout at its default. The
 * controller is apart so that its quorum outlives two brokers.
 */
final class ReplicatedKafka implements AutoCloseable {
    private static final int BROKERS = 3;
    private static final int CONTROLLER_ID = 100;

    /** By node id. */
    final List<Program> brokers = new ArrayList<>();

    final String bootstrapServers;

    private final Path directory;
    private final String clusterId = Uuid.randomUuid().toString();
    private final String controllerAddress = "127.0.0.1:" + freePort();
    private final Program controller;
    private final Admin admin;

    /** Launches them all. */
    ReplicatedKafka(Path directory) throws Exception {
        this.directory = directory;
        controller = node("controller", CONTROLLER_ID, "CONTROLLER://" + controllerAddress, () -> true);
        List<String> addresses = new ArrayList<>();
        for (int id = 0; id < BROKERS; id++) {
            addresses.add("127.0.0.1:" + freePort());
            brokers.add(node("broker", id, "PLAINTEXT://" + addresses.get(id), isListed(id)));
        }
        bootstrapServers = String.join(",", addresses);
        admin = Admin.create(Map.<String, Object>of(
                "bootstrap.servers", bootstrapServers, "request.timeout.ms", 3000, "default.api.timeout.ms", 10_000));
        controller.launch();
        brokers.forEach(Program::launch);
    }

    Program leaderOf(TopicPartition partition) {
        return brokers.get(ask(() -> describe(List.of(partition.topic()))
                .get(partition.topic())
                .partitions()
                .get(partition.partition())
                .leader()
                .id()));
    }

    /** Of the transactional id whose transaction is open, as soon as one is. */
    Program transactionCoordinator() {
        return brokers.get(ask(() -> {
            List<String> ids = admin.listTransactions().all().get().stream()
                    .map(TransactionListing::transactionalId)
                    .toList();
            return admin.describeTransactions(ids).all().get().values().stream()
                    .filter(transaction -> !transaction.topicPartitions().isEmpty())
                    .max(Comparator.comparingLong(
                            transaction -> transaction.transactionStartTimeMs().orElse(0)))
                    .map(TransactionDescription::coordinatorId)
                    .orElse(null);
        }));
    }

    Program coordinatorOf(String group) {
        return brokers.get(group(group).coordinator().id());
    }

    ConsumerGroupDescription group(String id) {
        return ask(() -> admin.describeConsumerGroups(List.of(id)).all().get().get(id));
    }

    /** Until every partition, Kafka's own among them, has a leader and exactly so many replicas in sync. */
    void awaitInSync(int replicas) {
        awaitEveryPartition(
                replicas + " replicas are in sync",
                partition -> partition.leader() != null && partition.isr().size() == replicas);
    }

    /** Starts the brokers that are down, and gives each its partitions back, as Kafka would within five minutes. */
    void restore() {
        brokers.forEach(Program::launch);
        brokers.forEach(Program::start);
        awaitInSync(BROKERS);
        ask(() -> admin.electLeaders(ElectionType.PREFERRED, null).partitions().get());
        awaitEveryPartition(
                "the first replicas lead",
                partition -> partition.replicas().get(0).equals(partition.leader()));
    }

    private void awaitEveryPartition(String what, Predicate<TopicPartitionInfo> condition) {
        WAIT.alias(what)
                .pollInterval(Duration.ofMillis(500))
                .ignoreException(ExecutionException.class)
                .until(() -> describe(List.copyOf(admin.listTopics(new ListTopicsOptions().listInternal(true))
                                .names()
                                .get()))
                        .values()
                        .stream()
                        .flatMap(topic -> topic.partitions().stream())
                        .allMatch(condition));
    }

    private Map<String, TopicDescription> describe(List<String> topics)
            throws InterruptedException, ExecutionException {
        return admin.describeTopics(topics).allTopicNames().get();
    }

    private static <T> T ask(Callable<T> question) {
        return WAIT.ignoreException(ExecutionException.class).until(question, Objects::nonNull);
    }

    private Callable<Boolean> isListed(int id) {
        return () -> admin.describeCluster().nodes().get().stream().anyMatch(node -> node.id() == id);
    }

    private Program node(String role, int id, String listener, Callable<Boolean> ready) throws Exception {
        String name = "kafka-" + role + "-" + id;
        Path data = directory.resolve(name);
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                .setNodeId(id)
                .setClusterId(clusterId)
                .setControllerListenerName("CONTROLLER")
                .setMetadataLogDirectory(data.toString())
                .addDirectory(data.toString())
                .run();
        var process = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx384m",
                "-cp",
                System.getProperty("java.class.path"),
                "kafka.Kafka",
                properties(role, id, listener, data).toString());
        return new Program(name, process, ready);
    }

    private Path properties(String role, int id, String listener, Path data) throws IOException {
        return Files.writeString(directory.resolve(data.getFileName() + ".properties"), """
                process.roles=%s
                node.id=%s
                listeners=%s
                log.dirs=%s
                controller.listener.names=CONTROLLER
                controller.quorum.voters=%s@%s
                min.insync.replicas=2
                # The defaults are for a machine of its own.
                offsets.topic.num.partitions=3
                transaction.state.log.num.partitions=3
                num.network.threads=2
                num.io.threads=4
                log.cleaner.dedupe.buffer.size=16777216
                metric.reporters=
                """.formatted(
                        role, id, listener, data, CONTROLLER_ID, controllerAddress));
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        brokers.forEach(Program::kill);
        controller.kill();
    }
}
