package dev.rollstream.system.faults;

import static dev.rollstream.cli.TestKafka.freePort;
import static dev.rollstream.system.faults.Program.WAIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.ChildProcess;
import dev.rollstream.sim.SimulatedCluster;
import dev.rollstream.sim.agones.Behaviour;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What a person does with the page, in one Chromium, through a proxy that serves one `standalone` under a path. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DashboardHabitsIT {
    private static final int SHARDS = 12;
    private static final String ARENA = "#/default/FleetRollout/default/arena";
    private static final String TYPO = "registry.example/prod/shard:typo";
    private static final Duration OUTAGE = Duration.ofSeconds(15);

    private SimulatedCluster cluster;
    private Loopback http;
    private Program standalone;
    private PathProxy proxy;
    private Browser browser;
    private String address;
    private int matches;

    @BeforeAll
    void start(@TempDir Path directory) throws Exception {
        cluster = new SimulatedCluster();
        cluster.api().writeKubeconfig(directory.resolve("kubeconfig"));
        apply("arena", 10);
        for (int number = 1; number <= SHARDS; number++) {
            apply("shard-%02d".formatted(number), 1);
        }
        http = new Loopback(freePort());
        proxy = new PathProxy(http);
        address = proxy.address() + "/";
        browser = new Browser(directory);
        List<String> arguments = List.of(
                "standalone",
                "--data-dir=" + directory.resolve("data"),
                "--partitions=2",
                "--kafka-port=" + freePort(),
                "--registry-port=" + freePort(),
                "--http-port=" + http.port());
        standalone =
                new Program("standalone", ChildProcess.builder(directory, arguments), () -> http.serves("/readyz"));
    }

    @BeforeEach
    void beginOnADesktop() throws Exception {
        browser.open("about:blank");
        browser.show(1440, 860, "light");
        browser.pointAt(0, 0);
    }

    @AfterEach
    void expectNoComplaint() throws Exception {
        assertThat(browser.complaints()).isEmpty();
    }

    @AfterAll
    void stop() {
        standalone.kill();
        List.of(browser, proxy, cluster).forEach(opened -> Utils.closeQuietly(opened, "a part of the test"));
    }

    @Test
    @Order(1)
    void waitsWhileStandaloneStarts() throws Exception {
        standalone.launch();
        WAIT.ignoreExceptions().until(() -> http.serves("/healthz"));
        assertThat(http.get("/").statusCode()).isEqualTo(200);

        browser.open(address);
        browser.awaitText("#notices", "Starting");
        standalone.start();
        browser.awaitText("[data-group=Complete]", SHARDS + 1 + " complete");
        browser.awaitText("#liveness", "Live");
    }

    @Test
    @Order(2)
    void takesNoNoticeOfATrailingSlashOrAQueryString() throws Exception {
        standalone.start();
        for (String rest : List.of(
                "/?from=pager" + ARENA,
                "/" + ARENA + "/",
                "/" + ARENA + "?from=pager",
                ARENA,
                "?from=pager" + ARENA,
                "/index.html/" + ARENA)) {
            browser.open("about:blank");
            browser.open(proxy.address() + rest);
            browser.awaitText("h1", "arena");
            browser.awaitText(".timeline li", "Complete: ");
        }
    }

    @Test
    @Order(3)
    void holdsTheAuditStillWhileItIsRead() throws Exception {
        browser.open(address + ARENA);
        browser.awaitText(".timeline li", "Complete: ");
        browser.hover(".timeline li");
        List<String> read = browser.texts(".timeline li");

        apply("arena", 11);
        browser.awaitText(".figures", "Ready11");
        assertThat(browser.texts(".timeline li")).isEqualTo(read);

        browser.awaitText("[data-newer]", "newer");
        browser.click("[data-newer]");
        browser.awaitText(".timeline li", "replicas 10 -> 11");
        browser.pointAt(0, 0);
        apply("arena", 10);
        browser.awaitText(".timeline li", "replicas 11 -> 10");
    }

    @Test
    @Order(4)
    void keepsCardsAndFocusInPlace() throws Exception {
        browser.open(address);
        browser.awaitText("[data-group=Complete]", SHARDS + 1 + " complete");
        List<String> order = browser.texts(".card h3");
        browser.run("document.querySelectorAll('.card')[1].focus()");

        cluster.setBehaviour(TYPO, Behaviour.cannotBePulled());
        apply("shard-09", 1, TYPO, 2);
        browser.awaitText("[data-group=RolledBack]", "1 rolled back");

        assertThat(browser.texts(".card:focus h3")).containsExactly("shard-01");
        assertThat(browser.texts(".card h3")).isEqualTo(order);

        browser.run("document.querySelector('[data-group=Complete]').focus()");
        cluster.setBehaviour("shard:slow", Behaviour.hangs());
        cluster.release("default", "shard-05", "shard:slow");
        browser.awaitText("[data-group=Progressing]", "1 progressing");

        assertThat(browser.texts(":focus")).containsExactly(SHARDS - 1 + " complete");
        assertThat(browser.texts(".card h3"))
                .as("only what needs a person has moved")
                .startsWith("shard-09", "arena", "shard-01");
    }

    @Test
    @Order(5)
    void findsARejectedImage() throws Exception {
        browser.open(address);
        browser.awaitText("[data-group=RolledBack]", "1 rolled back");

        browser.type("#filter", "prod/shard:typo");

        assertThat(browser.texts(".card h3")).containsExactly("shard-09");
    }

    @Test
    @Order(6)
    void goesBackToTheSamePlaceOnAPhone() throws Exception {
        browser.showPhone();
        browser.open(address);
        browser.awaitText(".card h3", "shard-12");
        String card = ".card[href$=shard-07]";
        int place = browser.scrollTo(card);
        assertThat(place).isGreaterThan(500);

        browser.tap(card);
        browser.awaitText("h1", "shard-07");
        assertThat(browser.run("return scrollY").asInt()).isZero();
        browser.back();

        browser.awaitText(".card h3", "shard-12");
        assertThat(browser.run("return Math.round(scrollY)").asInt()).isEqualTo(place);
    }

    @Test
    @Order(7)
    void answersATapOnTheChart() throws Exception {
        browser.showPhone();
        browser.open(address + ARENA);
        browser.awaitText(".timeline li", "Complete: ");
        browser.click("[data-seconds='0']");
        browser.scrollTo(".chart");

        browser.tap(".chart", 0.97);

        browser.awaitText("[data-lane=Ready] text", "floor: ");
        assertThat(browser.run("""
                        return [...document.querySelectorAll(".chart text")]
                          .every(text => text.getBoundingClientRect().right <= innerWidth)""").asBoolean()).as("the reading fits").isTrue();
        browser.screenshot("dashboard-phone");
    }

    @Test
    @Order(8)
    void hasControlsThatAFingerCanHit() throws Exception {
        browser.showPhone();
        for (String route : List.of("", ARENA)) {
            browser.open(address + route);
            browser.awaitText("h1", route.isEmpty() ? "rollouts" : "arena");

            assertThat(browser.run("""
                            return [...document.querySelectorAll("button, input, a")]
                              .map(control => [control.outerHTML, control.getBoundingClientRect()])
                              .filter(([, { width, height }]) => width > 0 && Math.min(width, height) < 44)
                              .map(([control]) => control)""")).isEmpty();
            assertThat(browser.run("return document.documentElement.scrollWidth")
                            .asInt())
                    .isEqualTo(Browser.PHONE_WIDTH);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"KILL", "TERM"})
    @Order(9)
    void admitsAnOutageAndKeepsWhatItKnew(String signal) throws Exception {
        String before = "Allocated" + matches;
        String readyBefore = "Ready" + (10 - matches);
        matches += 3;
        String after = "Allocated" + matches;
        browser.open(address);
        browser.awaitText(".card h3", "arena");
        browser.click(".card[href$=arena]");
        browser.awaitText(".timeline li", "Complete: ");
        browser.awaitText("#liveness", "Live");
        browser.click("[data-seconds='300']");
        browser.pointAt(0, 0);

        Instant killedAt = Instant.now();
        if (signal.equals("KILL")) {
            standalone.kill();
        } else {
            standalone.stop();
        }
        Instant goneAt = Instant.now();
        browser.awaitText("#notices", "rollstream does not answer");
        assertThat(cluster.fleet("default", "arena").allocate(3)).isEqualTo(3);
        browser.run("""
                window.seen = new Set();
                const text = selector => document.querySelector(selector)?.textContent ?? "";
                const lost = selector => (document.querySelector(selector) ? "" : " with no " + selector);
                window.watch = () => new MutationObserver(() => seen.add(
                    `${text("#liveness")} ${text(".figures").match(/Allocated[0-9]+/)}`
                      + lost(".area[points*=',']") + lost(".timeline time")))
                  .observe(document.body, { subtree: true, childList: true, characterData: true });""");
        browser.back();
        browser.awaitText(".card h3", "shard-12");
        browser.click(".card[href$=shard-03]");
        browser.awaitText(".figures", "Ready1");
        browser.open(address + ARENA);
        browser.awaitText(".figures", readyBefore);
        browser.run("watch()");
        browser.screenshot("dashboard-down");

        WAIT.until(() -> Instant.now().isAfter(goneAt.plus(OUTAGE)));
        Instant launchedAt = Instant.now();
        standalone.start();
        browser.awaitText(".figures", after);
        browser.awaitText("#liveness", "Live");

        assertThat(browser.run("return [...seen]").valueStream().map(JsonNode::asString))
                .contains("Live " + after)
                .isSubsetOf("Not live " + before, "Delayed " + before, "Delayed " + after, "Live " + after);
        WAIT.untilAsserted(() -> assertThat(browser.texts(".timeline li"))
                .filteredOn(event -> event.contains("outage: "))
                .hasSize(matches / 3));
        browser.awaitText(".legend", "not measured");
        JsonNode outages =
                browser.fetch("api/rollouts" + ARENA.substring(1) + "/chart").path("outages");
        JsonNode outage = outages.path(outages.size() - 1);
        assertThat(Instant.parse(outage.path("from").asString()))
                .isBetween(killedAt.minusSeconds(30), goneAt.plusSeconds(1));
        assertThat(Instant.parse(outage.path("until").asString())).isAfter(launchedAt);
        assertThat(browser.texts(".chart .unknown")).isNotEmpty();
        browser.screenshot("dashboard-after-outage");
    }

    private void apply(String name, int replicas) {
        apply(name, replicas, "game:1", 600);
    }

    private void apply(String name, int replicas, String image, int deadlineSeconds) {
        cluster.apply("""
                apiVersion: rollstream.dev/v1
                kind: FleetRollout
                metadata: {name: %s}
                spec:
                  replicas: %d
                  progressDeadlineSeconds: %d
                  template: {spec: {template: {spec: {containers: [{name: game, image: "%s"}]}}}}
                """.formatted(name, replicas, deadlineSeconds, image));
    }
}
