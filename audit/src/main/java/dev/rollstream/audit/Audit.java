package dev.rollstream.audit;

import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.JournalEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells one rollout's journal as a timeline, in memory that does not grow with the journal.
 *
 * <p>The {@link EntryDescriber} words each entry, {@link ResultJoin} joins results to commands, and the {@link TimelineShortener} sums up.
 */
public final class Audit {
    public enum Depth {
        /** The milestones, with the servers' failures between them summed up. */
        MILESTONES,
        /** Also the commands and the servers' other changes, with the routine ones summed up. */
        DIGEST,
        EVERYTHING
    }

    /** A fleet's latest releases or a group's latest departures, oldest first, and how many earlier ones were left out. */
    public record Ending(
            List<AuditedRelease> releases,
            List<InstanceTimes> departures,
            long leftOut,
            Hidden hidden,
            @Nullable DeathCounts deaths) {}

    /** The commands that a digest has and the milestones lack, and how many of those came to no good. */
    public record Hidden(long commands, long failed) {}

    private final Window window;
    private final TimelineShortener shortener;
    private final ResultJoin answers;
    private final EntryDescriber describer;
    private final ReleaseCollector releases;
    private final InstanceTimesCollector departures;
    private Hidden hidden = new Hidden(0, 0);

    public Audit(Window window, Depth depth, Consumer<AuditEvent> out) {
        this.window = window;
        this.shortener = new TimelineShortener(out);
        Consumer<AuditLine> shown = switch (depth) {
            case MILESTONES -> this::addIfMilestone;
            case DIGEST -> shortener::add;
            case EVERYTHING -> line -> out.accept(line.event());
        };
        this.answers = new ResultJoin(line -> {
            if (window.contains(line.event().at())) {
                shown.accept(line);
            }
        });
        this.describer = new EntryDescriber(answers);
        this.releases = new ReleaseCollector(window);
        this.departures = new InstanceTimesCollector(window);
    }

    /** Returns whether later entries can still matter. Those just past the window bring its commands' results. */
    public boolean accept(JournalEntry entry) {
        describer.accept(entry);
        releases.accept(entry);
        departures.accept(entry);
        return entry.getDecision() == null
                || !entry.getAt().minus(ResultJoin.PATIENCE).isAfter(window.until());
    }

    /** A digest of what is being held back, for a reader who follows the journal. Later entries can change it. */
    public List<AuditEvent> pending() {
        List<AuditEvent> events = new ArrayList<>(shortener.open());
        var rest = new TimelineShortener(events::add);
        answers.heldBack().forEach(rest::add);
        rest.finish();
        return events.stream().filter(event -> window.contains(event.at())).toList();
    }

    /** Gives out the events that were held back. */
    public Ending finish() {
        answers.finish();
        shortener.finish();
        return new Ending(
                releases.latest(),
                departures.latest(),
                releases.leftOut() + departures.leftOut(),
                hidden,
                releases.deaths());
    }

    private void addIfMilestone(AuditLine line) {
        AuditEvent event = line.event();
        if (event.isMilestone() || event.type() == AuditEvent.Type.FAILURE) {
            shortener.add(line);
        } else if (line.weight() != AuditLine.Weight.MINOR && event.detail() instanceof AuditEvent.Order order) {
            hidden = new Hidden(hidden.commands() + 1, hidden.failed() + (order.hasFailed() ? 1 : 0));
        }
    }
}
