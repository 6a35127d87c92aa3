package dev.rollstream.cli.status;

import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.SetupException;
import dev.rollstream.runtime.StateReader;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.RolloutState;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import picocli.CommandLine.Command;

@Command(name = "watch", description = "Print each rollout's state, then a line for every change.")
public final class WatchCommand extends ReadingCommand {
    private static final Duration QUIET_BEFORE_CHECK = Duration.ofSeconds(3);

    private boolean kafkaIsAway;

    @Override
    void read(KafkaSession session, StateReader reader) {
        PrintWriter out = spec.commandLine().getOut();
        List<RolloutState> states = selection.from(reader.readAll());
        announce();
        states.forEach(state -> out.println(line(state)));
        // A NAME keeps to the kind that it was found for.
        Predicate<RolloutKey> watched =
                selection.isNamed() ? RolloutKey.ofState(states.get(0))::equals : selection::includes;
        // The error is a closed pipe: whoever was reading has had enough.
        while (!out.checkError()) {
            List<StateReader.Change> changes = reader.poll(QUIET_BEFORE_CHECK);
            changes.stream()
                    .filter(change -> watched.test(change.key()))
                    .map(change -> change.state().map(this::line).orElseGet(() -> deletion(change.key())))
                    .forEach(out::println);
            if (changes.isEmpty() && topicWasReplaced(session)) {
                throw new SetupException("the state topic was deleted or replaced: run watch again");
            }
        }
    }

    /** Silence must not pass for a fleet at rest when it is Kafka that is silent. */
    private boolean topicWasReplaced(KafkaSession session) {
        try {
            boolean replaced = session.topicsWereReplaced();
            kafkaIsAway = false;
            return replaced;
        } catch (SetupException e) {
            if (!kafkaIsAway) {
                spec.commandLine().getErr().println("Kafka does not answer; still watching.");
            }
            kafkaIsAway = true;
            return false;
        }
    }

    private String line(RolloutState state) {
        return output.isJson() ? Json.ascii(state) : StateText.line(state);
    }

    private String deletion(RolloutKey key) {
        if (!output.isJson()) {
            return StateText.deletion(key, Instant.now());
        }
        return Json.ascii(Json.object()
                .put("cluster", key.cluster())
                .put("kind", key.kind())
                .put("namespace", key.namespace())
                .put("name", key.name())
                .put("deleted", true));
    }
}
