package dev.rollstream.cli.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rollstream.audit.Briefing;
import dev.rollstream.cli.Invocation;
import dev.rollstream.cli.Rollstream;
import dev.rollstream.cli.TestKafka;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.CommandMessage;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.Pulse;
import dev.rollstream.schemas.avro.RolloutState;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@ExtendWith(TestKafka.Shared.class)
class StatusAndWatchTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final TestKafka kafka;
    private final KafkaSettings settings;

    StatusAndWatchTest(TestKafka kafka) {
        this.kafka = kafka;
        this.settings = kafka.newSettings();
    }

    @Test
    void statusChoosesByNameNamespaceAndCluster() throws Exception {
        var elsewhere = States.of("default", "far");
        elsewhere.setCluster("us");
        try (var session = KafkaSession.open(settings)) {
            States.publish(session, States.of("eu", "lobby"), States.of("default", "game"), elsewhere);
        }

        assertThat(json("status").findValuesAsString("name")).containsExactly("game", "lobby");
        assertThat(json("status", "-n", "eu").findValuesAsString("name")).containsExactly("lobby");
        assertThat(json("status", "--cluster", "us").findValuesAsString("name")).containsExactly("far");
        assertThat(json("status", "-n", "empty").toString()).isEqualTo("[]");
        assertThat(run("status").out()).hasSize(3).first().asString().startsWith("NAMESPACE");
        assertThat(run("status", "lobby", "-n", "eu").out()).contains("Rollout:  eu/lobby");
        assertFailsSaying(run("status", "lobby"), "there is no rollout lobby in namespace default");
        assertFailsSaying(run("watch", "lobby"), "there is no rollout lobby in namespace default");
    }

    @Test
    void aStateIsNotKnownToHoldOnceItsOrchestratorsPulsesHaveStopped() throws Exception {
        var game = States.of("default", "game");
        try (var session = KafkaSession.open(settings)) {
            States.publish(session, game);
            pulse(session, game, Instant.now().minusSeconds(75));
            assertThat(run("status", "game").out()).anyMatch(line -> line.startsWith("Players:  Not known."));

            pulse(session, game, Instant.now().plusSeconds(60));

            assertThat(run("status", "game").out()).anyMatch(line -> line.startsWith("Players:  All right."));
        }
    }

    @Test
    void theTableIsFollowedByTheRolloutsThatMostNeedAPerson() {
        List<RolloutState> states = List.of(
                States.of("default", "calm"),
                States.ofOverdue("default", "a"),
                States.ofOverdue("default", "b"),
                States.ofOverdue("default", "c"),
                States.ofCrashes("default", "crashing"));

        assertThat(BriefingText.ofThoseInNeed(states, state -> Briefing.of(state, States.UPDATED)))
                .endsWith("And 1 more: `status NAME` shows each.")
                .filteredOn(line -> line.startsWith("Rollout:"))
                .containsExactly("Rollout:  default/crashing", "Rollout:  default/a", "Rollout:  default/b");
    }

    private static void pulse(KafkaSession session, RolloutState state, Instant at) throws Exception {
        var pulse = Pulse.newBuilder()
                .setAt(at)
                .setPartition(States.key(state).partition(session.partitions()))
                .setExceptNamespaces(List.of())
                .setExceptFleets(List.of());
        byte[] value = session.format(Topic.COMMANDS)
                .write(CommandMessage.newBuilder().setPulse(pulse.build()).build());
        try (var producer = session.producer(Map.of())) {
            producer.send(new ProducerRecord<>(
                            session.name(Topic.COMMANDS),
                            0,
                            at.toEpochMilli(),
                            RolloutKey.heartbeat(state.getCluster(), 0).toString(),
                            value))
                    .get();
        }
    }

    @Test
    void jsonIsPlainWithRfc3339Times() throws Exception {
        try (var session = KafkaSession.open(settings)) {
            States.publish(session, States.of("default", "game"));
        }

        JsonNode state = json("status", "game");

        assertThat(state.at("/updatedAt").stringValue()).isEqualTo("2026-03-01T12:00:00.000Z");
        assertThat(state.at("/phase").stringValue()).isEqualTo("Progressing");
        assertThat(state.at("/fleet/stableRevision").stringValue()).isEqualTo("aaaaaaaaaa");
        assertThat(state.at("/fleet/revisions/0/setReplicas").intValue()).isEqualTo(8);
        assertThat(state.at("/fleet/revisions/1/setReplicas").isNull()).isTrue();
    }

    @Test
    void watchPrintsAnObjectPerChangeUntilItsPipeCloses() {
        var text = new StringWriter();
        var out = new PrintWriter(text, true);
        var game = States.of("default", "game");
        try (var session = KafkaSession.open(settings)) {
            States.publish(session, game);
            String first = Json.ascii(game);
            var watch = CompletableFuture.supplyAsync(
                    () -> Rollstream.run(out, out, arguments("watch", "game", "-o", "json")));
            await().atMost(PATIENCE).until(() -> text.toString().contains(first));

            game.setPhase(Phase.Complete);
            States.publish(session, States.of("default", "other"), game);
            States.publish(session, States.key(game).toString(), null);

            await().atMost(PATIENCE)
                    .untilAsserted(
                            () -> assertThat(text.toString().lines())
                                    .containsExactly(
                                            first,
                                            Json.ascii(game),
                                            "{\"cluster\":\"default\",\"kind\":\"FleetRollout\",\"namespace\":\"default\",\"name\":\"game\",\"deleted\":true}"));
            out.close();
            States.publish(session, game);
            assertThat(watch).succeedsWithin(PATIENCE).isEqualTo(0);
        }
    }

    @Test
    void aReaderCreatesNoTopic() throws Exception {
        assertFailsSaying(run("status"), "has no topic " + settings.topicPrefix() + "rollout-state");

        assertThat(kafka.admin().listTopics().names().get()).noneMatch(name -> name.startsWith(settings.topicPrefix()));
    }

    @Test
    void saysWhenNothingListens(@TempDir Path directory) throws Exception {
        String nowhere = "127.0.0.1:" + TestKafka.freePort();
        try (var session = KafkaSession.open(settings)) {
            States.publish(session, States.of("default", "game"));
        }

        Invocation status = Invocation.of("status", "--bootstrap-servers=" + nowhere);
        assertThat(status.status()).isEqualTo(1);
        assertThat(status.err())
                .singleElement()
                .asString()
                .contains("nothing listens at " + nowhere)
                .doesNotContain("standalone");
        assertThat(status.out()).contains("Address:  " + nowhere + ", from --bootstrap-servers");
        Path config = Files.writeString(directory.resolve("kafka.properties"), "bootstrap.servers=" + nowhere);
        assertThat(Invocation.of("status", "--kafka-config=" + config).out())
                .contains("Address:  " + nowhere + ", from the Kafka property bootstrap.servers");
        assertFailsSaying(
                Invocation.of("status", "-o", "json", "--bootstrap-servers=" + nowhere),
                "nothing listens at " + nowhere);
        // It has copies of the schemas.
        kafka.delete(List.of(settings.metadataTopic()));
        assertFailsSaying(
                Invocation.of(
                        "status",
                        "--bootstrap-servers=" + settings.bootstrapServers(),
                        "--topic-prefix=" + settings.topicPrefix(),
                        "--schema-registry-url=http://" + nowhere),
                "cannot reach the schema registry");
    }

    private static void assertFailsSaying(Invocation invocation, String words) {
        assertThat(invocation.status()).isEqualTo(1);
        assertThat(invocation.out()).isEmpty();
        assertThat(invocation.err()).singleElement().asString().contains(words);
    }

    private JsonNode json(String... words) throws Exception {
        var withFormat = Stream.concat(Stream.of(words), Stream.of("-o", "json"));
        return JsonMapper.shared()
                .readTree(
                        String.join("\n", run(withFormat.toArray(String[]::new)).out()));
    }

    private Invocation run(String... words) {
        return Invocation.of(arguments(words));
    }

    private String[] arguments(String... words) {
        List<String> where = List.of(
                "--bootstrap-servers=" + settings.bootstrapServers(),
                "--schema-registry-url=" + settings.registryUrl(),
                "--topic-prefix=" + settings.topicPrefix());
        return Stream.concat(Stream.of(words), where.stream()).toArray(String[]::new);
    }
}
