package dev.rollstream.actuator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rollstream.cli.TestKafka;
import dev.rollstream.runtime.ClusterClaim;
import dev.rollstream.runtime.CommandTopics;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.CommandMessage;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TestKafka.Shared.class)
class CommandTopicsTest {
    private static final int CLUSTERS = Integer.getInteger("clusters", 4);
    private static final int COMMANDS = 20;

    private final KafkaSession session;
    private final CommandTopics topics;
    private final Producer<String, byte[]> producer;
    private final String shared;
    private final Instant start = Instant.now();
    private int issued;

    CommandTopicsTest(TestKafka kafka) {
        session = KafkaSession.open(kafka.newSettings());
        topics = session.commandTopics();
        producer = session.producer(Map.of());
        shared = session.name(Topic.COMMANDS);
    }

    @AfterEach
    void close() {
        producer.close();
        session.close();
    }

    @Test
    void aClusterThatIsAloneKeepsRolloutCommands() {
        session.claim(new ClusterClaim("eu", "1"));

        topics.makeFor("eu");

        assertThat(topics.toRead("eu")).containsExactly(shared);
    }

    @Test
    void aClusterWhoseNameNoTopicCanHaveKeepsRolloutCommands() {
        claim(List.of("eu", "são paulo"));

        topics.makeFor("são paulo");

        assertThat(topics.toRead("são paulo")).containsExactly(shared);
    }

    @Test
    void anActuatorFetchesOnlyItsOwnClustersCommands() {
        List<String> clusters =
                IntStream.range(0, CLUSTERS).mapToObj(number -> "c" + number).toList();
        claim(clusters);
        for (String cluster : clusters) {
            topics.makeFor(cluster);
            topics.noteRead(cluster);
            issue(cluster, topics.toWrite(cluster));
        }

        try (var actuator = new Member("c0")) {
            pollUntil(() -> actuator.applied.size() == COMMANDS, actuator);

            assertThat(actuator.fetched()).isEqualTo(COMMANDS);
        }
    }

    @Test
    void commandsMoveOnceTheWholeGroupReadsTheNewTopicAndStayInOrder() {
        claim(List.of("eu", "us"));
        Consumer<String, byte[]> earlierRelease = ActuatorClients.commandConsumer(session, scopeOf("eu"));
        earlierRelease.subscribe(List.of(shared));
        await().atMost(Duration.ofMinutes(1)).pollInSameThread().until(() -> {
            earlierRelease.poll(Duration.ofMillis(100));
            return !earlierRelease.assignment().isEmpty();
        });

        try (var actuator = new Member("eu")) {
            try (earlierRelease) {
                pollUntil(
                        () -> earlierRelease.poll(Duration.ZERO).isEmpty()
                                && !actuator.consumer.assignment().isEmpty(),
                        actuator);
                assertThat(topics.toWrite("eu")).isEqualTo(shared);
            }
            pollUntil(() -> !topics.toWrite("eu").equals(shared), actuator);

            // An orchestrator that has yet to notice the move, and whose commands are the last to be fetched.
            actuator.consumer.pause(session.partitionsOf(Topic.COMMANDS));
            issue("eu", shared);
            issue("eu", topics.toWrite("eu"));
            pollUntil(() -> actuator.fetched() >= COMMANDS, actuator);
            actuator.consumer.resume(session.partitionsOf(Topic.COMMANDS));
            pollUntil(() -> actuator.applied.size() >= 2 * COMMANDS, actuator);

            assertThat(topics.toWrite("eu")).isEqualTo(shared + "-eu");
            assertThat(actuator.applied)
                    .isEqualTo(IntStream.range(0, 2 * COMMANDS).boxed().toList());
        }
    }

    @Test
    void commandsThatWereHeldAreLeftForTheNextActuator() {
        claim(List.of("eu", "us"));
        try (var first = new Member("eu")) {
            pollUntil(() -> !topics.toWrite("eu").equals(shared), first);
            first.consumer.pause(session.partitionsOf(Topic.COMMANDS));
            issue("eu", shared);
            issue("eu", topics.toWrite("eu"));
            pollUntil(() -> first.fetched() >= COMMANDS, first);
            assertThat(first.applied).isEmpty();
        }

        try (var second = new Member("eu")) {
            pollUntil(() -> second.applied.size() >= COMMANDS, second);

            assertThat(second.applied)
                    .isEqualTo(IntStream.range(0, 2 * COMMANDS).boxed().toList());
        }
    }

    @Test
    void aCommandWaitsUntilItsOffsetIsCommittedAndIsNotAppliedAgain() {
        try (var first = new Member("eu")) {
            first.coordinatorIsAway = true;
            issue("eu", shared);
            pollUntil(() -> first.fetched() == COMMANDS, first);
            assertThat(first.applied).isEmpty();

            first.coordinatorIsAway = false;
            pollUntil(() -> first.applied.size() == COMMANDS, first);
        }

        try (var second = new Member("eu")) {
            issue("eu", shared);
            pollUntil(() -> second.applied.size() >= COMMANDS, second);

            assertThat(second.applied)
                    .isEqualTo(IntStream.range(COMMANDS, 2 * COMMANDS).boxed().toList());
        }
    }

    @Test
    void anInstallForSomeNamespacesTakesCommandsBackToRolloutCommands() {
        claim(List.of("eu", "us"));
        topics.makeFor("eu");
        topics.noteRead("eu");

        try (var actuator = new Member(new ServedRollouts("eu", Set.of("games")))) {
            issue("eu", shared);
            pollUntil(() -> actuator.applied.size() == COMMANDS, actuator);

            assertThat(topics.toWrite("eu")).isEqualTo(shared);
        }
    }

    private void claim(List<String> clusters) {
        try (KafkaSession others = KafkaSession.open(session.settings())) {
            clusters.forEach(cluster -> others.claim(new ClusterClaim(cluster, "uid")));
        }
    }

    private void issue(String cluster, String topic) {
        for (int count = 0; count < COMMANDS; count++, issued++) {
            Instant at = start.plusMillis(issued);
            var command =
                    new Command("" + issued, at, at.plusSeconds(600), null, 1L, 0L, "a test", new CommandAction());
            var unused = producer.send(new ProducerRecord<>(
                    topic,
                    RolloutKey.fleet(cluster, "games", "game").toString(),
                    session.format(Topic.COMMANDS).write(new CommandMessage(command, null))));
        }
        producer.flush();
    }

    private static ServedRollouts scopeOf(String cluster) {
        return new ServedRollouts(cluster, Set.of());
    }

    private static void pollUntil(Callable<Boolean> done, Member member) {
        await().atMost(Duration.ofMinutes(1)).pollInSameThread().until(() -> {
            member.subscription.poll(member.consumer, member.reader);
            return done.call();
        });
    }

    /** An actuator's side of Kafka. */
    private final class Member implements AutoCloseable {
        final List<Integer> applied = new ArrayList<>();
        final CommandSubscription subscription;
        final CommandReader reader;
        final Consumer<String, byte[]> consumer;
        boolean coordinatorIsAway;

        Member(String cluster) {
            this(scopeOf(cluster));
        }

        Member(ServedRollouts scope) {
            subscription = new CommandSubscription(
                    topics, scope, (key, command) -> applied.add(Integer.valueOf(command.getId())));
            subscription.prepareTopics();
            reader = new CommandReader(scope, session.format(Topic.COMMANDS), subscription, (record, cause) -> {
                throw new AssertionError(cause);
            });
            consumer = failingCommitsOf(ActuatorClients.commandConsumer(session, scope));
        }

        @SuppressWarnings("unchecked")
        private Consumer<String, byte[]> failingCommitsOf(Consumer<String, byte[]> real) {
            InvocationHandler handler = (proxy, method, arguments) -> {
                if (coordinatorIsAway && method.getName().equals("commitSync")) {
                    throw new TimeoutException("no coordinator");
                }
                try {
                    return method.invoke(real, arguments);
                } catch (InvocationTargetException e) {
                    throw e.getCause();
                }
            };
            return (Consumer<String, byte[]>)
                    Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Consumer.class}, handler);
        }

        double fetched() {
            return consumer.metrics().entrySet().stream()
                    .filter(metric -> metric.getKey().name().equals("records-consumed-total")
                            && !metric.getKey().tags().containsKey("topic"))
                    .mapToDouble(metric -> (Double) metric.getValue().metricValue())
                    .sum();
        }

        @Override
        public void close() {
            consumer.close();
        }
    }
}
