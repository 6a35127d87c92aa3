package dev.rollstream.bench.pipeline;

import dev.rollstream.bench.cluster.Cluster;
import dev.rollstream.bench.estate.BenchFleet;
import dev.rollstream.bench.estate.BenchManifest;
import dev.rollstream.bench.lab.Checks;
import dev.rollstream.bench.lab.Collector;
import dev.rollstream.bench.lab.Installation;
import dev.rollstream.bench.lab.Lab;
import dev.rollstream.bench.lab.Program;
import dev.rollstream.bench.lab.Report;
import dev.rollstream.bench.lab.Sizes;
import dev.rollstream.runtime.StateReader;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.CommandMessage;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The three services, each in a process of its own, on an estate of complete rollouts. */
public final class Pipeline implements AutoCloseable {
    static final List<String> SERVICES = List.of("ingest", "actuator", "orchestrator");

    final Cluster cluster;
    final Installation installation;
    final List<BenchFleet> fleets = new ArrayList<>();

    final List<Program> services;
    final double secondsToStart;

    private final StateReader states;
    private final Producer<String, byte[]> producer;

    /** Returns once every rollout is Complete. */
    public Pipeline(Lab lab, String name, Sizes sizes, Function<String, Collector> collectors) throws Exception {
        cluster = new Cluster(lab.kubeconfig());
        for (int number = 0; number < sizes.rollouts(); number++) {
            var manifest = new BenchManifest("game-" + number, sizes.servers() / sizes.rollouts());
            var fleet =
                    new BenchFleet(manifest.name(), manifest.revision(), cluster.add(manifest), manifest.replicas());
            fleet.servers().forEach(cluster::add);
            fleets.add(fleet);
        }
        installation = new Installation(lab, name, Installation.PARTITIONS);
        states = new StateReader(installation.session());
        producer = installation.session().producer(Map.of());
        long start = System.nanoTime();
        services = new ArrayList<>();
        startServices(collectors);
        awaitEstate("to be Complete", state -> state.getPhase() == Phase.Complete);
        secondsToStart = Report.secondsSince(start);
    }

    /** In place of any that have been stopped. */
    void startServices(Function<String, Collector> collectors) throws Exception {
        services.clear();
        for (String service : SERVICES) {
            services.add(installation.service(service, service, collectors.apply(service)));
        }
    }

    void awaitEstate(String what, Predicate<RolloutState> holds) throws Exception {
        await(fleets.stream().map(BenchFleet::name).toList(), what, holds);
    }

    void await(List<String> names, String what, Predicate<RolloutState> holds) throws Exception {
        Checks.await("rollouts " + what, Duration.ofMillis(500), () -> {
            services.forEach(Program::requireAlive);
            Map<RolloutKey, RolloutState> all = states.readAll();
            return names.stream()
                    .map(name -> all.get(BenchManifest.keyOf(name)))
                    .allMatch(state -> state != null && holds.test(state));
        });
    }

    /** Waits until no service has written to Kubernetes for a while. */
    void awaitRest() throws Exception {
        long[] writes = {-1};
        Checks.await("the writes to end", Duration.ofSeconds(2), () -> {
            long before = writes[0];
            writes[0] = cluster.writes();
            return writes[0] == before;
        });
    }

    /** Has ingest send a rollout's snapshots, as the orchestrator does when a digest differs. */
    void askForSnapshots(String name) {
        CommandAction action =
                CommandAction.newBuilder().setChore(Chore.RESEND_SNAPSHOTS).build();
        Command command = Command.newBuilder()
                .setId("bench")
                .setIssuedAt(Instant.now())
                .setExpiresAt(Instant.now().plusSeconds(30))
                .setGeneration(0)
                .setReason("a benchmark asks")
                .setAction(action)
                .build();
        send(
                Topic.COMMANDS,
                name,
                installation.session().format(Topic.COMMANDS).write(new CommandMessage(command, null)));
    }

    void send(Topic<?> topic, String name, byte[] value) {
        var unused = producer.send(new ProducerRecord<>(
                installation.session().name(topic), BenchManifest.keyOf(name).toString(), value));
    }

    @Override
    public void close() {
        producer.close();
        states.close();
        installation.close();
        cluster.close();
    }
}
