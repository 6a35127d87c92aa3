package dev.rollstream.cli.status;

import dev.rollstream.audit.EvidenceWording;
import dev.rollstream.audit.ReleaseWording;
import dev.rollstream.audit.WaveWording;
import dev.rollstream.audit.Wording;
import dev.rollstream.schemas.avro.CanaryStep;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.PrePullPhase;
import dev.rollstream.schemas.avro.PrePullStatus;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RollbackStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A fleet's steps, pause, probation, checks, rollback and autoscaler, for people. */
final class ReleaseText {
    private ReleaseText() {}

    /**
     * A label and a text for each that has something to say.
     *
     * @param seenUntil how far the release's clocks have run, since they stand still while the view is stale
     */
    static List<List<String>> facts(FleetStatus fleet, Instant now, Instant seenUntil) {
        List<List<String>> facts = new ArrayList<>();
        ReleaseStatus release = fleet.getRelease();
        if (release != null) {
            RollbackStatus rollback = release.getRollback();
            if (rollback != null) {
                facts.add(List.of(
                        "Rollback:", StateText.ago(rollback.getAt(), now) + ", " + ReleaseWording.of(rollback)));
            }
            Optional.ofNullable(release.getPausedBy()).ifPresent(by -> facts.add(List.of("Paused by:", by)));
            Optional.ofNullable(release.getWave()).stream()
                    .flatMap(wave -> wave.getLeaders().stream())
                    .forEach(leader -> facts.add(List.of(
                            "After:", WaveWording.of(leader) + WaveText.soakLeft(leader.getSoakEndsAt(), now))));
            Optional.ofNullable(release.getPrePull())
                    .ifPresent(fetch ->
                            facts.add(List.of("Image fetch:", ReleaseWording.of(fetch) + timeLeft(fetch, seenUntil))));
            if (release.getStep() < release.getSteps().size()) {
                for (int step = 0; step < release.getSteps().size(); step++) {
                    facts.add(List.of(
                            "Step " + (step + 1) + ":",
                            ReleaseWording.of(release.getSteps().get(step)) + standing(release, step, now)));
                }
            } else if (rollback == null && !release.getSkippedSteps().isEmpty()) {
                facts.add(List.of("Steps:", ReleaseWording.skipped(release.getSkippedSteps(), release)));
            }
            Optional.ofNullable(release.getBakingSince())
                    .ifPresent(since ->
                            facts.add(List.of("Baking:", "began " + StateText.ago(since, now) + unseen(release))));
            Optional.ofNullable(release.getProbationEndsAt())
                    .map(endsAt -> StateText.roughly(Duration.between(seenUntil, endsAt)))
                    .ifPresent(left -> facts.add(List.of("Probation:", "ends with a verdict, or in " + left)));
            EvidenceText.comparison(fleet).ifPresent(comparison -> facts.add(List.of("Evidence:", comparison)));
            if (release.getAwaitingChecks()) {
                facts.add(List.of("Trial:", "held until every check has passed once, or it is promoted"));
            }
            release.getAnalysis().forEach(check -> facts.add(List.of("Check:", ReleaseWording.of(check))));
        }
        Optional.ofNullable(fleet.getAutoscalerProblem())
                .ifPresent(problem -> facts.add(List.of("Autoscaler:", "keeps its last count: " + problem)));
        return facts;
    }

    /** For a line whose message has the step, the pause and the rollback, but not a check that may still fail. */
    static String failures(FleetStatus fleet) {
        ReleaseStatus release = fleet.getRelease();
        return release == null
                ? ""
                : String.join(
                        "",
                        release.getAnalysis().stream()
                                .filter(check -> check.getFailures() > 0)
                                .map(check -> "; " + check.getName() + " has failed "
                                        + Wording.count(check.getFailures(), "time"))
                                .toList());
    }

    static boolean isRejected(String revision, FleetStatus fleet) {
        return Optional.ofNullable(fleet.getRelease())
                .map(ReleaseStatus::getRollback)
                .filter(rollback -> rollback.getRejectedRevision().equals(revision))
                .isPresent();
    }

    private static String timeLeft(PrePullStatus fetch, Instant seenUntil) {
        return fetch.getPhase() == PrePullPhase.Fetching
                ? "; at most " + StateText.roughly(Duration.between(seenUntil, fetch.getEndsAt())) + " more"
                : "";
    }

    private static String standing(ReleaseStatus release, int step, Instant now) {
        if (step != release.getStep()) {
            return step > release.getStep()
                    ? ""
                    : release.getSkippedSteps().contains(step) ? " (skipped)" : " (passed)";
        }
        Instant reachedAt = release.getStepReachedAt();
        CanaryStep rule = release.getSteps().get(step);
        String played = rule.getMinMatches() == null ? "" : ", " + release.getStepMatches() + " played";
        return " (now: "
                + (reachedAt == null
                        ? "filling its share"
                        : "reached " + StateText.ago(reachedAt, now) + unseen(release))
                + played
                + EvidenceWording.share(release)
                        .map(share -> "; it got " + share)
                        .orElse("")
                + ")";
    }

    private static String unseen(ReleaseStatus release) {
        Duration unseen = Duration.ofMillis(release.getUnseenMillis());
        return unseen.toSeconds() == 0 ? "" : ", less " + StateText.roughly(unseen) + " with a stale view";
    }
}
