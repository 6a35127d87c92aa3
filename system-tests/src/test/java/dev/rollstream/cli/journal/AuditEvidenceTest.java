package dev.rollstream.cli.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.audit.Audit;
import dev.rollstream.audit.Window;
import dev.rollstream.cli.status.States;
import dev.rollstream.schemas.avro.DecisionRecord;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.RolloutState;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class AuditEvidenceTest {
    private final RolloutState canary = States.ofCanary("default", "game");

    @Test
    void aRolledBackReleaseHasTheCountsOfThatMomentAndNotTheLastThatWerePublished() {
        assertThat(audit(canary, States.ofRollback("default", "game")))
                .endsWith(
                        "REVISION    ITS SERVERS                                  THE STABLE REVISION'S                            COMPARISON",
                        "bbbbbbbbbb  24 played, 7 crashed (6 in a match), 2 lost  1000 played, 11 crashed (10 in a match), 0 lost  Worse");
    }

    @Test
    void aReleaseThatBecameStableKeepsItsLastCounts() {
        RolloutState stable = States.ofCanary("default", "game");
        stable.getFleet().setStableRevision(stable.getFleet().getTargetRevision());
        stable.getFleet().getRelease().getEvidence().setTarget(null);

        assertThat(audit(canary, stable))
                .last()
                .asString()
                .startsWith("bbbbbbbbbb  21 played")
                .endsWith("Suspect");
    }

    @Test
    void aJournalFromBeforeEndsWereCountedHasNoSuchTable() {
        canary.getFleet().getRelease().setEvidence(null);

        assertThat(audit(canary)).last().asString().endsWith("game:2");
    }

    private static List<String> audit(RolloutState... states) {
        var text = new StringWriter();
        var output = new AuditText(new PrintWriter(text, true), Audit.Depth.DIGEST);
        var audit = new Audit(Window.ALWAYS, Audit.Depth.DIGEST, output::event);
        for (int sequence = 0; sequence < states.length; sequence++) {
            RolloutState state = states[sequence];
            var entry = new JournalEntry();
            entry.setSequence(sequence);
            entry.setAt(state.getUpdatedAt());
            entry.setDecision(new DecisionRecord(List.of(), state, false, state.getUpdatedAt()));
            audit.accept(entry);
        }
        output.finish(States.key(states[0]), audit.finish(), 0);
        return text.toString().lines().toList();
    }
}
