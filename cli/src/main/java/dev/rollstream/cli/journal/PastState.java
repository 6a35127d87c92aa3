package dev.rollstream.cli.journal;

import dev.rollstream.audit.StateAt;
import dev.rollstream.cli.cluster.Selection;
import dev.rollstream.cli.options.KafkaOptions;
import dev.rollstream.runtime.SetupException;
import dev.rollstream.schemas.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** A rollout's state at a moment, for {@code status --at}. */
public final class PastState {
    private PastState() {}

    /** Throws a {@link SetupException} that says why, when the journal has no state for that moment. */
    public static StateAt.Found read(
            JournalSource journal, KafkaOptions kafka, Selection selection, Instant moment, CommandLine command) {
        var search = new StateAt(moment);
        JournalSource.warnOfUnreadable(
                journal.read(command, kafka, selection, (key, entry) -> search.accept(entry)), command.getErr());
        StateAt.Finding finding = search.finding();
        if (finding instanceof StateAt.Found found) {
            return found;
        }
        String name = selection.given();
        String then = Json.time(moment);
        if (finding instanceof StateAt.Deleted deleted) {
            throw new SetupException(
                    name + " did not exist at " + then + ": it had been gone since " + Json.time(deleted.at()));
        } else if (finding instanceof StateAt.NotYet notYet) {
            throw new SetupException(
                    name + " did not exist at " + then + ", as far as its journal shows" + next(notYet.until()));
        }
        throw new SetupException("the journal of " + name + " does not reach back to " + then + ", or has a gap there"
                + next(((StateAt.Lost) finding).until()));
    }

    private static String next(@Nullable Instant state) {
        return state == null ? "" : ": its first state after that is at " + Json.time(state);
    }
}
