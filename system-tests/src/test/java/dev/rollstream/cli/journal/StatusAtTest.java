package dev.rollstream.cli.journal;

import static dev.rollstream.cli.journal.Journals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.Invocation;
import dev.rollstream.cli.status.StateText;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.RolloutState;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusAtTest {
    private final Incident incident = Incident.play();
    private final List<JournalEntry> journal = incident.journal();

    @TempDir
    Path directory;

    @Test
    void showsEachStateFromItsMomentUntilTheNext() {
        List<RolloutState> states = incident.states();
        for (int i = 1; i < states.size(); i += 4) {
            Instant changed = states.get(i).getUpdatedAt();

            assertThat(at(journal, changed, "-o", "json").out()).containsExactly(Json.ascii(states.get(i)));
            assertThat(at(journal, changed.minusMillis(1)).out())
                    .isEqualTo(StateText.detail(states.get(i - 1), changed.minusMillis(1)));
        }
    }

    @Test
    void saysWhenTheRolloutDidNotExist() {
        assertFails(
                at(journal, Incident.START.minusSeconds(1)),
                1,
                "game did not exist at 2025-03-01T11:59:59.000Z",
                "first state after that is at 2025-03-01T12:00:0");
        assertFails(
                at(journal, Incident.DELETION.plusSeconds(60)),
                1,
                "game did not exist",
                "gone since 2025-03-01T13:10:");
    }

    @Test
    void saysWhenTheJournalDoesNotReachBack() {
        assertFails(
                at(journal.subList(Journals.secondCheckpoint(journal), journal.size()), Incident.MIDWAY),
                1,
                "does not reach back");
    }

    @Test
    void doesNotPassOffTheStateBeforeAGapAsTheOneWithinIt() {
        journal.removeIf(entry -> !entry.getAt().isBefore(Incident.GOOD_RELEASE)
                && entry.getAt().isBefore(Incident.MIDWAY.plusSeconds(10)));

        assertFails(at(journal, Incident.MIDWAY), 1, "has a gap there");
    }

    @Test
    void aLaterCheckpointKnowsAStateThatHadNotChanged() {
        Instant quiet = Incident.DELETION.minusSeconds(600);

        Invocation cut = at(journal.subList(Journals.secondCheckpoint(journal), journal.size()), quiet);

        assertThat(cut.out())
                .contains("Phase:    Complete")
                .isEqualTo(at(journal, quiet).out());
    }

    @Test
    void doesNotVouchForPlayersDuringAnOutage() {
        List<JournalEntry> entries = Incident.playAndFail().journal();
        JournalEntry outage = entries.stream()
                .filter(entry -> entry.getUnattendedSince() != null)
                .findFirst()
                .orElseThrow();

        assertThat(at(entries, outage.getUnattendedSince()).out()).noneMatch(line -> line.contains("Not known"));
        assertThat(at(entries, outage.getAt().minusSeconds(1)).out())
                .anyMatch(line -> line.startsWith("Players:  Not known. Last seen: "))
                .anyMatch(line -> line.contains("was down at that time"));
    }

    @Test
    void needsANameAndATimeThatHasCome() {
        assertFails(Invocation.of("status", "--at", "5m"), 2, "need a NAME");
        assertFails(at(journal, Instant.now().plusSeconds(3600)), 2, "is in the future");
    }

    private Invocation at(List<JournalEntry> entries, Instant moment, String... flags) {
        return Journals.run(
                directory,
                entries,
                Stream.concat(Stream.of("status", "game", "--at", moment.toString()), Stream.of(flags))
                        .toArray(String[]::new));
    }
}
