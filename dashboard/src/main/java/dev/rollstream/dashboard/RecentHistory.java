package dev.rollstream.dashboard;

import dev.rollstream.audit.Audit;
import dev.rollstream.audit.AuditEvent;
import dev.rollstream.audit.Window;
import dev.rollstream.schemas.avro.DecisionRecord;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.RevisionStatus;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One rollout's recent past, as a chart and a timeline, in memory that does not grow with its journal. */
final class RecentHistory {
    static final int MOST_EVENTS = 200;

    private static final int MOST_REVISIONS = 50;

    /** Null {@code problem} unless the journal cannot be read. {@code images} has revisions that are gone too. */
    record Chart(
            boolean loading,
            @Nullable String problem,
            List<Sample> samples,
            List<Outages.Outage> outages,
            Map<String, List<String>> images) {}

    /** {@code partial} when the journal may have other events than these. */
    record Timeline(
            boolean loading, @Nullable String problem, boolean partial, long unreadable, List<TimelineEvent> events) {}

    private final Samples samples = new Samples();
    private final Outages outages = new Outages();
    private final Map<String, List<String>> images = new LinkedHashMap<>(16, 0.75f, true);
    private final List<TimelineEvent> events = new ArrayList<>();
    private final Audit audit = new Audit(Window.ALWAYS, Audit.Depth.DIGEST, this::keep);
    private boolean loading = true;
    private @Nullable String problem;
    private boolean partial;
    private boolean skipOpening;
    private long unreadable;

    /** The audit would take a first entry from the middle for a sign that the earlier ones are no longer kept. */
    synchronized void beginMidway() {
        partial = true;
        skipOpening = true;
    }

    synchronized void accept(JournalEntry entry) {
        if (skipOpening && entry.getSequence() == 0) {
            skipOpening = false;
        }
        audit.accept(entry);
        DecisionRecord decision = entry.getDecision();
        RolloutState state = decision == null ? null : decision.getState();
        if (state != null) {
            samples.add(Sample.of(state));
            outages.accept(state);
            if (state.getFleet() != null) {
                state.getFleet().getRevisions().forEach(this::keepImages);
            }
        } else if (decision != null && decision.getTombstone()) {
            samples.clear();
            outages.clear();
        } else if (entry.getUnattendedSince() != null) {
            outages.addUnattended(entry.getUnattendedSince(), entry.getAt());
        }
    }

    synchronized void catchUp() {
        loading = false;
        problem = null;
    }

    synchronized void fail(String why) {
        problem = why;
    }

    synchronized void countUnreadable() {
        unreadable++;
    }

    /** The journal can be a moment behind rollout-state, and its part that was read may hold no state at all. */
    synchronized Chart chart(Instant since, RolloutState latest, @Nullable Instant unconfirmedSince) {
        return new Chart(
                loading,
                problem,
                loading ? List.of() : samples.since(since, Sample.of(latest)),
                loading ? List.of() : outages.since(since, latest, unconfirmedSince),
                Map.copyOf(images));
    }

    synchronized Timeline timeline() {
        List<TimelineEvent> all = new ArrayList<>();
        if (!loading) {
            all.addAll(events);
            audit.pending().forEach(event -> all.add(TimelineEvent.of(event)));
        }
        boolean dropped = trim(all);
        return new Timeline(loading, problem, partial || dropped, unreadable, all);
    }

    private void keepImages(RevisionStatus revision) {
        images.put(revision.getRevision(), revision.getImages());
        if (images.size() > MOST_REVISIONS) {
            images.remove(images.keySet().iterator().next());
        }
    }

    private void keep(AuditEvent event) {
        if (skipOpening) {
            skipOpening = false;
            return;
        }
        events.add(TimelineEvent.of(event));
        partial |= trim(events);
    }

    /** Milestones and details may each keep half of the room, or a busy fleet's traffic would push out why it was rolled back. */
    private static boolean trim(List<TimelineEvent> events) {
        boolean overfull = events.size() > MOST_EVENTS;
        while (events.size() > MOST_EVENTS) {
            boolean dropMilestone =
                    events.stream().filter(TimelineEvent::milestone).count() > MOST_EVENTS / 2;
            events.remove(events.stream()
                    .filter(event -> event.milestone() == dropMilestone)
                    .findFirst()
                    .orElseThrow());
        }
        return overfull;
    }
}
