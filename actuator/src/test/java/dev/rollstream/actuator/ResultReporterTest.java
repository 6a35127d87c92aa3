package dev.rollstream.actuator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rollstream.actuator.kubernetes.RolloutEvents;
import dev.rollstream.actuator.kubernetes.StubApiServer;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.DeathCause;
import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.DeathGroup;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.RolloutState;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ResultReporterTest {
    private static final RolloutKey KEY = RolloutKey.fleet("default", "games", "game");
    private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");
    private static final CommandResult WRITTEN = new CommandResult("id", NOW, Outcome.APPLIED, "wrote the status");

    @Test
    void newDeathsAreAnEventWithTheirCauseAndTheTotalAndOldOnesAreNone() throws IOException {
        try (var api = new StubApiServer();
                var events = new RolloutEvents(api.client, Thread::new)) {
            var reporter = new ResultReporter(events, new SimpleMeterRegistry());

            reporter.deaths(KEY, statusWith(2), WRITTEN, Set.of("game-2", "game-old"));
            reporter.deaths(KEY, statusWith(3), WRITTEN, Set.of("game-2", "game-old"));

            await().until(() -> !api.received.isEmpty());
            JsonNode event = api.received.get(0).json();
            assertThat(event.path("type").stringValue() + " "
                            + event.path("reason").stringValue())
                    .isEqualTo("Warning ServersDied");
            assertThat(event.path("message").stringValue())
                    .isEqualTo(
                            "3 servers of v1 died, 3 in a match: out of memory (exit code 137); the latest was game-3. In all, 3 matches crashed");
        }
    }

    private static Command statusWith(long crashed) {
        var state = new RolloutState();
        state.setFleet(new FleetStatus());
        state.getFleet()
                .setDeaths(new DeathCounts(
                        NOW,
                        crashed,
                        crashed,
                        0L,
                        List.of(
                                new DeathGroup("v0", DeathCause.LostNode, null, 1L, 0L, "game-old", NOW),
                                new DeathGroup(
                                        "v1", DeathCause.OutOfMemory, 137, crashed, crashed, "game-" + crashed, NOW))));
        var command = new Command();
        command.setRolloutUid("uid");
        command.setAction(new CommandAction());
        command.getAction().setWriteStatus(state);
        return command;
    }
}
