package dev.rollstream.audit;

import dev.rollstream.schemas.avro.CheckStatus;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.KeptStatus;
import dev.rollstream.schemas.avro.OperatorOrder;
import dev.rollstream.schemas.avro.OrderVerb;
import dev.rollstream.schemas.avro.PrePullPhase;
import dev.rollstream.schemas.avro.PrePullStatus;
import dev.rollstream.schemas.avro.RecordedStatus;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RollbackStatus;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is new in a release between two published states. Checks and webhooks answer every few seconds, so only a
 * change in what they mean is told here.
 */
final class ReleaseChanges {
    private final JournalEntry entry;
    private final RolloutState state;
    private final List<AuditEvent> events = new ArrayList<>();

    private ReleaseChanges(JournalEntry entry, RolloutState state) {
        this.entry = entry;
        this.state = state;
    }

    /** The orders that have been given since the resource was last seen, or that its status had not dealt with. */
    static List<AuditEvent> orders(JournalEntry entry, @Nullable FleetRolloutState was, FleetRolloutState is) {
        long dealtWith = Optional.ofNullable(is.getRecorded())
                .map(RecordedStatus::getRelease)
                .map(ReleaseStatus::getLastOrder)
                .orElse(0L);
        return is.getRules().getOrders().stream()
                .filter(order -> was == null || !was.getRules().getOrders().contains(order))
                .filter(order -> was != null || order.getSerial() > dealtWith)
                .map(order -> AuditEvent.of(
                                entry, AuditEvent.Type.ORDER, ReleaseWording.of(order) + obstacle(order, is))
                        .with(new AuditEvent.Given(order)))
                .toList();
    }

    static List<AuditEvent> between(JournalEntry entry, @Nullable FleetStatus was, RolloutState after) {
        var changes = new ReleaseChanges(entry, after);
        FleetStatus is = after.getFleet();
        if (is != null) {
            changes.compare(was, is);
        }
        return changes.events;
    }

    private static String obstacle(OperatorOrder order, FleetRolloutState spec) {
        boolean forAnyTemplate =
                Set.of(OrderVerb.PAUSE, OrderVerb.RESUME, OrderVerb.CLOSE).contains(order.getVerb());
        return forAnyTemplate || order.getRevision().equals(spec.getRevision())
                ? ""
                : " (dropped, since the template is now " + spec.getRevision() + ")";
    }

    private void compare(@Nullable FleetStatus was, FleetStatus is) {
        TroubleChanges.between(was, is).forEach(text -> tell(AuditEvent.Type.EVIDENCE, text));
        ReleaseStatus release = is.getRelease();
        if (release != null) {
            ReleaseStatus earlier = was == null ? null : was.getRelease();
            boolean sameRelease = was != null
                    && was.getTargetRevision().equals(is.getTargetRevision())
                    && was.getStartedAt().equals(is.getStartedAt());
            rollback(earlier == null ? null : earlier.getRollback(), release.getRollback());
            checks(sameRelease && earlier != null ? earlier.getAnalysis() : List.of(), release.getAnalysis());
            EvidenceChanges.between(sameRelease ? was : null, is)
                    .ifPresent(text -> tell(AuditEvent.Type.EVIDENCE, text));
            prePull(
                    is.getTargetRevision(),
                    sameRelease && earlier != null ? earlier.getPrePull() : null,
                    release.getPrePull());
            steps(is.getTargetRevision(), sameRelease ? earlier : null, release);
            waits(is.getTargetRevision(), sameRelease ? earlier : null, release);
            kept(earlier == null ? List.of() : earlier.getKept(), release.getKept());
            if (release.getProtocolsDiffer() && !(sameRelease && earlier != null && earlier.getProtocolsDiffer())) {
                tell(
                        AuditEvent.Type.PROTOCOL,
                        is.getTargetRevision() + " and " + is.getStableRevision() + " are "
                                + EvidenceWording.NOT_COMPARED);
            }
        }
        boolean failed = was != null && was.getAutoscalerProblem() != null;
        if (!failed && is.getAutoscalerProblem() != null) {
            tell(
                    AuditEvent.Type.SIGNAL,
                    "the autoscaler keeps its last count, " + is.getDesired() + ": " + is.getAutoscalerProblem());
        } else if (failed && is.getAutoscalerProblem() == null) {
            tell(AuditEvent.Type.SIGNAL, "the autoscaler has an answer again: " + is.getDesired());
        }
    }

    private void rollback(@Nullable RollbackStatus was, @Nullable RollbackStatus is) {
        if (is != null && !Objects.equals(is, was)) {
            EvidenceChanges.atRollback(is).ifPresent(text -> tell(AuditEvent.Type.EVIDENCE, text));
            tell(AuditEvent.Type.ROLLBACK, ReleaseWording.of(is));
        } else if (is == null && was != null) {
            tell(AuditEvent.Type.ROLLBACK, "the rollback of " + was.getRejectedRevision() + " has ended");
        }
    }

    private void kept(List<KeptStatus> were, List<KeptStatus> are) {
        for (KeptStatus kept : are) {
            KeptStatus was = sameAs(kept, were).orElse(null);
            String closed = kept.getClosedBecause();
            if (was == null && closed == null) {
                tell(
                        AuditEvent.Type.PROTOCOL,
                        named(kept) + " is kept open for old clients, with a buffer of " + kept.getBuffer());
            } else if (closed != null && (was == null || was.getClosedBecause() == null)) {
                tell(
                        AuditEvent.Type.PROTOCOL,
                        named(kept) + " is closed: " + closed + "; " + kept.getInPlay() + " in play, and "
                                + (kept.getLastAllocationAt() == null
                                        ? "no allocation was seen"
                                        : "the last allocation was at " + kept.getLastAllocationAt()));
            }
        }
        were.stream()
                .filter(was ->
                        was.getClosedBecause() == null && sameAs(was, are).isEmpty())
                .forEach(was -> tell(AuditEvent.Type.PROTOCOL, named(was) + " is no longer kept"));
    }

    private static Optional<KeptStatus> sameAs(KeptStatus kept, List<KeptStatus> others) {
        return others.stream()
                .filter(other -> other.getRevision().equals(kept.getRevision()))
                .findFirst();
    }

    private static String named(KeptStatus kept) {
        return "protocol " + kept.getProtocol() + " on " + kept.getRevision();
    }

    private void checks(List<CheckStatus> were, List<CheckStatus> are) {
        for (CheckStatus check : are) {
            boolean known = were.stream()
                    .anyMatch(was -> was.getName().equals(check.getName())
                            && was.getPassing() == check.getPassing()
                            && was.getFailures() == check.getFailures()
                            // A value moves all the time. A reason for having none is news.
                            && (check.getPassing() || was.getDetail().equals(check.getDetail())));
            if (!known) {
                tell(AuditEvent.Type.SIGNAL, "the check " + ReleaseWording.of(check));
            }
        }
    }

    /** Each quarter of the nodes is news, and so is a first failure. */
    private void prePull(String revision, @Nullable PrePullStatus was, @Nullable PrePullStatus is) {
        if (is == null) {
            return;
        }
        if (was == null && is.getPhase() == PrePullPhase.Fetching) {
            tell(AuditEvent.Type.STEP, revision + " waits for its images to be fetched");
        } else if (was == null
                || was.getPhase() != is.getPhase()
                || quarters(is) > quarters(was)
                || (was.getFailing() == 0 && is.getFailing() > 0)) {
            tell(AuditEvent.Type.STEP, "the fetch for " + revision + ": " + ReleaseWording.of(is));
        }
    }

    private static long quarters(PrePullStatus fetch) {
        return 4L * fetch.getFetched() / Math.max(1, fetch.getNodes());
    }

    private void steps(String revision, @Nullable ReleaseStatus was, ReleaseStatus is) {
        int step = is.getStep();
        int steps = is.getSteps().size();
        boolean sameStep = was != null && was.getStep() == step;
        if (was != null && !sameStep && was.getStep() < was.getSteps().size()) {
            EvidenceWording.share(was)
                    .ifPresent(share ->
                            tell(AuditEvent.Type.STEP, revision + " had " + share + " in step " + (was.getStep() + 1)));
        }
        List<Integer> skipped = is.getSkippedSteps().stream()
                .filter(one -> was != null
                        && one >= was.getStep()
                        && one < was.getSteps().size())
                .toList();
        if (!skipped.isEmpty()) {
            tell(AuditEvent.Type.STEP, revision + " has " + ReleaseWording.skipped(skipped, is));
        }
        if (step < steps) {
            String which = "step " + (step + 1) + " of " + steps;
            if (!sameStep) {
                tell(
                        AuditEvent.Type.STEP,
                        revision + " begins " + which + ": "
                                + ReleaseWording.of(is.getSteps().get(step)));
            }
            if (is.getStepReachedAt() != null && !(sameStep && was != null && was.getStepReachedAt() != null)) {
                tell(AuditEvent.Type.STEP, revision + " has the share of " + which);
            }
        } else if (was != null && was.getStep() < was.getSteps().size() && skipped.isEmpty()) {
            tell(
                    AuditEvent.Type.STEP,
                    revision
                            + (is.getSkippedSteps().isEmpty() ? " has passed its steps" : " has passed its last step"));
        }
    }

    private void waits(String revision, @Nullable ReleaseStatus was, ReleaseStatus is) {
        if (is.getAwaitingChecks() && (was == null || !was.getAwaitingChecks())) {
            tell(AuditEvent.Type.STEP, revision + " is held at its trial until every check has passed once");
        }
        Instant endsAt = is.getProbationEndsAt();
        if (endsAt != null && (was == null || was.getProbationEndsAt() == null)) {
            tell(
                    AuditEvent.Type.STEP,
                    revision + " is on probation, for " + Wording.span(entry.getAt(), endsAt) + " at most");
        }
    }

    private void tell(AuditEvent.Type type, String text) {
        events.add(AuditEvent.of(entry, type, text).with(new AuditEvent.State(state)));
    }
}
