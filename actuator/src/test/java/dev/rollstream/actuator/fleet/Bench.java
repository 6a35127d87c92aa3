package dev.rollstream.actuator.fleet;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.OpenSet;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RetireGroup;
import dev.rollstream.schemas.avro.RetireServers;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.ScaleSet;
import dev.rollstream.schemas.avro.SetRef;
import java.time.Instant;
import java.util.Optional;

/** An actuator whose view shows a fake cluster as it was when the actuator was made. */
final class Bench {
    static final RolloutKey KEY = RolloutKey.fleet("default", "games", "game");
    static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    final FleetCaches caches = new FleetCaches();
    private final CommandApplier applier;
    boolean watchesSynced = true;
    boolean watchesHealthy = true;

    Bench(FakeCluster cluster) {
        applier = new CommandApplier(caches, cluster, namespace -> watchesSynced, namespace -> watchesHealthy);
        cluster.showTo(caches.of(KEY));
    }

    static Command command(CommandAction.Builder action) {
        return new Command("id", NOW, NOW.plusSeconds(10), "uid", 1L, 0L, "a test", action.build());
    }

    static Command open(String revision, int replicas, Integer maxServers) {
        return command(CommandAction.newBuilder().setOpenSet(new OpenSet(revision, replicas, maxServers, false)));
    }

    static Command scale(String set, long generation, int replicas, Integer maxServers, int floor) {
        return command(CommandAction.newBuilder()
                .setScaleSet(new ScaleSet(set, "uid-" + set, generation, replicas, maxServers, floor, 0)));
    }

    static Command close(String set) {
        return command(CommandAction.newBuilder().setCloseSet(new SetRef(set, "uid-" + set)));
    }

    static Command retire(String revision, RetireGroup group, int keep, int floor) {
        return command(CommandAction.newBuilder()
                .setRetireServers(new RetireServers(revision, group, keep, floor, 0, 0, null)));
    }

    static Command chore(Chore chore) {
        return command(CommandAction.newBuilder().setChore(chore));
    }

    static Command status(Phase phase, Instant at) {
        return command(CommandAction.newBuilder()
                .setWriteStatus(new RolloutState(
                        "default",
                        "FleetRollout",
                        "games",
                        "game",
                        "uid",
                        at,
                        1L,
                        phase,
                        "message",
                        true,
                        false,
                        null,
                        null)));
    }

    static Command forGoneRollout(Command command) {
        return Command.newBuilder(command).setRolloutUid(null).build();
    }

    Optional<CommandResult> apply(Command command, Instant at) {
        return applier.apply(KEY, command, at);
    }

    CommandResult result(Command command) {
        return apply(command, NOW).orElseThrow();
    }

    Outcome outcome(Command command) {
        return result(command).getOutcome();
    }
}
