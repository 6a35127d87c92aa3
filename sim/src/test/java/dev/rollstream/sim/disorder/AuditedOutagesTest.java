package dev.rollstream.sim.disorder;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.audit.Audit;
import dev.rollstream.audit.AuditEvent;
import dev.rollstream.audit.StateAt;
import dev.rollstream.audit.Window;
import dev.rollstream.audit.Wording;
import dev.rollstream.schemas.avro.JournalEntry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code audit} and {@code status --at} know of each outage that the model had, and of no other. */
class AuditedOutagesTest {
    /** An outage is dated by the last commit before it, and the first tick after it. */
    private static final int SLACK_SECONDS = 5;

    private record Outage(Instant from, Instant until) {}

    private final List<JournalEntry> journal = new ArrayList<>();

    static LongStream seeds() {
        return LongStream.rangeClosed(1, 20);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void atRestAndInARelease(long seed) {
        List<Outage> outages = play(new ClosedLoop(seed) {});

        List<AuditEvent> told = new ArrayList<>();
        var audit = new Audit(Window.ALWAYS, Audit.Depth.MILESTONES, told::add);
        journal.forEach(audit::accept);
        audit.finish();
        told.removeIf(event -> !event.text().startsWith("outage: "));

        assertThat(told).zipSatisfy(outages, (event, outage) -> {
            Instant since = journal.stream()
                    .filter(entry -> entry.getSequence() == event.sequence())
                    .findFirst()
                    .orElseThrow()
                    .getUnattendedSince();
            assertThat(since).isBetween(outage.from().minusSeconds(SLACK_SECONDS), outage.from());
            assertThat(event.at()).isBetween(outage.until(), outage.until().plusSeconds(SLACK_SECONDS));
            assertThat(event.text()).endsWith(Wording.span(since, event.at()));

            assertThat(isUnattended(outage.from().minusSeconds(SLACK_SECONDS))).isFalse();
            assertThat(isUnattended(outage.from().plusSeconds(1))).isTrue();
            assertThat(isUnattended(outage.until().minusSeconds(1))).isTrue();
            assertThat(isUnattended(outage.until().plusSeconds(SLACK_SECONDS))).isFalse();
        });
    }

    private List<Outage> play(ClosedLoop loop) {
        var draw = new Draw(loop.world.random());
        loop.simulation.orchestrator().readJournal(journal::add);
        loop.create(Manifest.ofReplicas(draw.between(8, 20)));
        loop.allocate(draw.between(1, 4));
        List<Outage> outages = new ArrayList<>();
        for (int round = 1; round <= 3; round++) {
            if (draw.oneIn(2)) {
                loop.release("v" + round);
            }
            loop.pass(draw.between(1, 30));
            int seconds = draw.between(15, 120);
            outages.add(new Outage(loop.world.instant(), loop.world.instant().plusSeconds(seconds)));
            if (draw.oneIn(2)) {
                loop.simulation.stopKafka(ofSeconds(seconds));
            } else {
                loop.simulation.stopEverything(ofSeconds(seconds));
            }
            loop.pass(seconds + 60);
        }
        return outages;
    }

    private boolean isUnattended(Instant moment) {
        var search = new StateAt(moment);
        journal.stream().takeWhile(search::accept).forEach(entry -> {});
        return ((StateAt.Found) search.finding()).unattended();
    }
}
