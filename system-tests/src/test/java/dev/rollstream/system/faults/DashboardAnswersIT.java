package dev.rollstream.system.faults;

import static dev.rollstream.system.faults.Program.WAIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.Invocation;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.sim.SimulatedCluster;
import dev.rollstream.sim.agones.Behaviour;
import dev.rollstream.sim.agones.Exit;
import dev.rollstream.sim.agones.SimStage;
import dev.rollstream.sim.api.InMemoryAws;
import dev.rollstream.sim.kube.LiveFleet;
import dev.rollstream.standalone.Standalone;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The first screens of the dashboard and of {@code status} say what is wrong and what to do, for one failure after another.
 * Both are kept in target/faults.
 */
class DashboardAnswersIT {
    private static final Behaviour SOUND = Behaviour.bootsIn(Duration.ofSeconds(1));
    private static final String STEPS = "steps: [{percent: 20}, {percent: 50}]";
    private static final int TERMINAL_ROWS = 24;

    private SimulatedCluster cluster;
    private KafkaSettings kafka;
    private Browser browser;
    private String address;
    private Path kubeconfig;

    @Test
    void answersThreeQuestionsWithoutScrolling(@TempDir Path directory) throws Exception {
        try (var simulated = new SimulatedCluster();
                var aws = new InMemoryAws(simulated.aws());
                var chromium = new Browser(directory)) {
            cluster = simulated;
            browser = chromium;
            kubeconfig = directory.resolve("kubeconfig");
            cluster.api().writeKubeconfig(kubeconfig);
            browser.show(1280, 800, "light");
            try (var services = Standalone.start(
                    cluster.client(), aws::newClients, Standalone.Settings.onFreePorts(directory.resolve("data"), 2))) {
                address = "http://127.0.0.1:" + services.httpPort() + "/";
                kafka = services.kafka();
                aFullFleet();
                aStableBuildThatCrashesAndItsUndo();
                aReleaseFromTheWrongRepository();
                aRefusedTemplate();
                theListOfThemAll();
                stepsThatNeverRanAndAChangeOfConfiguration();
            }
            browser.awaitText(".players", "Not known. Last seen: All right.");
            browser.awaitText(".players .past", "Last seen: All right.");
            browser.awaitText("#notices", " s ago.");
            assertThat(browser.run(
                                    "return [...document.querySelectorAll('.headline, .urgent')].map(one => getComputedStyle(one).filter).join()")
                            .asString())
                    .as("Act now is current, and keeps its colour")
                    .isEqualTo("none,none");
            expectOnThePage(5, "no new state from rollstream", "Check that rollstream and Kafka are running");
            assertThat(firstScreenOfStatus(5, "racing"))
                    .contains("Kafka does not answer", "new players can join", "from --bootstrap-servers");
            assertThat(browser.complaints()).isEmpty();
        }
    }

    private void aFullFleet() throws Exception {
        LiveFleet players = stable("lobby", 8, "prod/lobby:3.2");
        browser.awaitText(".players", "All right. 8 servers Ready");
        browser.awaitText(".next", "Nothing.");

        assertThat(players.allocate(8)).isEqualTo(8);

        browser.awaitText(".players", "new players are turned away");
        expect(1, "lobby", "The fleet is full", "raise spec.replicas");
        assertThat(browser.texts(".headline .quiet")).containsExactly("Complete");
    }

    private void aStableBuildThatCrashesAndItsUndo() throws Exception {
        var outOfMemory =
                new Behaviour.Crash(Behaviour.Trigger.MATCH, 1, random -> Duration.ofSeconds(2), Exit.OUT_OF_MEMORY);
        cluster.setBehaviour("prod/arena:2.0", SOUND.with(outOfMemory));
        stable("arena", 0, "prod/arena:1.9");
        LiveFleet players = stable("arena", 20, "prod/arena:2.0");

        players.startTraffic(2, Duration.ofSeconds(30));

        browser.awaitText(".players", "matches crashed");
        browser.awaitText(".next .command", "rollstream undo");
        browser.awaitText(".deaths li", "out of memory (exit code 137)");
        browser.awaitText(".deaths li", "the latest was arena-");
        expect(2, "arena", "out of memory", "arena:1.9");

        players.stopTraffic();
        browser.run("document.addEventListener('copy', () => window.copied = getSelection().toString())");
        browser.click("[data-copy]");
        browser.awaitText("[data-copy]", "Copied");
        assertThat(browser.texts(".next .command"))
                .containsExactly(browser.run("return window.copied").asString());
        order(browser.texts(".next .command")
                .get(0)
                .replaceFirst("^rollstream ", "")
                .split(" ", -1));
        browser.awaitText(".serving", "prod/arena:1.9 (revision");
        WAIT.until(() -> players.count(SimStage.READY, "prod/arena:1.9") == 20);
        browser.awaitText(".legend li", "arena:1.9 stable");
        browser.awaitText("td", "arena:1.9");
        browser.awaitText(".deaths", " matches crashed");
    }

    private void aReleaseFromTheWrongRepository() throws Exception {
        cluster.setBehaviour("staging/duel:1.0", SOUND.crashingAfter(Duration.ofSeconds(5)));
        LiveFleet players = stable("duel", 16, "prod/duel:1.0");

        apply("duel", 16, "staging/duel:1.0", "maxFailures: 2", "try the new matchmaker");

        browser.awaitText(".headline", "Rolled back");
        WAIT.until(() -> players.count(SimStage.READY, "prod/duel:1.0") == 16);
        browser.awaitText(".figures", "Ready16");
        browser.awaitText(".change dt", "Rejected");
        browser.awaitText(".change", "prod/duel:1.0 -> staging/duel:1.0 (change cause: try the new matchmaker)");
        browser.awaitText(".legend li", "staging/duel:1.0 rejected");
        browser.awaitText(".legend li", "prod/duel:1.0 stable");
        int lowestCharted = browser.fetch("api/rollouts/default/FleetRollout/default/duel/chart")
                .path("samples")
                .valueStream()
                .dropWhile(sample -> sample.path("revisions").size() < 2)
                .mapToInt(sample -> sample.path("revisions")
                        .valueStream()
                        .mapToInt(one -> one.path("ready").asInt())
                        .sum())
                .min()
                .orElseThrow();
        String fewest = browser.texts(".remark")
                .get(0)
                .replaceFirst(".*fewest Ready (\\d+) since the rejected release began.*", "$1");
        assertThat(Integer.parseInt(fewest)).isLessThanOrEqualTo(lowestCharted).isLessThan(16);
        expect(3, "duel", "was rolled back", "Nothing urgent");
        assertThat(browser.texts(".headline .warning")).containsExactly("Rolled back");
    }

    private void aRefusedTemplate() throws Exception {
        cluster.refuse("prod/raid:5.1", "spec.ports[0].containerPort: Required value");
        assertThat(stable("raid", 10, "prod/raid:5.0").allocate(4)).isEqualTo(4);

        apply("raid", 10, "prod/raid:5.1", "", "add the voice port");

        expect(4, "raid", "containerPort: Required value", "This can wait");
        assertThat(browser.texts(".summary")).singleElement().asString().containsOnlyOnce("Required value");
        assertThat(browser.texts(".comparison")).isEmpty();
    }

    private void theListOfThemAll() throws Exception {
        browser.click(".brand");
        browser.pointAt(0, 0);
        browser.awaitText("[data-group=act]", "1 to act on now");
        browser.awaitText(".card:first-child", "The fleet is full");
        browser.screenshot("dashboard-answers-list");
    }

    private void stepsThatNeverRanAndAChangeOfConfiguration() throws Exception {
        apply("racing", 10, "prod/racing:7", STEPS, "the first");
        open("racing");
        browser.awaitText(".headline", "Complete");
        assertThat(browser.texts(".steps .skipped")).containsExactly("Canary 20%skipped", "Canary 50%skipped");

        apply("racing", 0, "prod/racing:7", STEPS, "the first");
        browser.awaitText("td", "stable");
        cluster.apply(manifest("racing", 10, "prod/racing:7", STEPS, "raise the tick rate")
                .replace("{name: game,", "{name: game, env: [{name: TICKS, value: '60'}],"));
        browser.awaitText(".next .command", "rollstream promote");
        browser.awaitText(".change", "the same images, with other configuration: container.env");
        browser.awaitText("td", "raise the tick rate");

        order("promote", "racing", "--full");
        browser.awaitText(".headline", "Complete");
        browser.awaitText(".figures", "Ready10");
        assertThat(browser.texts(".steps .good")).first().asString().startsWith("Canary 20%");
        assertThat(browser.texts(".steps .skipped")).containsExactly("Canary 50%skipped");
    }

    private void expect(int failure, String name, String problem, String next) throws Exception {
        expectOnThePage(failure, problem, next);
        assertThat(firstScreenOfStatus(failure, name)).containsSubsequence("Problem:", problem, "Do now:", next);
    }

    private String firstScreenOfStatus(int failure, String name) throws Exception {
        Invocation status = Invocation.of(
                "status",
                name,
                "--kubeconfig=" + kubeconfig,
                "--bootstrap-servers=" + kafka.bootstrapServers(),
                "--schema-registry-url=" + kafka.registryUrl());
        List<String> all =
                Stream.concat(status.err().stream(), status.out().stream()).toList();
        List<String> lines = new ArrayList<>(all.subList(0, Math.min(TERMINAL_ROWS, all.size())));
        if (all.size() > TERMINAL_ROWS) {
            lines.add("[" + (all.size() - TERMINAL_ROWS) + " more lines below the first screen]");
        }
        Files.write(Path.of("target/faults/status-answers-" + failure + ".txt"), lines);
        return String.join("\n", lines);
    }

    private void expectOnThePage(int failure, String problem, String next) throws Exception {
        browser.awaitText(".problem", problem);
        browser.awaitText(".next", next);
        assertThat(browser.run(
                                "return document.querySelector('.summary').getBoundingClientRect().bottom <= innerHeight")
                        .asBoolean())
                .as("the summary needs no scrolling")
                .isTrue();
        browser.screenshot("dashboard-answers-" + failure);
    }

    /** A fleet of no servers makes a build stable at once. Its page is left open. */
    private LiveFleet stable(String name, int replicas, String image) throws Exception {
        apply(name, 0, image, "", "release " + image);
        open(name);
        browser.awaitText(".legend li", image.replace("prod/", "") + " stable");
        apply(name, replicas, image, "", "release " + image);
        browser.awaitText(".figures", "Ready" + replicas + "Floor");
        return cluster.fleet("default", name);
    }

    private void open(String name) throws Exception {
        browser.open(address + "#/default/FleetRollout/default/" + name);
        browser.awaitText("h1", name);
    }

    private void order(String... arguments) {
        Invocation done = Invocation.of(Stream.concat(Stream.of(arguments), Stream.of("--kubeconfig=" + kubeconfig))
                .toArray(String[]::new));
        assertThat(done.status()).as("%s: %s", List.of(arguments), done).isZero();
    }

    private void apply(String name, int replicas, String image, String rule, String cause) {
        cluster.apply(manifest(name, replicas, image, rule, cause));
    }

    private static String manifest(String name, int replicas, String image, String rule, String cause) {
        return """
                apiVersion: rollstream.dev/v1
                kind: FleetRollout
                metadata: {name: %s, annotations: {kubernetes.io/change-cause: "%s"}}
                spec:
                  replicas: %d
                  progressDeadlineSeconds: %d
                  %s
                  template: {spec: {template: {spec: {containers: [{name: game, image: "%s"}]}}}}
                """.formatted(name, cause, replicas, replicas == 0 ? 3 : 600, rule, image);
    }
}
