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
import dev.rollstream.core.fleet.view.Leader;
import dev.rollstream.core.fleet.view.LeaderReport;
import dev.rollstream.core.fleet.view.LeaderSurvey;
import dev.rollstream.core.fleet.view.Outcomes;
import dev.rollstream.core.fleet.view.Pod;
import dev.rollstream.core.fleet.view.PodEnd;
import dev.rollstream.core.fleet.view.PrePullReport;
import dev.rollstream.core.fleet.view.PrePullSurvey;
import dev.rollstream.core.fleet.view.ReleaseReport;
import dev.rollstream.core.fleet.view.ReleaseSpec;
import dev.rollstream.core.fleet.view.Revision;
import dev.rollstream.core.fleet.view.Rollback;
import dev.rollstream.core.fleet.view.Server;
import dev.rollstream.core.fleet.view.ServerEnd;
import dev.rollstream.core.fleet.view.ServerSet;
import dev.rollstream.core.fleet.view.Signal;
import dev.rollstream.core.fleet.view.Signals;
import dev.rollstream.core.fleet.view.StableHistory;
import dev.rollstream.core.nativefleet.NativeSummary;
import dev.rollstream.core.node.asg.Instance;
import dev.rollstream.core.node.asg.ScalingGroup;
import dev.rollstream.core.node.drain.Host;
import dev.rollstream.core.node.drain.HostDrain;
import dev.rollstream.core.node.run.GroupFigures;
import dev.rollstream.core.node.run.NodeProgress;
import dev.rollstream.core.node.run.NodeSpec;
import dev.rollstream.core.node.run.Pick;
import dev.rollstream.core.node.selector.Selection;
import dev.rollstream.core.rollout.ClosingNotice;
import dev.rollstream.core.rollout.OverdueMatches;
import dev.rollstream.core.rollout.PendingCommands;
import dev.rollstream.core.rollout.RolloutPhase;
import dev.rollstream.schemas.avro.AwaitedMatch;
import dev.rollstream.schemas.avro.ClosedJoinCount;
import dev.rollstream.schemas.avro.ClosingReason;
import dev.rollstream.schemas.avro.Comparison;
import dev.rollstream.schemas.avro.DeathCause;
import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.DeathGroup;
import dev.rollstream.schemas.avro.DrainState;
import dev.rollstream.schemas.avro.DrainTerms;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.GroupState;
import dev.rollstream.schemas.avro.HostState;
import dev.rollstream.schemas.avro.InstanceState;
import dev.rollstream.schemas.avro.InstanceStatus;
import dev.rollstream.schemas.avro.KeptStatus;
import dev.rollstream.schemas.avro.LeaderState;
import dev.rollstream.schemas.avro.LeaderStatus;
import dev.rollstream.schemas.avro.NativeFleetSummary;
import dev.rollstream.schemas.avro.NodeMarks;
import dev.rollstream.schemas.avro.NodeRolloutState;
import dev.rollstream.schemas.avro.NodeRunSummary;
import dev.rollstream.schemas.avro.NodeStatus;
import dev.rollstream.schemas.avro.Notice;
import dev.rollstream.schemas.avro.NoticeTerms;
import dev.rollstream.schemas.avro.OutcomeCounts;
import dev.rollstream.schemas.avro.OverdueSummary;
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
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SetState;
import dev.rollstream.schemas.avro.SignalState;
import dev.rollstream.schemas.avro.SignalSummary;
import dev.rollstream.schemas.avro.UnpairedPodEnd;
import dev.rollstream.schemas.avro.UnpairedServerEnd;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mapstruct.BeanMapping;
import org.mapstruct.Builder;
import org.mapstruct.Mapper;
import org.mapstruct.MapperConfig;
import org.mapstruct.Mapping;
import org.mapstruct.ReportingPolicy;
import org.mapstruct.ValueMapping;

/**
 * Copies the core's records to Avro. A field that has one name on both sides needs no line, and a field that only one
 * side has fails the build. {@link CoreMapper} takes each line here in reverse. Avro's builders are slow, and not used.
 *
 * <p>MapStruct takes a record's {@code isX()} method for a field, so such a method is listed as ignored.
 */
@MapperConfig
@Mapper(
        uses = Conversions.class,
        builder = @Builder(disableBuilder = true),
        unmappedSourcePolicy = ReportingPolicy.ERROR,
        unmappedTargetPolicy = ReportingPolicy.ERROR)
interface AvroMapper {
    AvroMapper TO_AVRO = new AvroMapperImpl();

    @Mapping(target = "phase", source = "stage")
    @BeanMapping(ignoreUnmappedSourceProperties = {"since", "matchOver"})
    ServerState server(Server server);

    @Mapping(target = "closeBy", qualifiedByName = "optional")
    Notice notice(ClosingNotice notice);

    @Nullable
    NoticeTerms terms(ClosingNotice.@Nullable Terms terms);

    @ValueMapping(target = "Unknown", source = "UNKNOWN")
    @ValueMapping(target = "NodeDrain", source = "NODE_DRAIN")
    @ValueMapping(target = "Release", source = "RELEASE")
    @ValueMapping(target = "Rollback", source = "ROLLBACK")
    ClosingReason reason(ClosingNotice.Reason reason);

    OverdueSummary overdue(OverdueMatches overdue);

    PodState pod(Pod pod);

    @BeanMapping(ignoreUnmappedSourceProperties = {"uid", "name"})
    SetState set(ServerSet set);

    @Mapping(target = "replicas", source = "sizing")
    @Mapping(target = "autoscaler", source = "sizing")
    @Mapping(target = "recreate", source = "strategy")
    @Mapping(target = "maxSurge", source = "strategy", qualifiedByName = "maxSurge")
    @Mapping(target = "maxUnavailable", source = "strategy", qualifiedByName = "maxUnavailable")
    @BeanMapping(ignoreUnmappedSourceProperties = "uid")
    FleetRolloutState spec(FleetSpec spec);

    @Mapping(target = "targetRevision", source = "target")
    @Mapping(target = "stableRevision", source = "stable")
    @Mapping(target = "desired", defaultValue = "-1")
    RecordedStatus recorded(FleetSpec.Recorded recorded);

    @Mapping(target = "analysis", source = "checks")
    ReleaseRules rules(ReleaseSpec rules);

    @Mapping(target = "stepReachedAt", qualifiedByName = "optional")
    @Mapping(target = "bakingSince", qualifiedByName = "optional")
    @Mapping(target = "probationEndsAt", qualifiedByName = "optional")
    @Mapping(target = "stepAllocations", source = "stepAllocations.all", qualifiedByName = "capped")
    @Mapping(target = "stepTargetAllocations", source = "stepAllocations.ofTarget", qualifiedByName = "capped")
    ReleaseStatus report(ReleaseReport report);

    @Mapping(target = "lastAllocationAt", qualifiedByName = "optional")
    @Mapping(target = "unseenAt", qualifiedByName = "optional")
    KeptStatus kept(KeptProtocol kept);

    @Mapping(target = "rejectedRevision", source = "rejected")
    @Mapping(target = "toRevision", source = "to")
    RollbackStatus rollback(Rollback rollback);

    @ValueMapping(target = "Unknown", source = "UNKNOWN")
    @ValueMapping(target = "ProgressDeadlineExceeded", source = "DEADLINE")
    @ValueMapping(target = "TooManyFailures", source = "FAILURES")
    @ValueMapping(target = "AnalysisFailed", source = "ANALYSIS")
    @ValueMapping(target = "Aborted", source = "ABORTED")
    @ValueMapping(target = "Undone", source = "UNDONE")
    @ValueMapping(target = "ImagePullFailed", source = "IMAGE_PULL")
    RollbackCause cause(Rollback.Cause cause);

    @ValueMapping(target = "Unknown", source = "UNKNOWN")
    @ValueMapping(target = "Fetching", source = "FETCHING")
    @ValueMapping(target = "Fetched", source = "FETCHED")
    @ValueMapping(target = "TimedOut", source = "TIMED_OUT")
    @ValueMapping(target = "Skipped", source = "SKIPPED")
    @ValueMapping(target = "Refused", source = "REFUSED")
    PrePullPhase phase(PrePullReport.Phase phase);

    @Mapping(target = "releaseStartedAt", qualifiedByName = "optional")
    dev.rollstream.schemas.avro.@Nullable PrePullSurvey survey(@Nullable PrePullSurvey survey);

    @ValueMapping(target = "Unknown", source = "UNKNOWN")
    @ValueMapping(target = "Unanswered", source = "UNANSWERED")
    @ValueMapping(target = "Silent", source = "SILENT")
    @ValueMapping(target = "Missing", source = "MISSING")
    @ValueMapping(target = "OtherBuild", source = "OTHER_BUILD")
    @ValueMapping(target = "Waiting", source = "WAITING")
    @ValueMapping(target = "Releasing", source = "RELEASING")
    @ValueMapping(target = "Rejected", source = "REJECTED")
    @ValueMapping(target = "Soaking", source = "SOAKING")
    @ValueMapping(target = "Proved", source = "PROVED")
    LeaderState state(LeaderReport.State state);

    @Mapping(target = "soakEndsAt", qualifiedByName = "optional")
    LeaderStatus status(LeaderReport report);

    dev.rollstream.schemas.avro.Leader leader(Leader leader);

    dev.rollstream.schemas.avro.@Nullable LeaderSurvey leaders(@Nullable LeaderSurvey survey);

    @Mapping(target = "staleSince", qualifiedByName = "optional")
    dev.rollstream.schemas.avro.StableHistory history(StableHistory history);

    @ValueMapping(target = "Undecided", source = "UNDECIDED")
    @ValueMapping(target = "Suspect", source = "SUSPECT")
    @ValueMapping(target = "Accepted", source = "ACCEPTED")
    @ValueMapping(target = "Worse", source = "WORSE")
    Comparison comparison(Evidence.Comparison comparison);

    @ValueMapping(target = "Progressing", source = "PROGRESSING")
    @ValueMapping(target = "Paused", source = "PAUSED")
    @ValueMapping(target = "Draining", source = "DRAINING")
    @ValueMapping(target = "Complete", source = "COMPLETE")
    @ValueMapping(target = "RolledBack", source = "ROLLED_BACK")
    @ValueMapping(target = "Stalled", source = "STALLED")
    Phase phase(RolloutPhase phase);

    @Mapping(target = "releaseStartedAt", qualifiedByName = "optional")
    SignalState signal(Signal signal);

    @Mapping(target = "launchedBefore", qualifiedByName = "optional")
    @BeanMapping(ignoreUnmappedSourceProperties = "uid")
    NodeRolloutState spec(NodeSpec spec);

    @Mapping(target = "refreshSuspended", source = "suspended", qualifiedByName = "refresh")
    RecordedNodeStatus recorded(NodeSpec.Recorded recorded);

    @Mapping(target = "rebalanceSuspended", source = "suspended")
    @Mapping(target = "refreshSuspended", source = "suspended", qualifiedByName = "refresh")
    GroupState group(ScalingGroup group);

    @Mapping(target = "suspendedBy", source = "rebalanceSuspendedBy")
    @Mapping(target = "launchedAt", qualifiedByName = "optional")
    @Mapping(target = "firstLaunchedAt", qualifiedByName = "optional")
    @BeanMapping(
            ignoreUnmappedSourceProperties = {"inService", "inStandby", "inOrEnteringStandby", "leaving", "draining"})
    InstanceState instance(Instance instance);

    @BeanMapping(ignoreUnmappedSourceProperties = "clearOfServers")
    HostState host(Host host);

    NodeMarks marks(Host.Marks marks);

    @Mapping(target = "deadline", qualifiedByName = "optional")
    DrainState drain(HostDrain drain);

    @Mapping(target = "closeBy", qualifiedByName = "optional")
    DrainTerms terms(HostDrain.Terms terms);

    @Mapping(target = "closeBy", qualifiedByName = "optional")
    AwaitedMatch match(HostDrain.Match match);

    SelectionState selection(Selection selection);

    @Mapping(target = "targetRevision", source = "target")
    @Mapping(target = "stableRevision", source = "stable")
    @Mapping(target = "startedAt", source = "start.at")
    @Mapping(target = "readyAtStart", source = "start.ready")
    @Mapping(target = "roomAtStart", source = "start.room")
    @Mapping(target = "replicas", ignore = true)
    @Mapping(target = "readyReplicas", ignore = true)
    @Mapping(target = "reservedReplicas", ignore = true)
    @Mapping(target = "allocatedReplicas", ignore = true)
    @Mapping(target = "crashing", source = "troubles.crashing")
    @Mapping(target = "closedJoins", source = "troubles.closedJoins")
    @Mapping(target = "templateRefusal", source = "troubles.templateRefusal")
    @Mapping(target = "specProblem", source = "troubles.specProblem")
    FleetStatus withoutTotals(FleetFigures figures);

    @Nullable
    DeathCounts deaths(@Nullable Deaths deaths);

    @Mapping(target = "cause", source = "death.cause")
    @Mapping(target = "exitCode", source = "death.exitCode")
    DeathGroup group(Deaths.Group group);

    @ValueMapping(target = "Unknown", source = "UNKNOWN")
    @ValueMapping(target = "ExitCode", source = "EXIT_CODE")
    @ValueMapping(target = "OutOfMemory", source = "OUT_OF_MEMORY")
    @ValueMapping(target = "FailedHealthCheck", source = "FAILED_HEALTH_CHECK")
    @ValueMapping(target = "Evicted", source = "EVICTED")
    @ValueMapping(target = "Quit", source = "QUIT")
    @ValueMapping(target = "LostNode", source = "LOST_NODE")
    @ValueMapping(target = "Removed", source = "REMOVED")
    DeathCause cause(Death.Cause cause);

    @Nullable
    ClosedJoinCount joins(@Nullable ClosedJoins joins);

    @Mapping(target = "refreshSuspended", source = "suspended", qualifiedByName = "refresh")
    NodeStatus figures(GroupFigures figures);

    @Mapping(target = "instanceId", source = "instance")
    @Mapping(target = "deadline", qualifiedByName = "optional")
    @Mapping(target = "closeBy", qualifiedByName = "optional")
    InstanceStatus row(GroupFigures.Row row);

    @Mapping(target = ".", source = "history")
    @Mapping(target = "placedPods", source = "pods.placed")
    @Mapping(target = "unschedulablePods", source = "pods.unschedulable")
    @Mapping(target = "terminatingPods", source = "pods.terminating")
    @Mapping(target = "waitingPods", source = "pods.waiting")
    @Mapping(target = "fetchingPods", source = "fetches.pods")
    @Mapping(target = "fetchingSince", source = "fetches.since")
    @Mapping(target = "lastSlowFetchAt", source = "fetches.lastSlowAt")
    @Mapping(target = "outcomes", source = "statistics.outcomes")
    @Mapping(target = "earlierEnds", source = "statistics.recent.earlier")
    @Mapping(target = "latestEnds", source = "statistics.recent.latest")
    @Mapping(target = "latestMatches", source = "statistics.latestMatches")
    @Mapping(target = "serversToShed", source = "statistics.scaleDown.servers")
    @Mapping(target = "shedAt", source = "statistics.scaleDown.at")
    @Mapping(target = "idleQuits", source = "statistics.idleTimeout.quits")
    @Mapping(target = "idleQuitMillis", source = "statistics.idleTimeout.millis")
    @Mapping(target = "longestWaitMillis", source = "statistics.idleTimeout.longestWaitMillis")
    @BeanMapping(ignoreUnmappedSourceProperties = "history")
    RevisionSummary revision(Revision revision);

    List<RevisionSummary> revisions(Collection<Revision> revisions);

    @Mapping(target = "shunned", source = "closedToPlayers")
    @Mapping(target = "shunnedReady", source = "readyClosedToPlayers")
    ServerCounts counts(Counts counts);

    @Mapping(target = "failed", source = "ends.crashed")
    @Mapping(target = "matches", source = "ends.played")
    @Mapping(target = "crashedMatches", source = "ends.crashedMatches")
    @Mapping(target = "lost", source = "ends.lost")
    OutcomeCounts outcomes(Outcomes outcomes);

    @Mapping(target = "phase", source = "stage")
    UnpairedServerEnd end(ServerEnd end);

    List<UnpairedServerEnd> serverEnds(List<ServerEnd> ends);

    List<UnpairedPodEnd> podEnds(List<PodEnd> ends);

    List<SignalSummary> signals(Collection<Signals.Reading> readings);

    List<PendingCommand> pending(List<PendingCommands.Pending> pending);

    @Mapping(target = "startedAt", source = "start.at")
    @Mapping(target = "readyAtStart", source = "start.ready")
    @Mapping(target = "roomAtStart", source = "start.room")
    @Mapping(target = "room", source = "room.pods")
    @Mapping(target = "crowded", source = "room.crowded")
    @Mapping(target = "lastSpentAt", source = "room.lastSpentAt")
    @Mapping(target = "nodeWaitSince", source = "room.nodeWait.since")
    @Mapping(target = "nodeWaitOver", source = "room.nodeWait.over")
    @Mapping(target = "unfit", source = "room.unfit")
    @Mapping(target = "contestedUntil", source = "room.contestedUntil")
    @Nullable
    ProgressSummary progress(@Nullable ReleaseProgress progress);

    @Mapping(target = ".", source = "inForce")
    @Mapping(target = ".", source = "progressDeadline")
    @Mapping(target = "pausedShare", source = "pausedCounts")
    @Mapping(target = "step", source = "canary.step")
    @Mapping(target = "stepReachedAt", source = "canary.reachedAt")
    @Mapping(target = "matchesBefore", source = "canary.before.played")
    @Mapping(target = "allocationsBefore", source = "canary.before.allocations.all")
    @Mapping(target = "targetAllocationsBefore", source = "canary.before.allocations.ofTarget")
    @Mapping(target = "bakingSince", source = "canary.bakingSince")
    @Mapping(target = "clockSeenUpTo", source = "canary.clock.seenUpTo")
    @Mapping(target = "clockRunning", source = "canary.clock.running")
    @Mapping(target = "unseenMillis", source = "canary.clock.unseenMillis")
    @Mapping(target = "silentSince", source = "canary.silentSince")
    @Mapping(target = "reachedSteps", source = "canary.reachedSteps")
    @BeanMapping(ignoreUnmappedSourceProperties = {"inForce", "progressDeadline"})
    @Nullable
    ReleaseSummary release(@Nullable ReleaseState release);

    @Nullable
    PeakSummary delay(@Nullable ScaleDownDelay delay);

    @Mapping(target = "picked", source = "picks")
    @Mapping(target = "refreshSuspended", source = "suspended", qualifiedByName = "refresh")
    @BeanMapping(ignoreUnmappedSourceProperties = "complete")
    @Nullable
    NodeRunSummary progress(@Nullable NodeProgress progress);

    @Mapping(target = ".", source = "clocks")
    @BeanMapping(ignoreUnmappedSourceProperties = "clocks")
    PickedInstance pick(Pick pick);

    @Mapping(target = ".", source = "symptoms")
    @Mapping(target = "passage", source = "progress")
    @BeanMapping(ignoreUnmappedSourceProperties = {"observed", "common", "repairTimer", "symptoms"})
    NativeFleetSummary nativeFleet(NativeSummary summary);
}
