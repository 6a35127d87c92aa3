package dev.rollstream.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.dashboard.Outages.Outage;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutagesTest {
    private final Outages outages = new Outages();

    @Test
    void oneOfTheServicesLastsUntilTheFirstStateAfterIt() {
        outages.addUnattended(at(100), at(160));
        outages.accept(state(164, true));
        outages.accept(state(166, true));

        assertThat(all()).containsExactly(new Outage(at(100), at(164)));
    }

    @Test
    void itEndsWithTheResumptionIfNothingHadChanged() {
        outages.addUnattended(at(100), at(160));
        outages.accept(state(900, true));

        assertThat(all()).containsExactly(new Outage(at(100), at(160)));
    }

    @Test
    void aStaleViewWasLateBeforeItWasCalledSoAndJoinsAnOutageThatItFollows() {
        outages.accept(state(50, false));
        outages.accept(state(60, true));
        outages.addUnattended(at(100), at(160));
        outages.accept(state(175, false));

        assertThat(all()).containsExactly(new Outage(at(35), at(60)), new Outage(at(100), null));
    }

    @Test
    void aStateWithNoFiguresIsNotOneWithNoServers() {
        RolloutState failed = state(10, true);
        failed.setFleet(null);
        outages.accept(failed);
        outages.accept(state(40, true));

        assertThat(all()).containsExactly(new Outage(at(10), at(40)));
    }

    @Test
    void theLastIsOpenWhileNoOrchestratorConfirmsTheState() {
        assertThat(outages.since(at(0), state(5, true), at(20))).containsExactly(new Outage(at(20), null));
    }

    @Test
    void pastItsLimitItJoinsTheNearestAndLosesNone() {
        for (int number = 1; number <= 1_000; number++) {
            outages.addUnattended(at(100 * number), at(100 * number + 20));
        }
        outages.addUnattended(at(500_000), at(500_020));

        List<Outage> all = all();
        assertThat(all).hasSize(Outages.MOST_KEPT).endsWith(new Outage(at(500_000), at(500_020)));
        for (int number = 1; number <= 1_000; number++) {
            Instant within = at(100 * number + 10);
            assertThat(all)
                    .anyMatch(one -> one.from().isBefore(within) && one.until().isAfter(within));
        }
    }

    private List<Outage> all() {
        return outages.since(at(0), state(1_000_000, true), null);
    }

    private static RolloutState state(int second, boolean fresh) {
        var state = new RolloutState();
        state.setUpdatedAt(at(second));
        state.setFresh(fresh);
        state.setFleet(new FleetStatus());
        return state;
    }

    private static Instant at(int second) {
        return Instant.ofEpochSecond(second);
    }
}
