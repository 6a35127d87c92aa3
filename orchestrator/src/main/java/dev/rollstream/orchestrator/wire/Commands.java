package dev.rollstream.orchestrator.wire;

import static dev.rollstream.orchestrator.wire.AvroMapper.TO_AVRO;

import dev.rollstream.core.fleet.plan.FleetAction;
import dev.rollstream.core.ledger.ObjectReport;
import dev.rollstream.core.node.asg.GroupAction;
import dev.rollstream.core.node.drain.HostDrain;
import dev.rollstream.core.node.drain.NodeAction;
import dev.rollstream.core.node.selector.KarpenterProvider;
import dev.rollstream.core.rollout.Action;
import dev.rollstream.core.rollout.Decision;
import dev.rollstream.core.rollout.IssuedCommand;
import dev.rollstream.core.rollout.Publication;
import dev.rollstream.core.rollout.Published;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.ChangeGroup;
import dev.rollstream.schemas.avro.ChangeNode;
import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.DecisionRecord;
import dev.rollstream.schemas.avro.DeleteFetchPods;
import dev.rollstream.schemas.avro.DeleteNodeClaim;
import dev.rollstream.schemas.avro.FetchImages;
import dev.rollstream.schemas.avro.GroupVerb;
import dev.rollstream.schemas.avro.MarkNode;
import dev.rollstream.schemas.avro.MarkOverflow;
import dev.rollstream.schemas.avro.NodeVerb;
import dev.rollstream.schemas.avro.OpenSet;
import dev.rollstream.schemas.avro.ReplaceInSet;
import dev.rollstream.schemas.avro.RetireGroup;
import dev.rollstream.schemas.avro.RetireServers;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.ScaleSet;
import dev.rollstream.schemas.avro.SetAccepting;
import dev.rollstream.schemas.avro.SetNotices;
import dev.rollstream.schemas.avro.SetRef;
import dev.rollstream.schemas.avro.TerminateInstance;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a decision sends out. */
public final class Commands {
    private static final long REQUEST_LIFETIME_MILLIS = 30_000;

    private Commands() {}

    /** Asks ingest for a rollout's snapshots, since its objects differ from this digest. */
    public static Command snapshotsAfter(ObjectReport digest, long now) {
        var action = new CommandAction();
        action.setChore(Chore.RESEND_SNAPSHOTS);
        return new Command(
                "digest-" + digest.at(),
                Instant.ofEpochMilli(now),
                Instant.ofEpochMilli(now + REQUEST_LIFETIME_MILLIS),
                null,
                0L,
                0L,
                "its objects of the kind " + digest.kind() + " differ from ingest's",
                action);
    }

    public static DecisionRecord toAvro(RolloutKey key, Decision<?> decision, long seenUpTo) {
        Published<?> published = decision.next().common().published();
        RolloutState state = published == null ? null : States.toAvro(key, published);
        Publication publication = decision.publication();
        return new DecisionRecord(
                decision.commands().stream()
                        .map(issued -> command(issued, state))
                        .toList(),
                publication == Publication.STATUS ? state : null,
                publication == Publication.TOMBSTONE,
                Instant.ofEpochMilli(seenUpTo));
    }

    private static Command command(IssuedCommand issued, @Nullable RolloutState state) {
        return new Command(
                issued.id(),
                Instant.ofEpochMilli(issued.issuedAt()),
                Instant.ofEpochMilli(issued.expiresAt()),
                issued.rolloutUid(),
                issued.generation(),
                issued.lastOrder(),
                issued.planned().reason(),
                action(issued.planned().action(), state));
    }

    static CommandAction action(Action action, @Nullable RolloutState state) {
        CommandAction avro = new CommandAction();
        if (action instanceof FleetAction.Open open) {
            avro.setOpenSet(new OpenSet(open.revision(), open.replicas(), open.maxServers(), open.sortsFirst()));
        } else if (action instanceof FleetAction.Grow grow) {
            avro.setScaleSet(new ScaleSet(
                    grow.set().name(), grow.set().uid(), grow.generation(), grow.replicas(), grow.maxServers(), 0, 0));
        } else if (action instanceof FleetAction.Shrink shrink) {
            avro.setScaleSet(new ScaleSet(
                    shrink.set().name(),
                    shrink.set().uid(),
                    shrink.generation(),
                    shrink.replicas(),
                    null,
                    shrink.mustLeaveReady(),
                    shrink.replacements()));
        } else if (action instanceof FleetAction.Configure configure) {
            avro.setConfigureSet(
                    new SetRef(configure.set().name(), configure.set().uid()));
        } else if (action instanceof FleetAction.Close close) {
            avro.setCloseSet(new SetRef(close.set().name(), close.set().uid()));
        } else if (action instanceof FleetAction.Retire retire) {
            RetireGroup group = RetireGroup.valueOf(retire.group().name());
            avro.setRetireServers(new RetireServers(
                    retire.revision(),
                    group,
                    retire.keep(),
                    retire.mustLeaveReady(),
                    0,
                    retire.most(),
                    replaceIn(retire.replaceIn())));
        } else if (action instanceof FleetAction.RetireHung hung) {
            avro.setRetireServers(
                    new RetireServers(hung.revision(), RetireGroup.HUNG, hung.keep(), 0, hung.seconds(), 0, null));
        } else if (action instanceof FleetAction.Mark mark) {
            avro.setMarkOverflow(new MarkOverflow(mark.revision(), mark.marked()));
        } else if (action instanceof FleetAction.Admit admit) {
            avro.setSetAccepting(new SetAccepting(
                    admit.revision(),
                    admit.accepting(),
                    admit.heldAccepting(),
                    TO_AVRO.terms(admit.notice()),
                    admit.displacedOnly()));
        } else if (action instanceof FleetAction.SetNotices notices) {
            avro.setSetNotices(new SetNotices(notices.revision(), TO_AVRO.terms(notices.notice())));
        } else if (action instanceof FleetAction.FetchImages fetch) {
            avro.setFetchImages(
                    new FetchImages(fetch.revision(), Instant.ofEpochMilli(fetch.releaseStartedAt()), fetch.nodes()));
        } else if (action instanceof FleetAction.DeleteFetchPods delete) {
            avro.setDeleteFetchPods(new DeleteFetchPods(Conversions.instantOrNull(delete.exceptRelease())));
        } else if (action instanceof Action.WriteStatus) {
            avro.setWriteStatus(state);
        } else if (action instanceof GroupAction.OnGroup change) {
            avro.setChangeGroup(
                    new ChangeGroup(GroupVerb.valueOf(change.verb().name()), change.instances(), change.maxClaimed()));
        } else if (action instanceof GroupAction.Terminate terminate) {
            avro.setTerminateInstance(
                    new TerminateInstance(terminate.instance(), terminate.node(), terminate.abandonPods()));
        } else if (action instanceof NodeAction.SetMarks mark) {
            avro.setMarkNode(new MarkNode(mark.node(), TO_AVRO.marks(mark.marks())));
        } else if (action instanceof KarpenterProvider.DeleteClaim delete) {
            avro.setDeleteNodeClaim(new DeleteNodeClaim(delete.nodeClaim(), delete.node(), delete.abandonPods()));
        } else if (action instanceof NodeAction.DrainServers drain) {
            HostDrain.Terms terms = drain.drainTerms();
            avro.setChangeNode(new ChangeNode(
                    NodeVerb.DRAIN_SERVERS,
                    drain.node(),
                    terms.equals(HostDrain.Terms.NONE) ? null : TO_AVRO.terms(terms)));
        } else if (action instanceof NodeAction.OnNode change) {
            avro.setChangeNode(new ChangeNode(NodeVerb.valueOf(change.verb().name()), change.node(), null));
        } else {
            avro.setChore(Chore.valueOf(((Action.Task) action).name()));
        }
        return avro;
    }

    private static @Nullable ReplaceInSet replaceIn(FleetAction.@Nullable ReplaceIn in) {
        return in == null
                ? null
                : new ReplaceInSet(
                        in.set().name(), in.set().uid(), in.fromReplicas(), in.toReplicas(), in.maxServers());
    }
}
