package dev.rollstream.actuator;

import dev.rollstream.actuator.fleet.ApplyResult;
import dev.rollstream.actuator.fleet.FleetCommandKind;
import dev.rollstream.actuator.kubernetes.RolloutEvents;
import dev.rollstream.actuator.kubernetes.RolloutEvents.Severity;
import dev.rollstream.actuator.node.NodeCommandKind;
import dev.rollstream.schemas.DeathWording;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.MarkNode;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RolloutState;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Tells operators what came of a command: always in a metric, and when it is news, in the log and an Event. */
final class ResultReporter {
    /** The field of a log line that has the command's id, as `rollstream audit` shows it. */
    static final String COMMAND = "command";

    private static final Logger LOG = LoggerFactory.getLogger(ResultReporter.class);
    private static final Map<FleetCommandKind, String> NEWS = Map.of(
            FleetCommandKind.OPEN_SET, "SetOpened",
            FleetCommandKind.CLOSE_SET, "SetClosed",
            FleetCommandKind.RETIRE_SERVERS, "ServersRetired",
            FleetCommandKind.REPAIR_FINALIZERS, "FinalizerRepaired");

    private static final Map<NodeCommandKind, String> NODE_NEWS = Map.of(
            NodeCommandKind.CLAIM_INSTANCES, "InstancesClaimed",
            NodeCommandKind.ENTER_STANDBY, "EnteredStandby",
            NodeCommandKind.EXIT_STANDBY, "ExitedStandby",
            NodeCommandKind.SUSPEND_REBALANCE, "RebalanceSuspended",
            NodeCommandKind.RESUME_REBALANCE, "RebalanceResumed",
            NodeCommandKind.SUSPEND_REFRESH, "RefreshSuspended",
            NodeCommandKind.RESUME_REFRESH, "RefreshResumed",
            NodeCommandKind.TERMINATE_INSTANCE, "InstanceTerminated",
            NodeCommandKind.RELEASE, "Released");

    private record Subject(RolloutKey key, String reason) {}

    private final Throttle<Subject> throttle = new Throttle<>();
    /** A large fleet always has some deaths. */
    private final Throttle<Subject> deathThrottle = new Throttle<>(Duration.ofMinutes(5));

    private final RolloutEvents events;
    private final CommandMeters meters;

    ResultReporter(RolloutEvents events, MeterRegistry meters) {
        this.events = events;
        this.meters = new CommandMeters(meters);
    }

    /** {@code phaseBefore} is what the resource's status said before the command. */
    void command(RolloutKey key, Command command, CommandResult result, Phase phaseBefore) {
        CommandAction order = command.getAction();
        String action = key.isNodes()
                ? NodeCommandKind.of(order).label()
                : FleetCommandKind.of(order).label();
        Outcome outcome = result.getOutcome();
        meters.command(action, command, result);
        LOG.atDebug()
                .addKeyValue(COMMAND, command.getId())
                .addKeyValue("outcome", outcome)
                .log("{}: {} {}: {}", key, action, outcome, result.getDetail());
        String uid = command.getRolloutUid();
        RolloutState state = order.getWriteStatus();
        String news = key.isNodes() ? nodeNews(order) : NEWS.get(FleetCommandKind.of(order));
        if (outcome == Outcome.REJECTED) {
            announce(key, uid, Severity.Warning, "Rejected", result.getDetail(), result);
        } else if (outcome == Outcome.FAILED) {
            announce(key, null, Severity.Warning, "Failed", result.getDetail(), result);
        } else if (outcome == Outcome.APPLIED && news != null) {
            announce(key, uid, Severity.Normal, news, result.getDetail() + ": " + command.getReason(), result);
        } else if (outcome == Outcome.APPLIED && state != null && state.getPhase() != phaseBefore) {
            Severity type = state.getPhase() == Phase.Stalled ? Severity.Warning : Severity.Normal;
            announce(key, uid, type, state.getPhase().name(), state.getMessage(), result);
        }
    }

    /** After a status has been written over one that named {@code told}. The pods are gone by now, and their Events soon. */
    void deaths(RolloutKey key, Command command, CommandResult result, Set<String> told) {
        RolloutState state = command.getAction().getWriteStatus();
        DeathCounts deaths = state == null || state.getFleet() == null
                ? null
                : state.getFleet().getDeaths();
        if (result.getOutcome() != Outcome.APPLIED || deaths == null) {
            return;
        }

        deaths.getCauses().stream()
                .filter(group -> !told.contains(group.getLastServer()))
                .filter(group -> deathThrottle.allows(
                        new Subject(key, group.getRevision() + DeathWording.cause(group)), result.getAt()))
                .forEach(group -> announce(
                        key,
                        command.getRolloutUid(),
                        Severity.Warning,
                        "ServersDied",
                        DeathWording.of(group) + ". In all, " + DeathWording.totals(deaths),
                        result));
    }

    /** A critical alert goes by the count, so it leaves out the first seconds, which an ordinary failover takes too. */
    void lifeline(RolloutKey key, @Nullable String uid, CommandResult result, boolean longSilent) {
        if (longSilent) {
            meters.lifeline(result.getOutcome());
        }
        // A refusal only means that another actuator was first.
        if (result.getOutcome() != Outcome.REFUSED) {
            announce(
                    key,
                    uid,
                    Severity.Warning,
                    "Lifeline",
                    "the orchestrator is silent: " + result.getDetail(),
                    result);
        }
    }

    void safeguards(RolloutKey key, ApplyResult result) {
        announce(
                key,
                null,
                result.outcome() == Outcome.APPLIED ? Severity.Normal : Severity.Warning,
                "Safeguards",
                result.detail(),
                new CommandResult("safeguards", Instant.now(), result.outcome(), result.detail()));
    }

    /** With no uid there is no Event. */
    private void announce(
            RolloutKey key, @Nullable String uid, Severity type, String reason, String message, CommandResult result) {
        Instant at = result.getAt();
        if (throttle.allows(new Subject(key, reason), at)) {
            LOG.atLevel(type == Severity.Warning ? Level.WARN : Level.INFO)
                    .addKeyValue(COMMAND, result.getCommandId())
                    .addKeyValue("outcome", result.getOutcome())
                    .log("{}: {}: {}", key, reason, message);
            if (uid != null) {
                events.post(key, uid, type, reason, message, at);
            }
        }
    }

    private static @Nullable String nodeNews(CommandAction order) {
        MarkNode mark = order.getMarkNode();
        return mark != null && mark.getMarks().getDraining()
                ? "NodeCordoned"
                : NODE_NEWS.get(NodeCommandKind.of(order));
    }
}
