package dev.rollstream.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.CanaryStep;
import dev.rollstream.schemas.avro.CheckStatus;
import dev.rollstream.schemas.avro.Comparison;
import dev.rollstream.schemas.avro.DeathCause;
import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.DeathGroup;
import dev.rollstream.schemas.avro.EndCounts;
import dev.rollstream.schemas.avro.Evidence;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.KeptStatus;
import dev.rollstream.schemas.avro.OperatorOrder;
import dev.rollstream.schemas.avro.OrderVerb;
import dev.rollstream.schemas.avro.PrePullPhase;
import dev.rollstream.schemas.avro.PrePullStatus;
import dev.rollstream.schemas.avro.RecordedStatus;
import dev.rollstream.schemas.avro.ReleaseRules;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RollbackCause;
import dev.rollstream.schemas.avro.RollbackStatus;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.StableHistory;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** How an audit words orders, steps, checks, evidence and rollbacks. */
class ReleaseChangesTest {
    private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");
    private static final OperatorOrder PAUSE =
            new OperatorOrder(1L, OrderVerb.PAUSE, "v1", "ops", "launch day", null, null, List.of());

    private static final EndCounts CLEAN = new EndCounts(100L, 0L, 0L, 0L);

    private final JournalEntry entry = new JournalEntry();
    private FleetStatus last;

    @Test
    void anOrderNamesItsRevisionItsGiverAndItsReason() {
        assertThat(orders(
                        spec(),
                        spec(
                                PAUSE,
                                new OperatorOrder(2L, OrderVerb.PROMOTE, "v2", "ci", "", 0, null, List.of()),
                                new OperatorOrder(3L, OrderVerb.PROMOTE, "v2", "ci", "", null, null, List.of()),
                                new OperatorOrder(4L, OrderVerb.UNDO, "v2", "ops", "lag", null, "v0", List.of()),
                                new OperatorOrder(5L, OrderVerb.ABORT, "v1", "ops", "", null, null, List.of()))))
                .containsExactly(
                        "pause v1, by ops: launch day",
                        "promote v2 past step 1, by ci",
                        "promote v2 past all its steps, by ci",
                        "undo v2 to v0, by ops: lag",
                        "abort v1, by ops (dropped, since the template is now v2)");
    }

    @Test
    void anOrderIsToldOnceAndNotAgainInAJournalThatBeginsAfterIt() {
        FleetRolloutState dealtWith = spec(PAUSE);
        dealtWith.setRecorded(new RecordedStatus());
        dealtWith.getRecorded().setRelease(release());

        assertThat(orders(spec(PAUSE), spec(PAUSE))).isEmpty();
        assertThat(orders(null, dealtWith)).isEmpty();
        assertThat(orders(null, spec(PAUSE))).hasSize(1);
    }

    @Test
    void eachStepIsToldAsItBeginsAndAsItGetsItsShare() {
        assertThat(next(release -> {}))
                .containsExactly("v2 begins step 1 of 2: 10% for 60 s and 1 match with at most 5 matches at risk");
        assertThat(next(release -> release.setStepReachedAt(NOW))).containsExactly("v2 has the share of step 1 of 2");
        assertThat(next(release -> release.setStepReachedAt(NOW))).isEmpty();
        assertThat(next(release -> release.setStep(1))).containsExactly("v2 begins step 2 of 2: 50% until promoted");
        assertThat(next(release -> release.setStep(2))).containsExactly("v2 has passed its steps");
        assertThat(next(release -> release.setStep(2))).isEmpty();
    }

    @Test
    void aCheckIsToldWhenItsMeaningChangesAndNotWhenItsValueDoes() {
        next(release -> {});

        assertThat(check(0, false, "no data")).containsExactly("the check fps does not pass (no data)");
        assertThat(check(0, true, "31")).containsExactly("the check fps passes (31)");
        assertThat(check(0, true, "32")).isEmpty();
        assertThat(check(1, false, "12")).containsExactly("the check fps does not pass (12), and has failed 1 time");
    }

    @Test
    void aRollbackIsToldWithItsCauseAndAgainWhenItEnds() {
        var rollback = new RollbackStatus("v3", "v2", RollbackCause.Aborted, "by ops", NOW, null);
        next(release -> {});

        assertThat(next(release -> release.setRollback(rollback))).containsExactly("from v3 to v2 (Aborted): by ops");
        assertThat(next(release -> release.setRollback(rollback))).isEmpty();
        assertThat(next(release -> {})).containsExactly("the rollback of v3 has ended");
    }

    @Test
    void theEvidenceIsToldAtTheFirstCrashAndLossWhenTheComparisonChangesAndAtStability() {
        String stable = "; the stable revision: 100 played, 0 crashed, 0 lost; ";
        next(release -> {});

        assertThat(ends(5, 0, 0, Comparison.Undecided)).isEmpty();
        assertThat(ends(5, 0, 3, Comparison.Undecided))
                .containsExactly(
                        "v2: 5 played, 0 crashed, 3 lost" + stable + "undecided: too few matches have ended to tell");
        assertThat(ends(6, 1, 3, Comparison.Undecided))
                .singleElement()
                .asString()
                .contains("1 crashed (1 in a match)");
        assertThat(ends(9, 2, 4, Comparison.Undecided)).isEmpty();
        assertThat(ends(9, 3, 4, Comparison.Suspect)).singleElement().asString().contains(stable + "suspect");
        assertThat(ends(80, 3, 4, Comparison.Suspect)).isEmpty();
        assertThat(next(release -> release.setEvidence(new Evidence(null, CLEAN, Comparison.Undecided))))
                .singleElement()
                .asString()
                .startsWith("v2: 80 played");
    }

    @Test
    void theEvidenceOfARollbackComesBeforeIt() {
        var evidence = new Evidence(new EndCounts(20L, 6L, 5L, 0L), CLEAN, Comparison.Worse);
        var rollback = new RollbackStatus("v3", "v2", RollbackCause.TooManyFailures, "it crashes", NOW, evidence);
        next(release -> {});

        assertThat(next(release -> release.setRollback(rollback)))
                .containsExactly(
                        "v3: 20 played, 6 crashed (5 in a match), 0 lost; the stable revision: 100 played, 0 crashed, 0 lost; worse: it crashes more of its matches",
                        "from v3 to v2 (TooManyFailures): it crashes");
    }

    @Test
    void aStepEndsWithItsRealShareAndAProbationIsToldOnce() {
        entry.setAt(NOW);
        next(release -> {
            release.setStepAllocations(200);
            release.setStepTargetAllocations(23);
        });

        assertThat(next(release -> release.setStep(2)))
                .containsExactly("v2 had 23 of 200 matches (12%) in step 1", "v2 has passed its steps");
        assertThat(probationUntil(NOW.plusSeconds(3600))).containsExactly("v2 is on probation, for 1h00m at most");
        assertThat(probationUntil(NOW.plusSeconds(3700))).isEmpty();
    }

    @Test
    void aProtocolIsToldWhenItIsKeptAndWhenItIsClosed() {
        next(release -> {});

        assertThat(kept(9, null)).containsExactly("protocol 7 on v1 is kept open for old clients, with a buffer of 9");
        assertThat(kept(5, null)).isEmpty();
        assertThat(kept(0, "ordered by ana"))
                .containsExactly("protocol 7 on v1 is closed: ordered by ana; 4 in play, and no allocation was seen");
        assertThat(next(release -> {})).isEmpty();
    }

    private List<String> kept(int buffer, String closedBecause) {
        var kept = new KeptStatus("7", "v1", NOW, buffer, 1, 4, null, null, NOW, closedBecause);
        return next(release -> release.setKept(List.of(kept)));
    }

    @Test
    void aFetchIsToldAsItBeginsAtEachQuarterOfTheNodesAtItsFirstFailureAndAsItEnds() {
        assertThat(fetch(PrePullPhase.Fetching, 0, null)).startsWith("v2 waits for its images to be fetched");
        assertThat(fetch(PrePullPhase.Fetching, 4, null)).isEmpty();
        assertThat(fetch(PrePullPhase.Fetching, 5, null))
                .containsExactly("the fetch for v2: 5 of 20 nodes done, 3 fetching");
        assertThat(fetch(PrePullPhase.Fetching, 6, "a says EOF"))
                .containsExactly("the fetch for v2: 6 of 20 nodes done, 3 fetching, 1 failing: a says EOF");
        assertThat(fetch(PrePullPhase.Fetched, 18, null)).containsExactly("the fetch for v2: done on 18 of 20 nodes");
        assertThat(fetch(PrePullPhase.Fetched, 18, null)).isEmpty();
    }

    @Test
    void stepsThatNeverRanAreNotSaidToBePassed() {
        next(release -> {});

        assertThat(next(release -> {
                    release.setStep(2);
                    release.setSkippedSteps(List.of(1));
                }))
                .containsExactly("v2 has skipped step 2 of 2");
    }

    @Test
    void aCauseOfDeathIsToldAtItsFirstServerAndWheneverItHasDoubled() {
        assertThat(TroubleChanges.between(null, withDeaths(1)))
                .containsExactly(
                        "1 server of v2 died, 1 in a match: out of memory (exit code 137); the latest was game-x");
        assertThat(TroubleChanges.between(withDeaths(2), withDeaths(3))).isEmpty();
        assertThat(TroubleChanges.between(withDeaths(3), withDeaths(5))).hasSize(1);
    }

    private static FleetStatus withDeaths(long servers) {
        var fleet = new FleetStatus();
        fleet.setDeaths(new DeathCounts(
                NOW,
                servers,
                servers,
                0L,
                List.of(new DeathGroup("v2", DeathCause.OutOfMemory, 137, servers, servers, "game-x", NOW))));
        return fleet;
    }

    private List<String> fetch(PrePullPhase phase, int fetched, String failure) {
        return next(release -> release.setPrePull(
                new PrePullStatus(phase, 20, fetched, 3, failure == null ? 0 : 1, NOW, 0L, failure)));
    }

    private List<String> probationUntil(Instant end) {
        return next(release -> {
            release.setStep(2);
            release.setProbationEndsAt(end);
        });
    }

    private List<String> ends(long played, long crashed, long lost, Comparison comparison) {
        var target = new EndCounts(played, crashed, crashed, lost);
        return next(release -> release.setEvidence(new Evidence(target, CLEAN, comparison)));
    }

    private List<String> check(int failures, boolean passing, String detail) {
        return next(release -> release.setAnalysis(List.of(new CheckStatus("fps", failures, passing, detail))));
    }

    private List<String> next(Consumer<ReleaseStatus> change) {
        var state = new RolloutState();
        state.setFleet(new FleetStatus());
        state.getFleet().setTargetRevision("v2");
        state.getFleet().setStartedAt(NOW);
        state.getFleet().setRelease(release());
        change.accept(state.getFleet().getRelease());
        List<AuditEvent> events = ReleaseChanges.between(entry, last, state);
        last = state.getFleet();
        return events.stream().map(AuditEvent::text).toList();
    }

    private List<String> orders(FleetRolloutState was, FleetRolloutState is) {
        return ReleaseChanges.orders(entry, was, is).stream()
                .map(AuditEvent::text)
                .toList();
    }

    private static ReleaseStatus release() {
        var steps = List.of(new CanaryStep(10, 60, 1, 5), new CanaryStep(50, null, null, null));
        return new ReleaseStatus(
                1L,
                null,
                null,
                steps,
                0,
                null,
                0,
                null,
                false,
                List.of(),
                null,
                0,
                0,
                false,
                0L,
                null,
                List.of(),
                false,
                null,
                null,
                new StableHistory(List.of(), null),
                List.of(),
                false);
    }

    private static FleetRolloutState spec(OperatorOrder... orders) {
        var spec = new FleetRolloutState();
        spec.setRevision("v2");
        spec.setRules(new ReleaseRules());
        spec.getRules().setOrders(List.of(orders));
        return spec;
    }
}
