package dev.rollstream.bench.lab;

import dev.rollstream.cli.Rollstream;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.schemas.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;

/** One set of topics on the lab's broker, and the processes that serve them. */
public final class Installation implements AutoCloseable {
    /** As many as the services create. */
    public static final int PARTITIONS = 12;

    private static final int ATTEMPTS = 3;

    private final Lab lab;
    private final String prefix;
    private final KafkaSession session;
    private final List<String> javaFlags;
    private final List<Program> programs = new ArrayList<>();

    public Installation(Lab lab, String name, int partitions) {
        this(lab, name, partitions, List.of());
    }

    public Installation(Lab lab, String name, int partitions, List<String> javaFlags) {
        this.javaFlags = javaFlags;
        this.lab = lab;
        this.prefix = name + "-";
        this.session = KafkaSession.open(lab.settings(prefix, partitions));
    }

    public KafkaSession session() {
        return session;
    }

    /** The orchestrators' consumer group, which is also their application's id. */
    public String group() {
        return session.settings().orchestratorGroup();
    }

    public Program service(String command, String instance) throws Exception {
        return service(command, instance, Collector.of(command));
    }

    /** Starts ingest, an orchestrator or an actuator. One that finds a busy broker gives up, and is started again. */
    public Program service(String command, String instance, Collector collector, String... flags) throws Exception {
        List<String> arguments = new ArrayList<>(List.of(command, "--http-port=" + Lab.freePort()));
        arguments.addAll(kafkaFlags());
        arguments.addAll(List.of(flags));
        if (command.equals("orchestrator")) {
            arguments.addAll(List.of("--state-dir=" + stateDirectory(instance), "--instance-id=" + instance));
        }
        Program program = start(instance, collector, Rollstream.class, arguments);
        for (int attempt = 1; !program.prints("is running") && attempt < ATTEMPTS; attempt++) {
            program = start(instance, collector, Rollstream.class, arguments);
        }
        program.requireAlive();
        return program;
    }

    public Program start(String instance, Collector collector, Class<?> main, List<String> arguments)
            throws IOException {
        Program program = lab.measured(prefix + instance, collector, javaFlags, main, arguments);
        programs.add(program);
        return program;
    }

    public Path stateDirectory(String instance) {
        return lab.resolve(prefix + instance + "-state");
    }

    public List<String> kafkaFlags() {
        return List.of(
                "--bootstrap-servers=" + session.settings().bootstrapServers(),
                "--schema-registry-url=" + session.settings().registryUrl(),
                "--topic-prefix=" + prefix);
    }

    /** Whether the orchestrators have committed all before these offsets. */
    public boolean hasConsumed(Map<TopicPartition, Long> ends) throws ExecutionException, InterruptedException {
        Map<TopicPartition, OffsetAndMetadata> committed = lab.admin()
                .listConsumerGroupOffsets(group())
                .partitionsToOffsetAndMetadata()
                .get();
        return ends.entrySet().stream().allMatch(end -> {
            OffsetAndMetadata reached = committed.get(end.getKey());
            return reached != null && reached.offset() >= end.getValue();
        });
    }

    /** How many partitions each orchestrator has. Empty during a rebalance. */
    public List<Long> partitionsByOrchestrator() throws ExecutionException, InterruptedException {
        ConsumerGroupDescription group = Objects.requireNonNull(
                lab.admin().describeConsumerGroups(List.of(group())).all().get().get(group()));
        return group.groupState() != GroupState.STABLE
                ? List.of()
                : group.members().stream()
                        .map(member -> member.assignment().topicPartitions().stream()
                                .map(TopicPartition::partition)
                                .distinct()
                                .count())
                        .toList();
    }

    /** Compressed, and with transaction markers. */
    public long bytesOnDisk(Predicate<String> topicAfterPrefix) throws ExecutionException, InterruptedException {
        return bytesByTopic().entrySet().stream()
                .filter(topic -> topicAfterPrefix.test(topic.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    /** The same for each topic, by its name after the prefix. */
    public Map<String, Long> bytesByTopic() throws ExecutionException, InterruptedException {
        return lab.bytesByTopic(prefix);
    }

    public long journalBytes() throws ExecutionException, InterruptedException {
        return bytesOnDisk(Topic.JOURNAL.name()::equals);
    }

    public void stopPrograms() {
        programs.forEach(Program::stop);
    }

    @Override
    public void close() {
        stopPrograms();
        session.close();
    }
}
