package dev.rollstream.sim.disorder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.audit.Briefing;
import dev.rollstream.audit.Briefing.Urgency;
import dev.rollstream.schemas.avro.CanaryStep;
import dev.rollstream.schemas.avro.RollbackCause;
import dev.rollstream.sim.agones.Behaviour;
import dev.rollstream.sim.agones.Exit;
import dev.rollstream.sim.agones.SimServer;
import dev.rollstream.sim.agones.SimStage;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the person on call is told first in each kind of failure, and that the advice works. */
class BriefingTest extends ClosedLoop {
    private static final CanaryStep UNTIL_PROMOTED = new CanaryStep(25, null, null, null);

    @Test
    void aFleetAtRestNeedsNothing() {
        create(Manifest.ofReplicas(10));
        allocate(3);
        pass(3);

        assertThat(briefing())
                .isEqualTo(new Briefing(
                        Urgency.OK,
                        "All right. 7 servers Ready for new players, and 3 in use.",
                        "v0 (revision v0) on 10 servers",
                        null,
                        "Nothing.",
                        null));
    }

    @Test
    void aStableBuildThatCrashesIsUndoneToTheOneBeforeIt() {
        create(Manifest.ofReplicas(10));
        create(spec.withImage("v1"));
        crashMatches(4);

        says(Urgency.ACT, "NOT all right. 4 of the last 4 matches crashed.", "out of memory (exit code 137)");
        assertThat(briefing().next()).endsWith("v0 (revision v0). This ends no running match:");
        assertThat(briefing().problem()).endsWith("only a new release is rolled back automatically.");
        assertThat(briefing().command()).matches("rollstream undo fleetrollout/\\S+ .* --to-revision=v0");
        simulation.operator().undoTo("v0");
        pass(60);

        says(Urgency.WATCH, "All right.", "undone by on-call");
        assertThat(briefing().players()).endsWith("Earlier, 4 matches crashed on revision v1, which no longer serves.");
        assertThat(briefing().serving()).isEqualTo("v0 (revision v0) on 10 servers");
    }

    @Test
    void aFirstBuildThatCrashesHasNoWayBackAndItsFixIsHurried() {
        create(Manifest.ofReplicas(10).withSteps(UNTIL_PROMOTED));
        crashMatches(4);
        assertThat(briefing().next()).contains("No earlier build", "raise its memory limit");
        assertThat(briefing().command()).isNull();

        release("v1");
        pass(30);
        assertThat(briefing().command()).startsWith("rollstream promote").endsWith("--full");
        simulation.operator().promoteFully();
        pass(60);

        assertThat(briefing().urgency()).isEqualTo(Urgency.OK);
    }

    @Test
    void aFullFleetNeedsMoreReplicas() {
        create(Manifest.ofReplicas(4));
        allocate(4);
        pass(3);

        says(Urgency.ACT, "NOT all right. No server is Ready", "The fleet is full");
        assertThat(briefing().next()).contains("With no autoscaler, raise spec.replicas");
        assertThat(briefing().problem()).endsWith("its size is limited to 4.");
    }

    @Test
    void aFullFleetWhoseServersHaveFreeSlotsIsAllRight() {
        agones.quirks().seats(Scaling.SEATS);
        create(Manifest.ofReplicas(1));
        assertThat(players.lobby().join(Duration.ofHours(1), SimStage.SHUTDOWN)).isPresent();
        pass(3);

        assertThat(briefing().players())
                .isEqualTo("All right. 0 servers Ready for new players, and 1 in use, with free slots.");
    }

    @Test
    void aFullClusterNeedsNodes() {
        simulation.setRoom(8);
        create(Manifest.ofBuffer(8));
        allocate(6);
        pass(30);

        says(Urgency.WATCH, "At risk. Only 2 servers Ready", "The cluster has no room");
        assertThat(briefing().next()).startsWith("Add nodes");
    }

    @Test
    void aReleaseThatCannotBePulledIsAborted() {
        create(Manifest.ofReplicas(8));
        release("v1", Behaviour.cannotBePulled());
        pass(10);

        says(Urgency.WATCH, "All right.", "cannot start: ImagePullBackOff");
        assertThat(briefing().command()).startsWith("rollstream abort");
    }

    @Test
    void aRollbackNamesTheRejectedImageAndWhyItsServersDiedOnceTheyAreGone() {
        create(Manifest.ofReplicas(20));
        release("v1", bootsIn(10).exitingWhenIdleFor(Duration.ofSeconds(5), Exit.ERROR_CODE));
        awaitRollback(RollbackCause.TooManyFailures, 90);
        pass(120);

        says(Urgency.WATCH, "All right.", "The release of v1 (revision v1) was rolled back");
        assertThat(briefing().problem())
                .containsPattern("At that moment: .* By now, \\d+ of its servers died: exit code 1");
    }

    @Test
    void aRefusedTemplateIsQuoted() {
        create(Manifest.ofReplicas(4));
        world.cluster().refuse("v1", "the webhook denied the request");
        release("v1");
        pass(3);

        says(Urgency.WATCH, "All right.", "the webhook denied the request");
        assertThat(briefing().next()).startsWith("This can wait");

        allocate(4);
        pass(3);
        assertThat(briefing().next()).startsWith("Correct what is refused");
    }

    @Test
    void aStepThatWaitsForAPersonSaysSoOnlyOnceItHasItsShare() {
        create(Manifest.ofReplicas(8).withSteps(UNTIL_PROMOTED));
        release("v1");
        pass(3);
        assertThat(briefing().command()).isNull();
        pass(30);

        assertThat(briefing().command()).startsWith("rollstream promote").endsWith("--revision=v1");
        assertThat(briefing().serving()).endsWith("v1 (revision v1) on 2 servers, the new release");
    }

    @Test
    void aStaleViewVouchesForNothing() {
        create(Manifest.ofReplicas(4));
        simulation.stopIngest(Duration.ofMinutes(5));
        pass(30);

        says(Urgency.ACT, "Not known.", "may be old");
    }

    private void crashMatches(int matches) {
        List<SimServer> servers = allocate(matches);
        pass(3);
        servers.forEach(server -> agones.crash(server, Exit.OUT_OF_MEMORY));
        pass(15);
    }

    private void says(Urgency urgency, String players, String problem) {
        assertThat(briefing().urgency()).as("%s", briefing()).isEqualTo(urgency);
        assertThat(briefing().players()).startsWith(players);
        assertThat(briefing().problem()).contains(problem);
    }

    private Briefing briefing() {
        return Briefing.of(simulation.published().orElseThrow(), world.instant());
    }
}
