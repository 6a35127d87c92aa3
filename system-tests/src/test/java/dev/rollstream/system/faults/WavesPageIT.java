package dev.rollstream.system.faults;

import static dev.rollstream.system.faults.Program.WAIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.sim.SimulatedCluster;
import dev.rollstream.sim.api.InMemoryAws;
import dev.rollstream.standalone.Standalone;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Chromium follows a release in waves, of real services on a simulated cluster. Its screenshots go to target/faults. */
class WavesPageIT {
    private static final String MARKUP = "<img src=x onerror=document.title=1><b>";

    private SimulatedCluster cluster;
    private Browser browser;

    @Test
    void showsEachWaveItsStateAndWhatItWaitsFor(@TempDir Path directory) throws Exception {
        try (var simulated = new SimulatedCluster();
                var aws = new InMemoryAws(simulated.aws());
                var services = Standalone.start(
                        simulated.client(),
                        aws::newClients,
                        Standalone.Settings.onFreePorts(directory.resolve("data"), 2, "oceania"));
                var chromium = new Browser(directory)) {
            cluster = simulated;
            browser = chromium;
            String address = "http://127.0.0.1:" + services.httpPort() + "/";
            browser.show(1440, 860, "light");
            browser.open(address + "#/waves");
            browser.awaitText("main", "There are no waves");

            // A fleet of no servers makes a build stable at once.
            apply("playtest", 0, "", "game:1");
            apply("game", 2, "{name: playtest, soakSeconds: 3600}", "game:1");
            apply("arena", 2, "{name: game}, {cluster: '" + MARKUP + "', name: game}", "game:1");
            browser.click(".brand");
            WAIT.untilAsserted(
                    () -> assertThat(browser.texts(".card .pill")).containsExactly("Complete", "Complete", "Complete"));
            browser.click(".to-waves");
            browser.awaitText("h1", "1 release in waves");

            followsABuildThatSoaks();
            followsOneThatIsRejected();
            showsACycleOnANarrowScreen();
            assertThat(browser.texts("main img, main b")).isEmpty();
            assertThat(browser.complaints()).isEmpty();
        }
    }

    private void followsABuildThatSoaks() throws Exception {
        commit("game:2");
        browser.awaitText(".wave:nth-child(2) .soak", "The soak ends in");
        browser.awaitText(
                ".wave:nth-child(3) .message",
                MARKUP + "/default/game, which is in a cluster that has not been heard from");
        browser.awaitText(".wave:nth-child(3) .message", "default/game, which waits for its own leaders");
        assertThat(browser.texts(".wave h2")).containsExactly("Wave 1Missing", "Wave 2Waiting", "Wave 3Waiting");
        assertThat(browser.texts(".wave:nth-child(1) .card header"))
                .containsExactly(MARKUP + "default/gameMissing", "oceaniadefault/playtestStable");
        browser.screenshot("dashboard-waves");

        browser.click(".wave:nth-child(2) .card");
        browser.awaitText(".steps [aria-current]", "Leadersplaytest is soaking these images for 3600 s");
        browser.awaitText(".timeline", "after default/playtest, which is soaking");
        browser.click(".to-waves");
    }

    private void followsOneThatIsRejected() throws Exception {
        cluster.refuse("game:3", "denied: " + MARKUP);
        commit("game:3");
        browser.awaitText(".wave:nth-child(1) .card header", "playtestRolled back");
        browser.awaitText(".wave:nth-child(2) .message", "has rejected these images");
        assertThat(browser.texts(".soak")).isEmpty();
    }

    private void showsACycleOnANarrowScreen() throws Exception {
        apply("playtest", 0, "{name: game}", "game:4");
        commit("game:4");
        browser.awaitText(".wave:nth-child(2) h2", "Wave 2Stalled");
        browser.awaitText(".wave:nth-child(2) .message", "makes a cycle");
        browser.show(380, 1500, "dark");
        browser.screenshot("dashboard-waves-narrow");
        assertThat(browser.run("return document.documentElement.scrollWidth").asInt())
                .isLessThanOrEqualTo(380);
    }

    private void apply(String name, int replicas, String after, String image) {
        cluster.apply("""
                apiVersion: rollstream.dev/v1
                kind: FleetRollout
                metadata: {name: %s}
                spec:
                  replicas: %d
                  after: [%s]
                  progressDeadlineSeconds: %d
                  template: {spec: {template: {spec: {containers: [{name: game, image: "%s"}]}}}}
                """.formatted(name, replicas, after, replicas == 0 ? 3 : 600, image));
    }

    private void commit(String image) {
        for (String name : new String[] {"playtest", "game", "arena"}) {
            cluster.release("default", name, image);
        }
    }
}
