package dev.rollstream.audit;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.DecisionRecord;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.FleetSummary;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.KnownObject;
import dev.rollstream.schemas.avro.NodeRolloutState;
import dev.rollstream.schemas.avro.NodeState;
import dev.rollstream.schemas.avro.NodeSummary;
import dev.rollstream.schemas.avro.ObjectChange;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.OverdueSummary;
import dev.rollstream.schemas.avro.PodState;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SyncChange;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Turns each of one rollout's entries into lines. It goes by what was recorded, so the decider version is no matter. */
final class EntryDescriber {
    private final ResultJoin out;
    private final SetChanges sets = new SetChanges();
    private final NativeChanges natives = new NativeChanges();
    private GroupChanges group = new GroupChanges();
    private SelectionChanges selection = new SelectionChanges();
    private @Nullable JournalEntry previous;
    private @Nullable ServerTotals headcount;
    private @Nullable RolloutState state;
    private boolean wasFresh;
    /** Whether it is one of Agones' own Fleets, which its first checkpoint or state shows. */
    private boolean observed;

    EntryDescriber(ResultJoin out) {
        this.out = out;
    }

    void accept(JournalEntry entry) {
        follow(entry);
        FleetSummary checkpoint = entry.getCheckpoint();
        NodeSummary nodeCheckpoint = entry.getNodeCheckpoint();
        ObjectChange change = entry.getChange();
        DecisionRecord decision = entry.getDecision();
        CommandResult result = entry.getResult();
        SyncChange sync = entry.getSync();
        Boolean fresh = entry.getFresh();
        OverdueSummary recount = entry.getRecount();
        Instant unattendedSince = entry.getUnattendedSince();
        if (checkpoint != null) {
            headcount = ServerTotals.of(checkpoint);
            state = checkpoint.getPublished();
            observed = checkpoint.getNativeFleet() != null;
            minor(AuditEvent.of(entry, AuditEvent.Type.JOURNAL, "a checkpoint"));
        } else if (nodeCheckpoint != null) {
            group.resume(nodeCheckpoint.getGroup());
            selection.resume(nodeCheckpoint.getGroup());
            state = nodeCheckpoint.getPublished();
            minor(AuditEvent.of(entry, AuditEvent.Type.JOURNAL, "a checkpoint"));
        } else if (change != null) {
            tellChange(entry, change);
        } else if (decision != null) {
            tellDecision(entry, decision);
        } else if (result != null) {
            out.answer(entry, result);
        } else if (sync != null) {
            tellSync(entry, sync);
        } else if (fresh != null) {
            tellFreshness(entry, fresh);
        } else if (recount != null) {
            tellRecount(entry, recount);
        } else if (unattendedSince != null) {
            String length = Wording.span(unattendedSince, entry.getAt());
            notable(AuditEvent.of(
                    entry, AuditEvent.Type.VIEW, "outage: rollstream counted and decided nothing for " + length));
        } else {
            notable(AuditEvent.of(
                    entry, AuditEvent.Type.JOURNAL, "an entry of a kind that this version does not know"));
        }
    }

    private void follow(JournalEntry entry) {
        JournalEntry last = previous;
        previous = entry;
        long sequence = entry.getSequence();
        if (last != null && sequence == last.getSequence() + 1) {
            if (entry.getDeciderVersion() != last.getDeciderVersion()) {
                notable(AuditEvent.of(
                        entry,
                        AuditEvent.Type.JOURNAL,
                        "decider version " + entry.getDeciderVersion() + " takes over"));
            }
            return;
        }
        headcount = null;
        group = new GroupChanges();
        selection = new SelectionChanges();
        state = null;
        wasFresh = sequence != 0;
        String text;
        if (sequence == 0) {
            text = last == null ? "the journal begins" : "the journal begins again, for a new life of this name";
        } else if (last == null) {
            text = "the journal begins at entry " + sequence + "; earlier ones are no longer kept";
        } else {
            text = "a gap: entry " + sequence + " follows entry " + last.getSequence();
        }
        notable(AuditEvent.of(entry, AuditEvent.Type.JOURNAL, text));
    }

    private void tellChange(JournalEntry entry, ObjectChange change) {
        ObjectState before = stateOf(change.getBefore());
        ObjectState after = stateOf(change.getAfter());
        if (observed && (before.getFleetRollout() != null || after.getFleetRollout() != null)) {
            natives.ofFleet(entry, change).ifPresent(out::add);
        } else if (observed && (before.getSet() != null || after.getSet() != null)) {
            out.add(natives.ofSet(entry, change, state));
        } else if (before.getFleetRollout() != null || after.getFleetRollout() != null) {
            FleetRolloutState spec = after.getFleetRollout();
            SpecEdits.between(change.getBefore(), change.getAfter())
                    .map(text -> AuditEvent.of(entry, AuditEvent.Type.EDIT, text))
                    .ifPresent(edit -> notable(spec == null ? edit : edit.with(new AuditEvent.Spec(spec))));
            if (spec != null) {
                ReleaseChanges.orders(entry, before.getFleetRollout(), spec).forEach(this::notable);
            }
        } else if (after.getLeaders() != null) {
            notable(AuditEvent.of(entry, AuditEvent.Type.VIEW, WaveWording.of(after.getLeaders())));
        } else if (after.getPrePull() != null) {
            minor(AuditEvent.of(entry, AuditEvent.Type.SIGNAL, ReleaseWording.of(after.getPrePull())));
        } else if (after.getSignal() != null) {
            minor(AuditEvent.of(entry, AuditEvent.Type.SIGNAL, ReleaseWording.of(after.getSignal()))
                    .with(new AuditEvent.Signal(after.getSignal())));
        } else if (before.getNodeRollout() != null || after.getNodeRollout() != null) {
            NodeRolloutState spec = after.getNodeRollout();
            NodeSpecEdits.between(change.getBefore(), change.getAfter())
                    .map(text -> AuditEvent.of(entry, AuditEvent.Type.EDIT, text))
                    .ifPresent(edit -> notable(spec == null ? edit : edit.with(new AuditEvent.NodeSpec(spec))));
        } else if (after.getGroup() != null) {
            group.tell(change.getName(), after.getGroup())
                    .forEach(told -> notable(AuditEvent.of(entry, AuditEvent.Type.GROUP, told.text())
                            .with(told.detail())));
        } else if (after.getSelection() != null) {
            selection
                    .tell(after.getSelection())
                    .forEach(told -> notable(AuditEvent.of(entry, AuditEvent.Type.GROUP, told.text())
                            .with(told.detail())));
        } else if (before.getSet() != null || after.getSet() != null) {
            SetChanges.Told told = sets.tell(change);
            add(
                    AuditEvent.of(entry, AuditEvent.Type.SET, told.text()),
                    told.asked() ? AuditLine.Weight.MINOR : AuditLine.Weight.NOTABLE);
        } else if (before.getNode() != null || after.getNode() != null) {
            tellNode(entry, change.getName(), before.getNode(), after.getNode());
        } else {
            tellServer(entry, change.getName(), before.getServer(), after.getServer());
            PodState pod = after.getPod();
            if (pod != null) {
                ServerMove.ofPod(before.getPod(), pod)
                        .ifPresent(move ->
                                tellMove(entry, change.getName(), pod.getRevision(), move, pod.getWaitingReason()));
            }
        }
    }

    private void tellServer(JournalEntry entry, String name, @Nullable ServerState was, @Nullable ServerState is) {
        ServerState either = is != null ? is : was;
        if (either == null) {
            return;
        }
        ServerPhase from = was == null ? null : was.getPhase();
        ServerPhase to = is == null ? null : is.getPhase();
        headcount = headcount == null ? null : headcount.moving(from, to);
        ServerMove.of(from, to).ifPresent(move -> tellMove(entry, name, either.getRevision(), move, null));
    }

    private void tellMove(JournalEntry entry, String name, String revision, ServerMove move, @Nullable String cause) {
        ServerChanges change = ServerChanges.one(entry.getAt(), revision, move, cause, headcount);
        AuditEvent.Type type = move.isFailure() ? AuditEvent.Type.FAILURE : AuditEvent.Type.SERVERS;
        String text = name + " of " + revision + " " + move.words() + (cause == null ? "" : " (" + cause + ")");
        notable(AuditEvent.of(entry, type, text).with(change));
    }

    private void tellNode(JournalEntry entry, String name, @Nullable NodeState was, @Nullable NodeState is) {
        boolean wasDown = was != null && !was.getReady();
        if (wasDown != (is != null && !is.getReady())) {
            String news =
                    is == null ? " no longer has any of its servers" : wasDown ? " is Ready again" : " is not Ready";
            notable(AuditEvent.of(entry, AuditEvent.Type.NODE, name + news));
        }
    }

    private void tellSync(JournalEntry entry, SyncChange sync) {
        String kind = sync.getKind().name().toLowerCase(Locale.ROOT) + "s";
        if (sync.getWhole()) {
            minor(AuditEvent.of(entry, AuditEvent.Type.VIEW, "the view of " + kind + " is whole"));
        } else {
            notable(AuditEvent.of(
                    entry,
                    AuditEvent.Type.VIEW,
                    "the cluster's versions went back, so its " + kind + " are learnt again"));
        }
    }

    /** Every life of a rollout begins with a view that turns fresh, which is no news. */
    private void tellFreshness(JournalEntry entry, boolean fresh) {
        String text = fresh
                ? "fresh: events from the cluster are on time"
                : "stale: events from the cluster are late, so nothing is " + (observed ? "diagnosed" : "removed");
        add(
                AuditEvent.of(entry, AuditEvent.Type.VIEW, text),
                wasFresh ? AuditLine.Weight.NOTABLE : AuditLine.Weight.MINOR);
        wasFresh = true;
    }

    private void tellRecount(JournalEntry entry, OverdueSummary recount) {
        String text = Wording.count(recount.getCount(), "server") + " held after the close-by"
                + recount.getNamed().stream()
                        .findFirst()
                        .map(match -> ", the longest " + match.getServer())
                        .orElse("");
        add(
                AuditEvent.of(entry, AuditEvent.Type.VIEW, text),
                recount.getCount() > 0 ? AuditLine.Weight.NOTABLE : AuditLine.Weight.MINOR);
    }

    private void tellDecision(JournalEntry entry, DecisionRecord decision) {
        RolloutState before = state;
        RolloutState published = decision.getState();
        if (published != null) {
            state = published;
            observed = RolloutKey.FLEET.equals(published.getKind());
            tellState(entry, before, published);
        } else if (decision.getTombstone()) {
            state = null;
            notable(AuditEvent.of(entry, AuditEvent.Type.PHASE, "nothing of the rollout is left"));
        }
        for (Command command : decision.getCommands()) {
            sets.note(command);
            AuditEvent event = AuditEvent.of(entry, AuditEvent.Type.COMMAND, Wording.of(command.getAction()));
            AuditLine.Weight weight = command.getAction().getWriteStatus() != null
                    ? AuditLine.Weight.MINOR
                    : RoutineScaling.covers(command, before, state)
                            ? AuditLine.Weight.ROUTINE
                            : AuditLine.Weight.NOTABLE;
            add(event.with(new AuditEvent.Order(command, null)), weight);
        }
    }

    private void tellState(JournalEntry entry, @Nullable RolloutState before, RolloutState after) {
        FleetStatus was = before == null ? null : before.getFleet();
        FleetStatus is = after.getFleet();
        boolean sameTarget =
                was == null || is == null || was.getTargetRevision().equals(is.getTargetRevision());
        AuditEvent.State detail = new AuditEvent.State(after);
        if (was != null
                && is != null
                && is.getStableRevision() != null
                && !is.getStableRevision().equals(was.getStableRevision())) {
            notable(AuditEvent.of(entry, AuditEvent.Type.PHASE, is.getStableRevision() + " is now the stable revision")
                    .with(detail));
        }
        ReleaseChanges.between(entry, was, after).forEach(this::notable);
        if (before == null
                || before.getPhase() != after.getPhase()
                || !sameTarget
                || (observed && NativeChanges.hasNewDiagnosis(before, after))) {
            notable(AuditEvent.of(entry, AuditEvent.Type.PHASE, after.getPhase() + ": " + after.getMessage())
                    .with(detail));
        }
    }

    private static ObjectState stateOf(@Nullable KnownObject object) {
        return object == null ? new ObjectState() : object.getState();
    }

    private void notable(AuditEvent event) {
        add(event, AuditLine.Weight.NOTABLE);
    }

    private void minor(AuditEvent event) {
        add(event, AuditLine.Weight.MINOR);
    }

    private void add(AuditEvent event, AuditLine.Weight weight) {
        out.add(new AuditLine(event, weight));
    }
}
