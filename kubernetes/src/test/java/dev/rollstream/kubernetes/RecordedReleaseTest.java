package dev.rollstream.kubernetes;

import static dev.rollstream.kubernetes.LooseJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.CanaryStep;
import dev.rollstream.schemas.avro.CheckStatus;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RollbackCause;
import dev.rollstream.schemas.avro.RollbackStatus;
import dev.rollstream.schemas.avro.StableHistory;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecordedReleaseTest {
    @Test
    void allThatAStatusRecordsIsReadBack() {
        Instant noon = Instant.parse("2026-03-01T12:00:00Z");

        assertThat(RecordedRelease.of(json("""
                {release: {lastOrder: 4, pausedBy: 'ops', step: 1, stepMatches: 7, analyzing: true,
                 stepReachedAt: '2026-03-01T12:00:00Z', bakingSince: '2026-03-01T12:00:01.000Z',
                 rollback: {rejectedRevision: 'b', toRevision: 'a', cause: 'Aborted', message: 'why', at: '2026-03-01T12:00:02Z'},
                 steps: [{percent: 10, pauseSeconds: 0}],
                 analysis: [{name: 'fps', failures: 2, passing: true, detail: '30'}]}}
                """)))
                .isEqualTo(new ReleaseStatus(
                        4L,
                        "ops",
                        new RollbackStatus("b", "a", RollbackCause.Aborted, "why", noon.plusSeconds(2), null),
                        List.of(new CanaryStep(10, 0, null, null)),
                        1,
                        noon,
                        7,
                        noon.plusSeconds(1),
                        true,
                        List.of(new CheckStatus("fps", 2, true, "30")),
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
                        false));
    }

    @Test
    void aRollbackStandsThoughItsCauseIsOfALaterVersion() {
        ReleaseStatus release = RecordedRelease.of(
                json("{release: {rollback: {rejectedRevision: 'b', toRevision: 'a', cause: 'Novel'}}}"));

        assertThat(release.getRollback())
                .isEqualTo(new RollbackStatus("b", "a", RollbackCause.Unknown, "", Instant.EPOCH, null));
    }

    @Test
    void aStatusThatSomeoneHasSpoiltReadsAsAnEmptyOne() {
        assertThat(RecordedRelease.of(json("{release: 'soon'}"))).isNull();
        assertThat(RecordedRelease.of(json("""
                {release: {lastOrder: 'four', step: -1, stepReachedAt: 'noon', steps: 3, analysis: null, rollback: {toRevision: 'a'}}}
                """)))
                .isEqualTo(new ReleaseStatus(
                        0L,
                        null,
                        null,
                        List.of(),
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
                        false));
    }
}
