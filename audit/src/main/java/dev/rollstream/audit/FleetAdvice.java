package dev.rollstream.audit;

import dev.rollstream.schemas.DeathWording;
import dev.rollstream.schemas.avro.CrashingStatus;
import dev.rollstream.schemas.avro.DeathCause;
import dev.rollstream.schemas.avro.DeathGroup;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.PrePullPhase;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RevisionStatus;
import dev.rollstream.schemas.avro.RollbackCause;
import dev.rollstream.schemas.avro.RollbackStatus;
import dev.rollstream.schemas.avro.RolloutState;
import java.util.Comparator;
import java.util.LongSummaryStatistics;
import java.util.Optional;

/** Finds what most needs a person in a fleet, and what they can do. It names only orders that would be taken in that state. */
final class FleetAdvice {
    private static final String ENDS_NO_MATCH = "This ends no running match:";

    private final FleetAnswers answers;
    private final RolloutState state;
    private final FleetStatus fleet;
    private final Optional<ReleaseStatus> release;
    private final NextCommands commands;

    FleetAdvice(FleetAnswers answers, NextCommands commands) {
        this.answers = answers;
        this.state = answers.state();
        this.fleet = answers.fleet();
        this.release = Optional.ofNullable(fleet.getRelease());
        this.commands = commands;
    }

    /** What hurts players comes first, and a cause comes before its effects. */
    Remedy first() {
        return crashingMatches()
                .or(this::unusableSpec)
                .or(this::refusedTemplate)
                .or(this::shortage)
                .or(this::closedJoins)
                .or(this::rollback)
                .or(this::failingServers)
                .or(this::stall)
                .or(this::silentAutoscaler)
                .or(() -> Optional.of(fleet.getOverdue())
                        .filter(count -> count > 0)
                        .map(FleetAdvice::overdue))
                .or(this::awaitedOrder)
                .orElseGet(() -> Remedy.none(state.getPhase() == Phase.Complete ? "" : "It goes on by itself."));
    }

    static Remedy overdue(int servers) {
        return Remedy.watch(
                Wording.count(servers, "server") + " still in a match past the time by which it was to end.",
                "Check that the game acts on its closing notice. To end such a match, delete its GameServer.",
                null);
    }

    private Optional<Remedy> crashingMatches() {
        return Optional.ofNullable(fleet.getCrashing())
                .map(CrashingStatus::getRevision)
                .map(revision -> {
                    String problem = "The build that serves players, " + answers.named(revision) + ", crashes"
                            + commonestCrash(revision) + "."
                            + (revision.equals(fleet.getStableRevision())
                                    ? " It is already stable, and only a new release is rolled back automatically."
                                    : "");
                    if (revision.equals(fleet.getTargetRevision())) {
                        return leavingTheTarget(problem);
                    } else if (rollbackInForce().isPresent()
                            || release.filter(FleetAdvice::isHeldBack).isEmpty()) {
                        return Remedy.watch(
                                problem,
                                "Nothing more. It is being replaced by " + answers.named(fleet.getTargetRevision())
                                        + ".",
                                null);
                    }
                    if (release.filter(ReleaseStatus::getPausedBySpec).isPresent()) {
                        return Remedy.watch(
                                problem, "If the paused release is the fix, set spec.paused to false.", null);
                    }
                    return release.filter(it -> it.getPausedBy() != null).isPresent()
                            ? Remedy.watch(
                                    problem, "If the paused release is the fix, let it go on:", commands.of("resume"))
                            : Remedy.watch(
                                    problem,
                                    "If the release that is under way is the fix, give it the whole fleet now:",
                                    commands.of("promote", "--full"));
                });
    }

    private static boolean isHeldBack(ReleaseStatus release) {
        return release.getPausedBySpec()
                || release.getPausedBy() != null
                || release.getStep() < release.getSteps().size()
                || release.getAwaitingChecks()
                || (release.getWave() != null && release.getWave().getWaiting())
                || (release.getPrePull() != null && release.getPrePull().getPhase() == PrePullPhase.Fetching);
    }

    private Optional<Remedy> unusableSpec() {
        return Optional.ofNullable(fleet.getSpecProblem())
                .map(problem -> Remedy.watch(
                        "The manifest cannot be used, so no edit takes effect: " + problem,
                        "Correct that field, and apply the manifest again.",
                        null));
    }

    private Optional<Remedy> refusedTemplate() {
        return Optional.ofNullable(fleet.getTemplateRefusal())
                .map(refusal -> Remedy.watch(
                        "The template of " + answers.named(fleet.getTargetRevision())
                                + " is refused, so none of its servers can start: " + refusal,
                        (anEarlierBuildServes() ? "This can wait, since the earlier build goes on serving. " : "")
                                + "Correct what is refused, and apply the manifest again.",
                        null));
    }

    private boolean anEarlierBuildServes() {
        return !answers.isShort()
                && fleet.getRevisions().stream()
                        .anyMatch(row -> row.getSetReplicas() != null
                                && !row.getRevision().equals(fleet.getTargetRevision()));
    }

    private Optional<Remedy> shortage() {
        if (!answers.isShort()) {
            return Optional.empty();
        } else if (fleet.getSpare() == 0) {
            return Optional.of(Remedy.watch(
                    "The fleet is full: every one of its " + Wording.count(fleet.getReplicas(), "server")
                            + " is in use, and its size is limited to " + fleet.getDesired() + ".",
                    // The status does not say whether an autoscaler sets the size.
                    "Look in its manifest. With no autoscaler, raise spec.replicas. With one, raise its maxReplicas"
                            + " (maxCapacity for a Counter or List).",
                    null));
        }
        return noRoom().or(this::failingServers)
                .or(this::stall)
                .or(() -> Optional.of(Remedy.watch(
                        "New servers are not Ready yet: "
                                + fleet.getRevisions().stream()
                                        .mapToInt(RevisionStatus::getBooting)
                                        .sum() + " booting.",
                        "Wait for them. If this lasts, players take servers faster than they boot, so raise the buffer.",
                        null)));
    }

    private Optional<Remedy> noRoom() {
        return Optional.of(Remedy.watch(
                        "The cluster has no room for new servers: their pods get no node, or are refused.",
                        "Add nodes to the cluster, or raise the namespace's quota.",
                        null))
                .filter(remedy -> fleet.getRevisions().stream().anyMatch(RevisionStatus::getLacksRoom));
    }

    private Optional<Remedy> closedJoins() {
        return Optional.ofNullable(fleet.getClosedJoins())
                .map(joins -> Remedy.watch(
                        "Players are still sent to servers that are closed to them, so those may never empty. That was seen "
                                + Wording.count(joins.getCount(), "time") + ", last on " + joins.getLastServer() + ".",
                        "In your matchmaker, add the label rollstream.dev/accepting: \"true\" to every selector of its GameServerAllocations.",
                        null));
    }

    private Optional<Remedy> rollback() {
        return rollbackInForce().map(rollback -> {
            String rejected = rollback.getRejectedRevision();
            boolean ordered =
                    rollback.getCause() == RollbackCause.Aborted || rollback.getCause() == RollbackCause.Undone;
            return Remedy.watch(
                    "The release of " + answers.named(rejected) + " was rolled back"
                            + (ordered ? ": " : ". At that moment: ") + rollback.getMessage() + "."
                            + crashesByNow(rejected),
                    "Nothing urgent. "
                            + (ordered
                                    ? "The manifest still has that template, until someone applies another."
                                    : "Ask the release's owner to fix it" + hint(rejected)
                                            + ", and to apply the new template."),
                    null);
        });
    }

    private Optional<Remedy> failingServers() {
        String target = fleet.getTargetRevision();
        Optional<String> waiting = answers.row(target).map(RevisionStatus::getWaitingReason);
        if (waiting.isPresent()) {
            String image = waiting.get().contains("Image") ? ", which means that the image cannot be pulled" : "";
            return Optional.of(leavingTheTarget(
                    "Servers of " + answers.named(target) + " cannot start: " + waiting.get() + image + "."));
        }
        boolean crashes = answers.crashes()
                .anyMatch(group -> group.getRevision().equals(target)
                        && answers.isRecent(group)
                        && group.getServers() > group.getMatches());
        return crashes
                        && (state.getPhase() == Phase.Stalled
                                || (answers.isShort() && state.getPhase() != Phase.Complete))
                ? Optional.of(leavingTheTarget(
                        "Servers of " + answers.named(target) + " crash" + commonestCrash(target) + "."))
                : Optional.empty();
    }

    private Optional<Remedy> stall() {
        if (state.getPhase() != Phase.Stalled) {
            return Optional.empty();
        }
        return noRoom().or(() -> Optional.of(
                Remedy.watch("It cannot go on: " + state.getMessage(), "Mend that, and it goes on by itself.", null)));
    }

    private Optional<Remedy> silentAutoscaler() {
        return Optional.ofNullable(fleet.getAutoscalerProblem())
                .map(problem -> Remedy.watch(
                        "The autoscaler has no answer, so the fleet keeps its size: " + problem,
                        "Mend the autoscaler, or set spec.replicas in its place.",
                        null));
    }

    private Optional<Remedy> awaitedOrder() {
        return release.flatMap(release -> {
            if (release.getPausedBy() != null) {
                return Optional.of(Remedy.watch(
                        null,
                        "It is paused by " + release.getPausedBy() + ". When it is to go on:",
                        commands.of("resume")));
            } else if (release.getPausedBySpec()) {
                return Optional.of(
                        Remedy.watch(null, "It is paused. Set spec.paused to false when it is to go on.", null));
            }
            return release.getSteps().stream()
                    .skip(release.getStep())
                    .findFirst()
                    .filter(step -> release.getStepReachedAt() != null
                            && step.getPauseSeconds() == null
                            && step.getMinMatches() == null)
                    .map(step -> Remedy.watch(
                            null,
                            "The new release waits at " + step.getPercent() + "% for a person. If it looks good:",
                            commands.of("promote", "--revision=" + fleet.getTargetRevision())));
        });
    }

    /** {@code abort} is refused unless a release is under way, and {@code undo} unless an earlier revision was stable. */
    private Remedy leavingTheTarget(String problem) {
        String target = fleet.getTargetRevision();
        String stable = fleet.getStableRevision();
        Optional<RollbackStatus> rollback = rollbackInForce();
        if (stable != null && !stable.equals(target) && rollback.isEmpty()) {
            return Remedy.watch(
                    problem,
                    "Give the release up, and go back to " + answers.named(stable) + ". " + ENDS_NO_MATCH,
                    commands.of("abort"));
        }
        String rejected = rollback.map(RollbackStatus::getRejectedRevision).orElse(target);
        return release.stream()
                .flatMap(it -> it.getStableHistory().getBuilds().stream())
                .filter(build -> !build.getUndone()
                        && !build.getRevision().equals(target)
                        && !build.getRevision().equals(rejected))
                .reduce((earlier, later) -> later)
                .map(build -> Remedy.watch(
                        problem,
                        "Go back to the build that was stable before it, " + String.join(" + ", build.getImages())
                                + " (revision " + build.getRevision() + "). " + ENDS_NO_MATCH,
                        commands.of("undo", "--to-revision=" + build.getRevision())))
                .orElseGet(() -> Remedy.watch(
                        problem,
                        "No earlier build is known to go back to. Fix this one" + hint(target)
                                + ", and apply the new template.",
                        null));
    }

    private Optional<RollbackStatus> rollbackInForce() {
        return release.map(ReleaseStatus::getRollback);
    }

    private Optional<DeathGroup> commonestGroup(String revision) {
        return answers.crashes()
                .filter(group -> group.getRevision().equals(revision))
                .max(Comparator.comparing(answers::isRecent).thenComparing(DeathGroup::getServers));
    }

    private String commonestCrash(String revision) {
        return commonestGroup(revision)
                .map(group -> ": " + DeathWording.cause(group) + ", for example on " + group.getLastServer())
                .orElse("");
    }

    /** Servers go on dying after the rollback, whose message keeps the count that caused it. */
    private String crashesByNow(String revision) {
        LongSummaryStatistics causes = answers.crashes()
                .filter(group -> group.getRevision().equals(revision))
                .mapToLong(DeathGroup::getServers)
                .summaryStatistics();
        return causes.getCount() == 0
                ? ""
                : " By now, " + causes.getSum() + " of its servers died" + (causes.getCount() > 1 ? ". One cause" : "")
                        + commonestCrash(revision) + ".";
    }

    private String hint(String revision) {
        return commonestGroup(revision)
                .filter(group -> group.getCause() == DeathCause.OutOfMemory)
                .map(group -> " or raise its memory limit")
                .orElse("");
    }
}
