package dev.rollstream.orchestrator.wire;

import static dev.rollstream.orchestrator.wire.AvroMapper.TO_AVRO;
import static dev.rollstream.orchestrator.wire.CoreMapper.TO_CORE;

import dev.rollstream.core.fleet.FleetMemory;
import dev.rollstream.core.fleet.FleetRolloutSummary;
import dev.rollstream.core.fleet.plan.FinalizerRepairTimer;
import dev.rollstream.core.fleet.plan.HungServerTimer;
import dev.rollstream.core.fleet.status.FleetFigures;
import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.FleetView;
import dev.rollstream.core.fleet.view.ObservedFleet;
import dev.rollstream.core.fleet.view.Revision;
import dev.rollstream.core.fleet.view.ServerSet;
import dev.rollstream.core.fleet.view.Signals;
import dev.rollstream.core.rollout.CommonMemory;
import dev.rollstream.core.rollout.Published;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.FleetSummary;
import dev.rollstream.schemas.avro.RolloutState;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A summary, as the store and the journal's checkpoints hold it. */
public final class Summaries {
    private Summaries() {}

    public static FleetSummary toAvro(RolloutKey key, FleetRolloutSummary summary) {
        FleetView view = summary.observed().view();
        CommonMemory<FleetFigures> common = summary.common();
        FleetMemory memory = summary.memory();
        Published<FleetFigures> published = common.published();
        return new FleetSummary(
                Facts.toAvroOrNull(view.spec()),
                view.sets().stream().map(Facts::toAvro).toList(),
                TO_AVRO.revisions(view.revisions().values()),
                view.nodesNotReady(),
                TO_AVRO.signals(view.signals().byId().values()),
                summary.observed().synced().stream().sorted().map(Facts::toAvro).toList(),
                summary.fresh(),
                summary.observed().lowestReady(),
                TO_AVRO.progress(memory.progress()),
                TO_AVRO.release(memory.release()),
                TO_AVRO.pending(common.pendingCommands().pending()),
                published == null ? null : States.toAvro(key, published),
                common.unsyncedSince(),
                memory.repairTimer().deletingSince(),
                memory.repairTimer().strandedSince(),
                common.goneSince(),
                common.pendingCommands().issued(),
                null,
                TO_AVRO.serverEnds(view.unpaired().servers()),
                TO_AVRO.podEnds(view.unpaired().pods()),
                TO_AVRO.delay(memory.scaleDownDelay()),
                memory.hungTimer().since(),
                memory.hungTimer().replacedAt(),
                TO_AVRO.overdue(summary.overdue()),
                TO_AVRO.survey(view.prePullSurvey()),
                TO_AVRO.leaders(view.leaderSurvey()),
                TO_AVRO.deaths(view.deaths()),
                TO_AVRO.joins(view.closedJoins()));
    }

    public static FleetRolloutSummary fromAvro(FleetSummary stored) {
        Map<String, Revision> revisions = new TreeMap<>();
        stored.getRevisions().forEach(revision -> revisions.put(revision.getId(), TO_CORE.revision(revision)));
        Map<String, Signals.Reading> signals = new TreeMap<>();
        stored.getSignals().forEach(signal -> signals.put(signal.getLatest().getId(), TO_CORE.reading(signal)));
        List<ServerSet> sets = stored.getSets().stream()
                .map(Facts::fromAvro)
                .map(ServerSet.class::cast)
                .toList();
        RolloutState published = stored.getPublished();
        return new FleetRolloutSummary(
                new ObservedFleet(
                        new FleetView(
                                (FleetSpec) Facts.fromAvro(stored.getSpec()),
                                sets,
                                revisions,
                                stored.getNodesNotReady(),
                                new Signals(signals),
                                TO_CORE.unpaired(stored),
                                TO_CORE.survey(stored.getPrePullSurvey()),
                                TO_CORE.leaders(stored.getLeaderSurvey()),
                                TO_CORE.deaths(stored.getDeaths()),
                                TO_CORE.joins(stored.getClosedJoins())),
                        stored.getSynced().stream().map(Facts::kind).collect(Collectors.toUnmodifiableSet()),
                        stored.getFresh(),
                        stored.getLowestReady()),
                TO_CORE.overdue(stored.getOverdue()),
                new CommonMemory<>(
                        TO_CORE.pending(stored.getPending(), stored.getCommandsIssued()),
                        published == null ? null : States.fromAvro(published),
                        stored.getUnsyncedSince(),
                        stored.getGoneSince()),
                new FleetMemory(
                        TO_CORE.progress(stored.getProgress()),
                        TO_CORE.release(stored.getRelease()),
                        TO_CORE.delay(stored.getPeak()),
                        new FinalizerRepairTimer(stored.getDeletingSince(), stored.getStrandedSince()),
                        new HungServerTimer(stored.getHungSince(), stored.getHungReplacedAt())));
    }
}
