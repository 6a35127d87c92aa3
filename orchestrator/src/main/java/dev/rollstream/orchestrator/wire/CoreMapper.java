package dev.rollstream.orchestrator.wire;

import dev.rollstream.core.fleet.demand.ScaleDownDelay;
import dev.rollstream.core.fleet.plan.ReleaseProgress;
import dev.rollstream.core.fleet.release.ReleaseState;
import dev.rollstream.core.fleet.status.FleetFigures;
import dev.rollstream.core.fleet.view.ClosedJoins;
import dev.rollstream.core.fleet.view.Counts;
import dev.rollstream.core.fleet.view.Death;
import dev.rollstream.core.fleet.view.Deaths;
import dev.rollstream.core.fleet.view.Evidence;
import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.KeptProtocol;
import dev.rollstream.core.fleet.view.LeaderReport;
import dev.rollstream.core.fleet.view.LeaderSurvey;
import dev.rollstream.core.fleet.view.Outcomes;
import dev.rollstream.core.fleet.view.Pod;
import dev.rollstream.core.fleet.view.PrePullReport;
import dev.rollstream.core.fleet.view.PrePullSurvey;
import dev.rollstream.core.fleet.view.ReleaseReport;
import dev.rollstream.core.fleet.view.ReleaseSpec;
import dev.rollstream.core.fleet.view.Revision;
import dev.rollstream.core.fleet.view.Rollback;
import dev.rollstream.core.fleet.view.Server;
import dev.rollstream.core.fleet.view.ServerEnd;
import dev.rollstream.core.fleet.view.ServerSet;
import dev.rollstream.core.fleet.view.ServerStage;
import dev.rollstream.core.fleet.view.Signal;
import dev.rollstream.core.fleet.view.Signals;
import dev.rollstream.core.fleet.view.StableHistory;
import dev.rollstream.core.fleet.view.UnpairedEnds;
import dev.rollstream.core.nativefleet.NativeProgress;
import dev.rollstream.core.nativefleet.Symptoms;
import dev.rollstream.core.node.asg.Instance;
import dev.rollstream.core.node.asg.ScalingGroup;
import dev.rollstream.core.node.run.GroupFigures;
import dev.rollstream.core.node.run.NodeProgress;
import dev.rollstream.core.node.run.NodeSpec;
import dev.rollstream.core.node.run.Pick;
import dev.rollstream.core.node.selector.Selection;
import dev.rollstream.core.rollout.ClosingNotice;
import dev.rollstream.core.rollout.OverdueMatches;
import dev.rollstream.core.rollout.PendingCommands;
import dev.rollstream.core.rollout.RolloutPhase;
import dev.rollstream.schemas.avro.ClosedJoinCount;
import dev.rollstream.schemas.avro.ClosingReason;
import dev.rollstream.schemas.avro.Comparison;
import dev.rollstream.schemas.avro.DeathCause;
import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.DeathGroup;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.FleetSummary;
import dev.rollstream.schemas.avro.GroupState;
import dev.rollstream.schemas.avro.InstanceState;
import dev.rollstream.schemas.avro.InstanceStatus;
import dev.rollstream.schemas.avro.KeptStatus;
import dev.rollstream.schemas.avro.LeaderState;
import dev.rollstream.schemas.avro.LeaderStatus;
import dev.rollstream.schemas.avro.NativeFleetSummary;
import dev.rollstream.schemas.avro.NodeRolloutState;
import dev.rollstream.schemas.avro.NodeRunSummary;
import dev.rollstream.schemas.avro.NodeStatus;
import dev.rollstream.schemas.avro.Notice;
import dev.rollstream.schemas.avro.OutcomeCounts;
import dev.rollstream.schemas.avro.OverdueSummary;
import dev.rollstream.schemas.avro.PassageSummary;
import dev.rollstream.schemas.avro.PeakSummary;
import dev.rollstream.schemas.avro.PendingCommand;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.PickedInstance;
import dev.rollstream.schemas.avro.PodState;
import dev.rollstream.schemas.avro.PrePullPhase;
import dev.rollstream.schemas.avro.ProgressSummary;
import dev.rollstream.schemas.avro.RecordedNodeStatus;
import dev.rollstream.schemas.avro.RecordedStatus;
import dev.rollstream.schemas.avro.ReleaseRules;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.ReleaseSummary;
import dev.rollstream.schemas.avro.RevisionSummary;
import dev.rollstream.schemas.avro.RollbackCause;
import dev.rollstream.schemas.avro.RollbackStatus;
import dev.rollstream.schemas.avro.SelectionState;
import dev.rollstream.schemas.avro.ServerCounts;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SetState;
import dev.rollstream.schemas.avro.SignalState;
import dev.rollstream.schemas.avro.SignalSummary;
import dev.rollstream.schemas.avro.UnpairedServerEnd;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mapstruct.Builder;
import org.mapstruct.Mapper;
import org.mapstruct.Mapping;
import org.mapstruct.MappingInheritanceStrategy;
import org.mapstruct.ReportingPolicy;
import org.mapstruct.ValueMapping;

/**
 * Copies Avro to the core's records, by the lines of {@link AvroMapper} in reverse. That mapper is the one that finds a
 * forgotten field: here MapStruct would take a record's with methods for fields.
 */
@Mapper(
        config = AvroMapper.class,
        mappingInheritanceStrategy = MappingInheritanceStrategy.AUTO_INHERIT_REVERSE_FROM_CONFIG,
        uses = Conversions.class,
        builder = @Builder(disableBuilder = true),
        unmappedTargetPolicy = ReportingPolicy.IGNORE)
interface CoreMapper {
    CoreMapper TO_CORE = new CoreMapperImpl();

    @Mapping(target = "stage", source = "stored.phase")
    Server server(ServerState stored, long since, boolean matchOver);

    ClosingNotice notice(Notice stored);

    ClosingNotice.Reason reason(ClosingReason stored);

    OverdueMatches overdue(OverdueSummary stored);

    Pod pod(PodState stored);

    ServerSet set(SetState stored, String uid, String name);

    @Mapping(target = "sizing", source = "stored")
    @Mapping(target = "strategy", source = "stored")
    FleetSpec spec(FleetRolloutState stored, String uid);

    @Mapping(target = "desired", expression = "java(stored.getDesired() < 0 ? null : stored.getDesired())")
    FleetSpec.Recorded recorded(RecordedStatus stored);

    ReleaseSpec rules(ReleaseRules stored);

    @Mapping(target = "stepAllocations.all", source = "stepAllocations")
    @Mapping(target = "stepAllocations.ofTarget", source = "stepTargetAllocations")
    ReleaseReport report(ReleaseStatus stored);

    KeptProtocol kept(KeptStatus stored);

    Rollback rollback(RollbackStatus stored);

    Rollback.Cause cause(RollbackCause stored);

    PrePullReport.Phase phase(PrePullPhase stored);

    @Nullable
    PrePullSurvey survey(dev.rollstream.schemas.avro.@Nullable PrePullSurvey stored);

    LeaderReport.State state(LeaderState stored);

    LeaderReport status(LeaderStatus stored);

    @Nullable
    LeaderSurvey leaders(dev.rollstream.schemas.avro.@Nullable LeaderSurvey stored);

    StableHistory history(dev.rollstream.schemas.avro.StableHistory stored);

    Evidence.Comparison comparison(Comparison stored);

    /** A phase that this version never gives is replaced at the next decision. */
    @ValueMapping(target = "PROGRESSING", source = "Unknown")
    RolloutPhase phase(Phase stored);

    /** A phase from a later version might be a match, so it is treated as one. */
    @ValueMapping(target = "RESERVED", source = "UNKNOWN")
    ServerStage stage(ServerPhase stored);

    Signal signal(SignalState stored);

    NodeSpec spec(NodeRolloutState stored, String uid);

    @Mapping(
            target = "suspended",
            expression = "java(Conversions.processes(stored.getSuspended(), stored.getRefreshSuspended()))")
    NodeSpec.Recorded recorded(RecordedNodeStatus stored);

    @Mapping(
            target = "suspended",
            expression = "java(Conversions.processes(stored.getRebalanceSuspended(), stored.getRefreshSuspended()))")
    ScalingGroup group(GroupState stored);

    @Mapping(target = "firstLaunchedAt", defaultExpression = "java(Conversions.millis(stored.getLaunchedAt()))")
    Instance instance(InstanceState stored);

    FleetFigures figures(FleetStatus stored);

    @Nullable
    Deaths deaths(@Nullable DeathCounts stored);

    Deaths.Group group(DeathGroup stored);

    Death.Cause cause(DeathCause stored);

    @Nullable
    ClosedJoins joins(@Nullable ClosedJoinCount stored);

    @Mapping(
            target = "suspended",
            expression = "java(Conversions.processes(stored.getSuspended(), stored.getRefreshSuspended()))")
    GroupFigures figures(NodeStatus stored);

    Selection selection(SelectionState stored);

    GroupFigures.Row row(InstanceStatus stored);

    Revision revision(RevisionSummary stored);

    Counts counts(ServerCounts stored);

    Outcomes outcomes(OutcomeCounts stored);

    ServerEnd end(UnpairedServerEnd stored);

    @Mapping(target = "servers", source = "unpairedServerEnds")
    @Mapping(target = "pods", source = "unpairedPodEnds")
    UnpairedEnds unpaired(FleetSummary stored);

    Signals.Reading reading(SignalSummary stored);

    PendingCommands pending(List<PendingCommand> pending, long issued);

    @Nullable
    ReleaseProgress progress(@Nullable ProgressSummary stored);

    @Mapping(target = "canary.clock.seenUpTo", source = "stored", qualifiedByName = "seenUpTo")
    @Nullable
    ReleaseState release(@Nullable ReleaseSummary stored);

    @Nullable
    ScaleDownDelay delay(@Nullable PeakSummary stored);

    @Mapping(
            target = "suspended",
            expression = "java(Conversions.processes(stored.getSuspended(), stored.getRefreshSuspended()))")
    @Nullable
    NodeProgress progress(@Nullable NodeRunSummary stored);

    Pick pick(PickedInstance stored);

    @Nullable
    NativeProgress progress(@Nullable PassageSummary stored);

    Symptoms symptoms(NativeFleetSummary stored);
}
