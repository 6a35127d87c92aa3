package dev.rollstream.system.faults;

import static dev.rollstream.system.faults.Program.WAIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.status.States;
import dev.rollstream.kubernetes.Fleet;
import dev.rollstream.kubernetes.NodeRollout;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.sim.SimulatedCluster;
import dev.rollstream.sim.agones.Behaviour;
import dev.rollstream.sim.agones.SimStage;
import dev.rollstream.sim.api.InMemoryAws;
import dev.rollstream.sim.asg.SimGroup;
import dev.rollstream.sim.kube.LiveFleet;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Chromium follows a rollout of real services on a simulated cluster. Its screenshots go to target/faults. */
class DashboardIT {
    private static final String MARKUP = "<img src=x onerror=document.title=1><b>&amp;#?%";
    private static final String READY_AREAS = "[data-lane=Ready] .area";

    private SimulatedCluster cluster;
    private LiveFleet players;
    private Pipeline pipeline;
    private Browser browser;
    private String address;

    @Test
    void followsARolloutShowsMarkupAsTextAndAdmitsWhatItCannotKnow(@TempDir Path directory) throws Exception {
        try (var simulated = new SimulatedCluster();
                var aws = new InMemoryAws(simulated.aws());
                var services = new Pipeline(
                        directory, Map.of("AWS_ENDPOINT_URL", aws.url().toString(), "AWS_REGION", "us-east-1"));
                var chromium = new Browser(directory)) {
            cluster = simulated;
            pipeline = services;
            browser = chromium;
            players = cluster.fleet("default", "arena");
            cluster.api().writeKubeconfig(directory.resolve("kubeconfig"));
            address = pipeline.address("orchestrator") + "/";
            cluster.aws().configure(account -> {
                account.deleteOtherNodes();
                account.createGroup("game-nodes").setDesired(3);
            });
            pipeline.broker.start();
            pipeline.services().forEach(Program::launch);
            pipeline.services().forEach(Program::start);

            startsEmpty();
            opensMidRolloutWithTheChartDrawn();
            followsItToItsEnd();
            saysWhyItWasRolledBack();
            showsANativeFleet();
            showsAFollowedCordon();
            showsTheInstancesOfANodeRollout();
            showsMarkupAsText();
            admitsAStaleViewAndAnAbsentKafka();
            findsOneAmongAThousand();

            pipeline.orchestrator.kill();
            browser.awaitText("#notices", "rollstream does not answer");
            assertThat(browser.complaints()).isEmpty();
        }
    }

    private void startsEmpty() throws Exception {
        browser.show(1440, 860, "light");
        browser.open(address);
        browser.awaitText("main", "There are no rollouts yet");
    }

    private void opensMidRolloutWithTheChartDrawn() throws Exception {
        cluster.configure(agones -> agones.setUsualBehaviour(Behaviour.bootsIn(Duration.ofSeconds(2))));
        cluster.apply("""
                apiVersion: rollstream.dev/v1
                kind: FleetRollout
                metadata: {name: arena}
                spec:
                  autoscaler: {policy: {type: Buffer, buffer: {bufferSize: 20, maxReplicas: 200}}}
                  steps: [{percent: 25, minMatches: 1}]
                  maxFailures: 2
                  noticeSeconds: 2
                  template: {spec: {template: {spec: {containers: [{name: game, image: "arena:1"}]}}}}
                """);
        browser.awaitText(".card .pill", "Complete");
        assertThat(players.allocate(12)).isEqualTo(12);
        WAIT.until(() -> players.count(SimStage.READY) == 20);
        cluster.release("default", "arena", "arena:2");
        browser.awaitText(".card .pill", "Paused");

        // The rollout now stands still, so the rise of Allocated can only have come from the journal.
        browser.click(".card");
        WAIT.untilAsserted(() -> assertThat(browser.texts(READY_AREAS)).hasSize(2));
        assertThat(browser.run("""
                        const { points } = document.querySelector("[data-lane=Allocated] .area");
                        return new Set([...points].slice(0, points.length / 2).map(point => point.y)).size""").asInt())
                .as("the levels that Allocated has had")
                .isGreaterThan(1);
        assertThat(browser.texts("[data-lane=Ready] .floor")).hasSize(1);
        browser.awaitText(".steps [aria-current]", "Canary 25%0 of 1 match");
        browser.awaitText(".figures", "Allocated12");
        browser.awaitText(".legend li", "arena:2 target");
        browser.awaitText(".evidence .comparison", "Undecided");
        browser.awaitText(".evidence tr", "target000–0");
        browser.screenshot("dashboard-canary");
    }

    private void followsItToItsEnd() throws Exception {
        players.startTraffic(2, Duration.ofSeconds(3));
        browser.awaitText(".steps [aria-current]", "Drain");
        players.stopTraffic();
        browser.awaitText(".headline .pill", " overdue");
        browser.awaitText(".panel", "Overdue matches (10 of 12)");
        browser.awaitText("td", "Release");
        browser.screenshot("dashboard-draining");
        browser.click(".chart");
        browser.awaitText("[data-lane=Ready] text", "floor: ");
        browser.show(1440, 860, "dark");
        browser.screenshot("dashboard-draining-dark");

        players.endMatches();
        browser.awaitText(".headline .pill", "Complete");
        browser.awaitText(".timeline", "Complete: ");
        assertThat(browser.texts(".headline .pill")).noneMatch(pill -> pill.contains("overdue"));
        assertThat(String.join("\n", browser.texts(".timeline li")))
                .containsSubsequence("Complete: ", "Draining: ", "Paused: ", "arena:2", "the journal begins");
        browser.click("[data-seconds='3600']");
        browser.awaitText("[aria-pressed=true]", "1 h");
        browser.click("[data-seconds='0']");
        browser.awaitText("[aria-pressed=true]", "Auto");

        browser.show(380, 1500, "light");
        browser.screenshot("dashboard-narrow");
        assertThat(browser.run("return document.documentElement.scrollWidth").asInt())
                .isLessThanOrEqualTo(380);
        browser.show(1440, 860, "light");
    }

    private void saysWhyItWasRolledBack() throws Exception {
        cluster.setBehaviour(
                "arena:3", Behaviour.bootsIn(Duration.ofSeconds(1)).crashingAfter(random -> Duration.ofSeconds(6)));
        cluster.release("default", "arena", "arena:3");

        browser.awaitText(".summary .problem", "was rolled back");
        browser.awaitText(".summary .problem", "crashed, and the limit is 2");
        browser.awaitText(".legend li", "arena:3 rejected");
        assertThat(browser.texts(".evidence td:nth-child(2)")).containsExactly("rejected", "stable then", "stable");
        assertThat(Integer.parseInt(browser.texts(".evidence td:nth-child(4)").get(0)))
                .as("its crashes, of which 2 were allowed")
                .isGreaterThan(2);
        browser.click("[data-events=all]");
        browser.awaitText(".timeline", "got Ready");
        browser.click("[data-events=milestones]");
        assertThat(String.join("\n", browser.texts(".timeline li")))
                .contains("crashed, and the limit is 2")
                .doesNotContain("got Ready");
        WAIT.until(() -> players.count(SimStage.READY, "arena:2") == 20);
        browser.awaitText(".figures", "Ready20");
        browser.screenshot("dashboard-rollback");
    }

    /** The model has no Fleet controller, so the test makes the set. */
    private void showsANativeFleet() throws Exception {
        String spec =
                "{replicas: 4, template: {spec: {template: {spec: {containers: [{name: game, image: 'lobby:7'}]}}}}}";
        cluster.apply("apiVersion: agones.dev/v1\nkind: Fleet\nmetadata: {name: lobby}\nspec: " + spec);
        String uid = cluster.client()
                .resources(Fleet.class)
                .withName("lobby")
                .get()
                .getMetadata()
                .getUid();
        cluster.apply("""
                apiVersion: agones.dev/v1
                kind: GameServerSet
                metadata:
                  name: lobby-x7k2p
                  labels: {agones.dev/fleet: lobby}
                  ownerReferences: [{apiVersion: agones.dev/v1, kind: Fleet, name: lobby, uid: "%s", controller: true}]
                spec: %s
                """.formatted(uid, spec));

        browser.open(address + "#/default/Fleet/default/lobby");
        browser.awaitText(".headline", "lobbyCompleteAgones Fleet");
        browser.awaitText(".figures", "Ready4");
        browser.awaitText("table", "lobby:7");
        browser.awaitText(".timeline", "Complete: ");
        browser.screenshot("dashboard-native");
    }

    /** It leaves a match on every node. */
    private void showsAFollowedCordon() throws Exception {
        assertThat(players.allocate(20)).isEqualTo(20);
        cluster.apply("""
                apiVersion: rollstream.dev/v1
                kind: NodeRollout
                metadata: {name: cordoned}
                spec: {nodeSelector: {matchExpressions: [{key: spot, operator: DoesNotExist}]}, follow: [Cordoned], noticeSeconds: 1}
                """);
        var node = cluster.client().nodes().withName("i-00000001");
        node.patch(PatchContext.of(PatchType.JSON_MERGE), """
                {"metadata": {"annotations": {"rollstream.dev/deadline": "%s"}}, "spec": {"unschedulable": true}}
                """.formatted(
                        Instant.now().plus(Duration.ofHours(5))));

        browser.open(address + "#/default/NodeRollout/default/cordoned");
        browser.awaitText(".remark", "Follows the nodes with !spot");
        browser.awaitText(".figures", "Nodes3Draining1Drained0");
        browser.awaitText("tr", "i-00000001Cordonedin 5 h");
        browser.awaitText("td code", "default/arena-");
        browser.awaitText("td .bad", "overdue by");
        browser.awaitText("td", "matches to end");
        WAIT.untilAsserted(
                () -> assertThat(browser.texts("[data-lane=Nodes] .area")).isNotEmpty());
        browser.screenshot("dashboard-cordon");
        browser.click(".brand");
        browser.awaitText(".card", "nodes with !spotDraining");
        browser.screenshot("dashboard-cordon-overview");

        node.patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"unschedulable\": false}}");
        cluster.client().resources(NodeRollout.class).withName("cordoned").delete();
        browser.awaitText("h1", "2 rollouts");
    }

    private void showsTheInstancesOfANodeRollout() throws Exception {
        cluster.aws().configure(account -> account.group("game-nodes").setTemplate(SimGroup.templateVersion(2)));
        cluster.apply("""
                apiVersion: rollstream.dev/v1
                kind: NodeRollout
                metadata: {name: game-nodes}
                spec: {asgName: game-nodes, strategy: {type: randomUpdate, mode: eager, maxUnavailable: 3}}
                """);

        browser.open(address + "#/default/NodeRollout/default/game-nodes");
        browser.awaitText("td", "matches to end");
        WAIT.untilAsserted(
                () -> assertThat(browser.texts("[data-lane=Instances] .area")).hasSize(2));
        browser.screenshot("dashboard-nodes");
        browser.click(".brand");
        browser.awaitText("h1", "3 rollouts");
        browser.screenshot("dashboard-overview");
        browser.open(address + "#/default/FleetRollout/default/arena");
    }

    private void showsMarkupAsText() throws Exception {
        cluster.refuse("arena:" + MARKUP, "denied: " + MARKUP);
        cluster.release("default", "arena", "arena:" + MARKUP);
        browser.awaitText(".summary .problem", "denied: " + MARKUP);
        browser.awaitText(".timeline", "denied: " + MARKUP);
        assertThat(browser.texts("main img, main b")).isEmpty();

        // Kubernetes would refuse such a name, but whoever may write to the topic is not held to that.
        RolloutState foreign = States.of(MARKUP, MARKUP);
        foreign.setKind("Fleet");
        try (var session = KafkaSession.open(pipeline.kafka)) {
            States.publish(session, foreign);
        }
        browser.click(".brand");
        WAIT.untilAsserted(
                () -> assertThat(browser.texts(".card h3")).hasSize(4).contains(MARKUP));
        assertThat(browser.texts("main img, main b")).isEmpty();
        browser.screenshot("dashboard-markup");

        browser.type("#filter", "<IMG game:2");
        WAIT.untilAsserted(() -> assertThat(browser.texts(".card h3")).containsExactly(MARKUP));
        browser.click(".card");
        browser.run("document.getElementById('filter').value = ''");
        browser.awaitText(".headline", MARKUP + "ProgressingAgones Fleet");
        assertThat(browser.texts("main img, main b")).isEmpty();
        assertThat(browser.run("return document.title").asString()).startsWith(MARKUP);
        try (var session = KafkaSession.open(pipeline.kafka)) {
            States.publish(session, States.key(foreign).toString(), null);
        }
        browser.awaitText("main", "there is no rollout");
    }

    private void admitsAStaleViewAndAnAbsentKafka() throws Exception {
        browser.open(address + "#/default/FleetRollout/default/missing");
        browser.awaitText("main", "there is no rollout");
        browser.open(address + "#/default/FleetRollout/default/arena");
        browser.awaitText("#liveness", "Live");
        admitsThatKafkaAloneIsDown();

        pipeline.ingest.kill();
        browser.awaitText("#notices", "Stale view");
        assertThat(browser.texts("#liveness")).containsExactly("Delayed");
        pipeline.ingest.start();
        browser.awaitText("#liveness", "Live");
        browser.awaitText(".timeline li", "fresh: events from the cluster are on time");
    }

    private void admitsThatKafkaAloneIsDown() throws Exception {
        browser.click("[data-seconds='300']");
        browser.awaitText(".timeline li", "Complete: ");
        Instant killedAt = Instant.now();
        pipeline.broker.kill();
        browser.awaitText("#notices", "Kafka cannot be read");
        browser.awaitText(".legend", "not measured");
        assertThat(browser.texts("#liveness")).containsExactly("Not live");
        browser.awaitText(".summary .problem", "Kafka cannot be read");
        assertThat(browser.texts(READY_AREAS)).isNotEmpty();
        assertThat(browser.texts(".timeline li")).anyMatch(event -> event.contains("Complete: "));
        browser.screenshot("dashboard-without-kafka");

        WAIT.until(() -> Instant.now().isAfter(killedAt.plusSeconds(15)));
        Instant launchedAt = Instant.now();
        pipeline.broker.start();
        browser.awaitText("#liveness", "Live");
        WAIT.untilAsserted(() -> assertThat(browser.fetch("api/rollouts/default/FleetRollout/default/arena/chart")
                        .path("outages"))
                .anySatisfy(outage -> {
                    assertThat(Instant.parse(outage.path("from").asString())).isBefore(killedAt.plusSeconds(3));
                    assertThat(outage.path("until").isString())
                            .as("it has ended")
                            .isTrue();
                    assertThat(Instant.parse(outage.path("until").asString())).isAfter(launchedAt);
                }));
        assertThat(browser.texts(".chart .unknown")).isNotEmpty();
    }

    /** This orchestrator decides for none of them, as it would not for another replica's. */
    private void findsOneAmongAThousand() throws Exception {
        try (var session = KafkaSession.open(pipeline.kafka);
                var producer = session.producer(Map.of())) {
            for (int number = 0; number < 1_000; number++) {
                RolloutState state = States.of("region-" + number % 8, "shard-" + number);
                state.setPhase(number == 998 ? Phase.Paused : Phase.Complete);
                state.getFleet().setReadyReplicas(number == 999 ? 0 : 7);
                byte[] value = session.format(Topic.STATE).write(state);
                var unused = producer.send(new ProducerRecord<>(
                        session.name(Topic.STATE), States.key(state).toString(), value));
            }
        }
        browser.click(".brand");
        browser.awaitText("h1", "1,003 rollouts");
        // Until the pulses are back after the stale view, all of them are in doubt.
        browser.awaitText("#liveness", "Live");
        assertThat(browser.texts(".card h3")).hasSize(120).startsWith("shard-999");
        browser.awaitText("main", "883 more");
        browser.screenshot("dashboard-thousand");

        browser.click("[data-group=Paused]");
        assertThat(browser.texts(".card h3")).containsExactly("shard-998");
        browser.click("[data-group=Paused]");
        browser.type("#filter", "game:2 shard-777");
        assertThat(browser.texts(".card h3")).containsExactly("shard-777");
    }
}
