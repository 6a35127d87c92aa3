package dev.rollstream.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.status.States;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.DecisionRecord;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.SetRef;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RecentHistoryTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    private final RecentHistory history = new RecentHistory();

    @BeforeEach
    void catchUp() {
        history.catchUp();
    }

    @Test
    void showsACommandBeforeItsAnswerAndOnlyOnceAfterIt() {
        var close = new CommandAction();
        close.setCloseSet(new SetRef("game-a", "uid"));
        var command = new Command();
        command.setId("id");
        command.setReason("it is replaced");
        command.setAction(close);
        JournalEntry decided = publishing(0, state(0));
        decided.getDecision().setCommands(List.of(command));
        JournalEntry answered = entry(1, NOW);
        answered.setResult(new CommandResult("id", NOW, Outcome.APPLIED, "closed"));

        history.accept(decided);
        assertThat(commands()).singleElement().extracting("why", "outcome").containsExactly("it is replaced", null);

        history.accept(answered);
        assertThat(commands())
                .singleElement()
                .extracting("outcome", "result")
                .containsExactly(Outcome.APPLIED, "closed");
    }

    @Test
    void keepsOnlyTheLatestEventsAndSaysSo() {
        for (int sequence = 0; sequence < 1_000; sequence++) {
            assertThat(history.timeline().partial()).isEqualTo(sequence >= RecentHistory.MOST_EVENTS);
            history.accept(publishing(sequence, state(sequence)));
        }

        assertThat(history.timeline().events())
                .hasSize(RecentHistory.MOST_EVENTS)
                .last()
                .extracting("sequence")
                .isEqualTo(999L);
    }

    @Test
    void keepsMilestonesThroughAFloodOfDetails() {
        history.accept(publishing(0, state(0)));
        for (int sequence = 1; sequence < 1_000; sequence++) {
            JournalEntry answered = entry(sequence, NOW.plusSeconds(sequence));
            answered.setResult(new CommandResult("id" + sequence, NOW, Outcome.FAILED, "refused"));
            history.accept(answered);
        }

        assertThat(history.timeline().events())
                .hasSize(RecentHistory.MOST_EVENTS)
                .anyMatch(event -> event.sequence() == 999)
                .filteredOn(TimelineEvent::milestone)
                .extracting(TimelineEvent::type)
                .containsExactly("journal", "phase");
    }

    @Test
    void doesNotSayThatEntriesWhichItSkippedAreGone() {
        history.beginMidway();
        history.accept(publishing(7, state(7)));

        assertThat(history.timeline().partial()).isTrue();
        assertThat(history.timeline().events()).extracting(TimelineEvent::type).containsExactly("phase");
    }

    @Test
    void chartsNothingOfADeletedRolloutOfTheSameName() {
        history.accept(publishing(0, state(0)));
        history.accept(publishing(1, null));
        history.accept(publishing(2, state(2)));

        assertThat(history.chart(NOW, state(2), null).samples()).containsExactly(Sample.of(state(2)));
    }

    @Test
    void remembersTheImageOfARevisionThatIsGone() {
        RolloutState without = state(1);
        without.getFleet().setRevisions(List.of());

        history.accept(publishing(0, state(0)));
        history.accept(publishing(1, without));

        assertThat(history.chart(NOW, without, null).images()).containsEntry("bbbbbbbbbb", List.of("game:2"));
    }

    /** A null state is a tombstone. */
    static JournalEntry publishing(long sequence, RolloutState state) {
        JournalEntry entry = entry(sequence, state == null ? NOW : state.getUpdatedAt());
        var decision = new DecisionRecord();
        decision.setCommands(List.of());
        decision.setState(state);
        decision.setSeenUpTo(entry.getAt());
        decision.setTombstone(state == null);
        entry.setDecision(decision);
        return entry;
    }

    private static JournalEntry entry(long sequence, Instant at) {
        var entry = new JournalEntry();
        entry.setSequence(sequence);
        entry.setAt(at);
        return entry;
    }

    private static RolloutState state(int second) {
        RolloutState state = States.of("default", "game");
        state.setUpdatedAt(NOW.plusSeconds(second));
        state.setPhase(second % 2 == 0 ? Phase.Progressing : Phase.Stalled);
        return state;
    }

    private List<TimelineEvent> commands() {
        return history.timeline().events().stream()
                .filter(event -> event.type().equals("command"))
                .toList();
    }
}
