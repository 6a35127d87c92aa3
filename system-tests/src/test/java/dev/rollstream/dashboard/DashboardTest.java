package dev.rollstream.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.TestKafka;
import dev.rollstream.cli.status.States;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.Page;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.CommandMessage;
import dev.rollstream.schemas.avro.Pulse;
import dev.rollstream.schemas.avro.RolloutState;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** No orchestrator runs here: all that is shown has come through Kafka, as another replica's rollouts do. */
@ExtendWith(TestKafka.Shared.class)
class DashboardTest {
    private static final ConditionFactory WAIT = Awaitility.await().atMost(Duration.ofMinutes(2));
    private static final String ROLLOUTS = "/api/rollouts";
    private static final String GAME = ROLLOUTS + "/default/FleetRollout/eu/game";

    private final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final KafkaSession session;
    private final Dashboard dashboard;

    DashboardTest(TestKafka kafka) {
        session = KafkaSession.open(kafka.newSettings());
        dashboard = new Dashboard(session.settings(), meters, () -> List.of("ingest: listing"));
    }

    @AfterEach
    void close() {
        dashboard.close();
        session.close();
    }

    @Test
    void listsAndMetersEveryRolloutUntilItsTombstone() {
        RolloutState game = States.ofOverdue("eu", "game");
        States.publish(session, "garbage", new byte[] {1});
        RolloutState nodes = States.ofNodes("eu", "nodes");
        nodes.getNodes().setOverdue(3);
        States.publish(session, game, nodes);
        String phase = "rollstream_rollout_phase{cluster_name=\"default\",kind=\"FleetRollout\",name=\"game\","
                + "namespace=\"eu\",phase=\"%s\"} %s";

        WAIT.untilAsserted(() -> {
            assertThat(json(ROLLOUTS).path("rollouts").findValuesAsString("name"))
                    .containsExactly("game", "nodes");
            assertThat(json(ROLLOUTS).at("/view/notReady/0").asString()).isEqualTo("ingest: listing");
            assertThat(json(GAME).at("/view/problem").isNull()).isTrue();
            assertThat(json(GAME).at("/rollout/fleet/floor").asInt()).isEqualTo(6);
            assertThat(meters.scrape())
                    .contains(phase.formatted("Progressing", "1.0"), phase.formatted("Complete", "0.0"))
                    .containsPattern("rollstream_rollout_overdue_matches.*name=\"game\".* 12.0")
                    .containsPattern("rollstream_rollout_overdue_matches.*name=\"nodes\".* 3.0")
                    .containsPattern("rollstream_rollout_outdated_instances.*name=\"nodes\".* 2.0");
        });

        States.publish(session, States.key(game).toString(), null);
        WAIT.untilAsserted(() -> {
            assertThat(page(GAME).status()).isEqualTo(404);
            assertThat(meters.scrape()).contains("name=\"nodes\"").doesNotContain("name=\"game\"");
        });
    }

    @Test
    void chartsWhatTheJournalHadBeforeAnyoneLookedAndThenFollowsIt() throws IOException {
        journal("game", 0, 9);
        journal("other", 0, 99);
        journal("game", 1, 4);
        send(Topic.JOURNAL, States.key(States.of("eu", "game")).toString(), new byte[] {1});
        States.publish(session, States.of("eu", "game"));

        WAIT.untilAsserted(() -> assertThat(readyOnChart()).containsExactly("9", "4"));
        JsonNode audit = json(GAME + "/audit");
        assertThat(audit.path("events").findValuesAsString("text"))
                .containsExactly("the journal begins", "Progressing: waiting for 3 servers");
        assertThat(audit.path("unreadable").asInt()).isEqualTo(1);

        journal("game", 2, 7);
        WAIT.untilAsserted(() -> assertThat(readyOnChart()).containsExactly("9", "4", "7"));
    }

    @Test
    void refusesWhatIsPastItsLimits() throws IOException {
        States.publish(
                session,
                IntStream.rangeClosed(0, RecentHistories.MOST_OPEN)
                        .mapToObj(number -> States.of("eu", "game" + number))
                        .toArray(RolloutState[]::new));
        WAIT.until(() -> json(ROLLOUTS).path("rollouts").size() > RecentHistories.MOST_OPEN);

        for (String query : List.of("seconds=0", "seconds=604801", "seconds=1e3", "from=pager&seconds=")) {
            assertThat(json(GAME + "0/chart?" + query).path("error").asString()).endsWith("from 1 to 604800");
        }
        assertThat(page(ROLLOUTS + "/game").status()).isEqualTo(404);
        WAIT.untilAsserted(() -> assertThat(IntStream.rangeClosed(0, RecentHistories.MOST_OPEN)
                        .map(number -> page(GAME + number + "/audit").status()))
                .containsOnly(200, 429)
                .containsOnlyOnce(429));
    }

    @Test
    void takesNoNoticeOfATrailingSlashOrOfParametersThatItDoesNotKnow() throws IOException {
        States.publish(session, States.of("eu", "game"));
        WAIT.until(() -> page(GAME).status() == 200);

        for (String path : List.of(ROLLOUTS, "/api/waves", GAME, GAME + "/audit", GAME + "/chart")) {
            for (String rest : List.of("/", "?", "?_=1", "/?a=%26seconds=x&seconds=60&b")) {
                assertThat(json(path + rest).propertyNames())
                        .as(path + rest)
                        .isEqualTo(json(path).propertyNames());
            }
        }
    }

    @Test
    void doubtsAnOldStateUntilItsPartitionHasAPulse() throws IOException {
        RolloutState game = States.of("eu", "game");
        game.setUpdatedAt(Instant.parse("2020-01-01T00:00:00Z"));
        States.publish(session, game);
        WAIT.until(() -> json(ROLLOUTS).at("/view/unconfirmed").has("default/FleetRollout/eu/game"));
        WAIT.until(() -> json(GAME + "/chart").at("/outages/0/until").isNull());

        int partition = States.key(game).partition(session.partitions());
        String key = RolloutKey.heartbeat("default", partition).toString();
        WAIT.until(() -> {
            var pulse = new Pulse(Instant.now(), partition, List.of(), List.of(), Instant.now());
            send(Topic.COMMANDS, key, new byte[] {1});
            send(Topic.COMMANDS, key, session.format(Topic.COMMANDS).write(new CommandMessage(null, pulse)));
            return json(GAME).at("/view/unconfirmed").isEmpty();
        });
        assertThat(json(GAME + "/chart").path("outages")).isEmpty();
    }

    @Test
    void servesItsOwnFilesAndNothingBesideThem() {
        assertThat(page("/").text()).contains("app.js");
        assertThat(page("/app.js").type()).isEqualTo("text/javascript");
        for (String path : List.of("/missing.js", "/Assets.class", "/../demo/autoscaled.yaml", "/%2e%2e/index.html")) {
            assertThat(dashboard.pageAt(URI.create(path))).isEmpty();
        }
    }

    @Test
    void neverPassesAnUnreadTopicOffAsAnEmptyOne() throws IOException {
        String nowhere = "127.0.0.1:" + TestKafka.freePort();
        var away = new KafkaSettings(nowhere, URI.create("http://" + nowhere), "", 1, Map.of());
        try (var blind = new Dashboard(away, meters, List::of)) {
            Page page = blind.pageAt(URI.create(ROLLOUTS)).orElseThrow();

            assertThat(page.status()).isEqualTo(503);
            assertThat(page.text()).contains("rollout-state has not been read yet");
        }
    }

    private void journal(String name, int sequence, int ready) {
        RolloutState state = States.of("eu", name);
        state.setUpdatedAt(Instant.now().minusSeconds(100 - 20L * sequence));
        state.getFleet().setRevisions(state.getFleet().getRevisions().subList(0, 1));
        state.getFleet().getRevisions().get(0).setReady(ready);
        send(
                Topic.JOURNAL,
                States.key(state).toString(),
                session.format(Topic.JOURNAL).write(RecentHistoryTest.publishing(sequence, state)));
    }

    private void send(Topic<?> topic, String key, byte[] value) {
        try (var producer = session.producer(Map.of())) {
            assertThat(producer.send(new ProducerRecord<>(session.name(topic), key, value)))
                    .succeedsWithin(Duration.ofMinutes(1));
        }
    }

    private List<String> readyOnChart() throws IOException {
        return json(GAME + "/chart?seconds=300").path("samples").findValuesAsString("ready");
    }

    private JsonNode json(String address) throws IOException {
        return JsonMapper.shared().readTree(page(address).text());
    }

    private Page page(String address) {
        return dashboard.pageAt(URI.create(address)).orElseThrow();
    }
}
