package dev.rollstream.system.faults;

import static dev.rollstream.system.faults.Program.WAIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollstream.cli.Invocation;
import dev.rollstream.embedded.registry.EmbeddedRegistry;
import dev.rollstream.kubernetes.GameServer;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.schemas.Topic;
import dev.rollstream.sim.agones.Behaviour;
import dev.rollstream.sim.kube.AgonesController;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Faults of a Kafka with three brokers, each in the middle of a release. It writes the time that each one took to
 * target/faults/recovery.md, and asserts nothing about those.
 */
class BrokerLossIT {
    private static final Duration OUTAGE = Duration.ofMinutes(1);
    private static final List<String> TIMES = new ArrayList<>(List.of("| Fault | Longest resize, s |", "|---|---|"));

    @TempDir
    static Path directory;

    private static ReplicatedKafka kafka;
    private static EmbeddedRegistry registry;
    private static ControlPlane cluster;
    private static AgonesController agones;
    private static ServiceProcesses services;
    private static Topics topics;

    @BeforeAll
    static void start() throws Exception {
        cluster = new ControlPlane(directory);
        agones = new AgonesController(cluster.client, 1);
        agones.configure(model -> {
            model.setBehaviour(TestFleet.OLD, Behaviour.bootsIn(Duration.ofMillis(200)));
            model.setBehaviour(TestFleet.NEW, Behaviour.bootsIn(Duration.ofSeconds(2)));
        });
        registry = EmbeddedRegistry.start(directory.resolve("schemas.json"), 0);
        kafka = new ReplicatedKafka(directory);
        services = new ServiceProcesses(directory, kafka.bootstrapServers, registry.url(), Map.of());
        topics = new Topics(services.kafka);
    }

    @BeforeEach
    void startWhatIsDown() {
        kafka.restore();
        services.services().forEach(Program::launch);
        services.services().forEach(Program::start);
    }

    @AfterAll
    static void stop() throws IOException {
        Stream.of(agones, services, kafka, registry, cluster).forEach(part -> Utils.closeQuietly(part, "the rig"));
        Files.write(Path.of("target/faults/recovery.md"), TIMES);
    }

    @Test
    void theLeaderOfTheCommandsIsKilled() {
        try (Workload load = workload("leader")) {
            measure("None", load, () -> {});

            Program leader = kafka.leaderOf(new TopicPartition(Topic.COMMANDS.name(), 0));
            measure("The leader of a partition of commands is killed", load, leader::kill);
            measure("That broker starts again, and takes its partitions back", load, kafka::restore);
            load.assertItEndsWell();
        }
    }

    @Test
    void theTransactionCoordinatorIsKilled() {
        try (Workload load = workload("coordinator")) {
            Program coordinator = kafka.transactionCoordinator();
            measure("The transaction coordinator is killed", load, coordinator::kill);
            // With the broker still down, which the commands that read Kafka must cope with too.
            load.assertItEndsWell();
        }
    }

    @Test
    void theGroupCoordinatorFallsSilent() {
        try (Workload load = workload("silent")) {
            Program coordinator = kafka.coordinatorOf(services.kafka.orchestratorGroup());
            try {
                measure("The orchestrators' group coordinator falls silent", load, coordinator::freeze);
            } finally {
                // It still takes itself for the leader.
                coordinator.thaw();
            }
            kafka.restore();
            load.assertItEndsWell();
        }
    }

    @Test
    void allBrokersAreRestartedInTurn() {
        try (Workload load = workload("restarts")) {
            Instant began = Instant.now();
            for (Program broker : kafka.brokers) {
                load.release(0).fleet.assertStillRolling();
                broker.stop();
                kafka.restore();
            }
            report("Each broker is stopped and started in turn", load, began);
            load.assertItEndsWell();
        }
    }

    @Test
    void tooFewReplicasAreInSyncForAMinute() {
        try (Workload load = workload("outage")) {
            HalfRolled release = load.release(0);
            release.kill(kafka.brokers.get(0));
            release.kill(kafka.brokers.get(1));
            kafka.awaitInSync(1);
            Instant end = Instant.now().plus(OUTAGE);
            release.playOn();

            for (Program service : services.services()) {
                WAIT.untilAsserted(
                        () -> assertThat(services.get(service.name(), "/readyz").body())
                                .contains("takes no writes", "1 of 3 replicas in sync"));
            }
            assertThat(doctor().out()).anyMatch(line -> line.contains("1 of 3 replicas in sync"));
            WAIT.until(() -> Instant.now().isAfter(end));
            release.fleet.assertStillRolling();

            kafka.brokers.get(0).launch();
            kafka.awaitInSync(2);
            report("Two brokers are down for a minute, from when one is in sync again", load, Instant.now());
            services.services().forEach(Program::start);
            load.assertItEndsWell();
        }
    }

    @Test
    void anOrchestratorIsAddedAndRemoved() throws IOException {
        Program second = services.service("orchestrator", "orchestrator-2");
        Runnable add = () -> {
            second.start();
            WAIT.alias("both orchestrators have partitions").until(() -> {
                ConsumerGroupDescription group = kafka.group(services.kafka.orchestratorGroup());
                return group.groupState() == GroupState.STABLE
                        && group.members().stream()
                                        .filter(member -> !member.assignment()
                                                .topicPartitions()
                                                .isEmpty())
                                        .count()
                                == 2;
            });
        };
        try (Workload load = workload("orchestrators")) {
            measure("A second orchestrator is added", load, add);
            measure("One of two orchestrators is stopped", load, second::stop);
            add.run();
            measure("One of two orchestrators is killed", load, second::kill);
            load.assertItEndsWell();
        } finally {
            second.kill();
        }
    }

    @Test
    void eachCheckFailsWhenItsHarmIsDoneOnPurpose() throws Exception {
        var release = new HalfRolled(fields -> fleet("sabotaged", fields));
        TestFleet fleet = release.fleet;
        Runnable commandCheck = () -> CommandTrail.read(topics, fleet.key).assertNoneLostOrOutOfTurn();
        WAIT.pollInterval(Duration.ofSeconds(3)).untilAsserted(commandCheck::run);
        release.assertFloorKept();
        fleet.assertNoMatchKilled();
        fleet.assertJournalReplays();

        cluster.client
                .resources(GameServer.class)
                .withName(fleet.matches().get(0))
                .delete();
        awaitFailureOf(fleet::assertNoMatchKilled, "matches killed");

        fleet.deleteReadyServers(6);
        awaitFailureOf(release::assertFloorKept, "the fewest Ready");

        // What a transaction that was neither whole nor undone would leave.
        repeatFirst(Topic.COMMANDS, fleet, command -> true);
        awaitFailureOf(commandCheck, "commands sent");
        repeatFirst(Topic.JOURNAL, fleet, entry -> entry.getDecision() != null);
        awaitFailureOf(fleet::assertJournalReplays, "the status of");
    }

    private static void awaitFailureOf(Runnable check, String complaint) {
        WAIT.untilAsserted(() -> assertThatThrownBy(check::run).hasMessageContaining(complaint));
    }

    private static <V extends SpecificRecord> void repeatFirst(Topic<V> topic, TestFleet fleet, Predicate<V> wanted)
            throws Exception {
        V value = topics.values(topic, fleet.key).stream()
                .filter(wanted)
                .findFirst()
                .orElseThrow();
        try (var session = KafkaSession.open(services.kafka);
                var producer = session.producer(Map.of())) {
            producer.send(new ProducerRecord<>(
                            session.name(topic),
                            fleet.key.toString(),
                            session.format(topic).write(value)))
                    .get();
        }
    }

    /** Brings the fault about in the middle of a new release. */
    private static void measure(String fault, Workload load, Runnable strike) {
        load.release(0).fleet.assertStillRolling();
        Instant began = Instant.now();
        strike.run();
        report(fault, load, began);
    }

    private static void report(String fault, Workload load, Instant since) {
        load.awaitProgress();
        String row = String.format(
                Locale.ROOT,
                "| %s | %.1f |",
                fault,
                load.longestWaitSince(since).toMillis() / 1000.0);
        System.out.println(row);
        TIMES.add(row);
    }

    private static Invocation doctor() {
        return Invocation.of(Stream.concat(Stream.of("doctor", "--skip=cluster,aws"), services.kafkaFlags().stream())
                .toArray(String[]::new));
    }

    private static Workload workload(String name) {
        return new Workload(name, topics, BrokerLossIT::fleet);
    }

    private static TestFleet fleet(String name, String fields) {
        return new TestFleet(cluster.client, agones, topics, name, fields);
    }
}
