package dev.rollstream.system.upgrade;

import static dev.rollstream.system.upgrade.StoppedCanary.IN_PLAY;
import static dev.rollstream.system.upgrade.StoppedCanary.NAME;
import static dev.rollstream.system.upgrade.StoppedCanary.PLAYED;
import static dev.rollstream.system.upgrade.StoppedCanary.REPLICAS;
import static dev.rollstream.system.upgrade.StoppedCanary.STABLE_IMAGE;
import static dev.rollstream.system.upgrade.StoppedCanary.TARGET_IMAGE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.aws.AwsClients;
import dev.rollstream.cli.Invocation;
import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.sim.agones.Behaviour;
import dev.rollstream.sim.agones.SimServer;
import dev.rollstream.sim.agones.SimStage;
import dev.rollstream.sim.api.InMemoryApi;
import dev.rollstream.sim.kube.AgonesController;
import dev.rollstream.sim.kube.LiveFleet;
import dev.rollstream.standalone.Standalone;
import dev.rollstream.system.kafka.Batches;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class UpgradeTest {
    private static final ConditionFactory WAIT = Awaitility.await().atMost(Duration.ofMinutes(2));

    /** Not that of the recording, whose servers' names it would draw again. */
    private static final long SEED = 2;

    @TempDir
    Path dataDir;

    @AutoClose
    private final InMemoryApi api = new InMemoryApi();

    @AutoClose
    private final KubernetesClient client = api.newClient();

    static List<StoppedCanary> earlierBuilds() throws IOException {
        try (Stream<Path> folders = Files.list(StoppedCanary.ROOT)) {
            return folders.filter(Files::isDirectory)
                    .sorted()
                    .map(StoppedCanary::new)
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("earlierBuilds")
    void aCanaryGoesOnWhereAnEarlierBuildLeftIt(StoppedCanary stopped) throws Exception {
        stopped.restore(dataDir, api);
        JsonNode before = status();
        try (var agones = new AgonesController(client, SEED);
                var standalone = Standalone.start(
                        client, () -> AwsClients.ofStandIn(api.url()), Standalone.Settings.onFreePorts(dataDir, 1))) {
            agones.configure(model -> model.setUsualBehaviour(Behaviour.bootsIn(Duration.ofMillis(200))));
            LiveFleet fleet = agones.fleet("default", NAME);
            List<SimServer> oldMatches = matches(fleet, STABLE_IMAGE);
            List<SimServer> newMatches = matches(fleet, TARGET_IMAGE);
            assertThat(List.of(oldMatches, newMatches)).allMatch(matches -> matches.size() == IN_PLAY);

            for (int ended = 0; ended < IN_PLAY; ended++) {
                awaitFirstStep(before, PLAYED + ended);
                end(fleet, newMatches.get(ended));
            }
            awaitPhase("Draining");
            oldMatches.forEach(match -> end(fleet, match));
            awaitPhase("Complete");

            assertThat(status().path("targetRevision")).isEqualTo(before.path("targetRevision"));
            WAIT.until(() -> fleet.count(SimStage.READY, TARGET_IMAGE) == REPLICAS);
            JsonNode audit = run("audit", standalone.kafka());
            assertGoesOnFrom(JsonMapper.shared().readTree(stopped.audit()), audit);
            assertReadsEveryEntry(run("replay", standalone.kafka()), audit);
            WAIT.ignoreExceptions()
                    .untilAsserted(
                            () -> assertThat(Batches.codecs(standalone.kafka().bootstrapServers(), "rollout-state"))
                                    .isNotEmpty()
                                    .isSubsetOf(Batches.PORTABLE));
        }
    }

    /** Waits for a status that this build has written. */
    private void awaitFirstStep(JsonNode before, int played) {
        WAIT.untilAsserted(() -> {
            JsonNode status = status();
            assertThat(status.path("updatedAt")).isNotEqualTo(before.path("updatedAt"));
            assertThat(status.path("phase").asString()).as("in %s", status).isEqualTo("Paused");
            assertThat(status.at("/release/step").asInt()).as("in %s", status).isZero();
            assertThat(status.at("/release/stepMatches").asInt())
                    .as("in %s", status)
                    .isEqualTo(played);
            assertThat(status.path("stableRevision")).isEqualTo(before.path("stableRevision"));
            assertThat(status.path("startedAt")).isEqualTo(before.path("startedAt"));
        });
    }

    private void awaitPhase(String phase) {
        WAIT.untilAsserted(() -> {
            JsonNode status = status();
            assertThat(status.path("phase").asString()).as("in %s", status).isEqualTo(phase);
        });
    }

    /** The status alone could have restored the step. One unbroken journal shows that the stores did. */
    private static void assertGoesOnFrom(JsonNode earlier, JsonNode audit) {
        assertThat(audit.path("unreadable").asInt()).isZero();
        assertThat(decisions(audit))
                .startsWith(decisions(earlier).toArray(String[]::new))
                .hasSizeGreaterThan(decisions(earlier).size());
        assertThat(audit.path("events")
                        .valueStream()
                        .map(event -> event.path("type").asString()))
                .doesNotContain("rollback", "failure");
        assertThat(audit.path("events")
                        .valueStream()
                        .map(event -> event.path("sequence").asLong()))
                .containsOnlyOnce(0L);
        assertThat(audit.path("revisions")
                        .valueStream()
                        .map(revision -> revision.at("/images/0").asString()))
                .containsExactly(STABLE_IMAGE, TARGET_IMAGE);
    }

    /** It compares this build's entries, and only shows those of another decider version. */
    private static void assertReadsEveryEntry(JsonNode replay, JsonNode audit) {
        assertThat(replay.path("result").asString()).isEqualTo("same");
        assertThat(replay.path("unreadable").asInt()).isZero();
        assertThat(replay.at("/total/withoutCheckpoint").asInt()).isZero();
        long read = replay.at("/total/entries").asLong()
                + replay.at("/total/otherVersion").asLong();
        assertThat(audit.path("events"))
                .allMatch(event -> event.path("sequence").asLong() < read);
    }

    /** An audit's edits and commands, without the wording, which may change. */
    private static List<String> decisions(JsonNode audit) {
        return audit.path("events")
                .valueStream()
                .filter(event -> event.has("spec") || event.has("command"))
                .map(event -> event.path("sequence") + " " + event.path("at") + " " + event.at("/command/id")
                        + event.at("/result/outcome") + event.at("/spec/revision"))
                .toList();
    }

    private static JsonNode run(String command, KafkaSettings kafka) {
        Invocation done = Invocation.of(
                command,
                NAME,
                "--output=json",
                "--bootstrap-servers=" + kafka.bootstrapServers(),
                "--schema-registry-url=" + kafka.registryUrl());
        assertThat(done.status()).as("the status of %s", done).isZero();
        return JsonMapper.shared().readTree(String.join("\n", done.out()));
    }

    private static List<SimServer> matches(LiveFleet fleet, String image) {
        return fleet.servers().stream()
                .filter(server -> server.stage() == SimStage.ALLOCATED
                        && server.template().image().equals(image))
                .toList();
    }

    /** The score knows only the matches that began under it, so each is looked at before it ends. */
    private static void end(LiveFleet fleet, SimServer match) {
        assertThat(matches(fleet, match.template().image()))
                .as("the matches in play")
                .extracting(SimServer::uid)
                .contains(match.uid());
        fleet.call(found -> {
            found.players().endMatch(match);
            return true;
        });
    }

    private JsonNode status() {
        return client.resources(FleetRollout.class).withName(NAME).get().status();
    }
}
