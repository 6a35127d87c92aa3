package dev.rollstream.cli.status;

import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.StateReader;
import dev.rollstream.schemas.avro.RolloutState;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "status", description = "Show all rollouts, or one in detail.")
public final class StatusCommand extends ReadingCommand {
    @Override
    void read(KafkaSession session, StateReader reader) {
        List<RolloutState> states = selection.from(reader.readAll());
        PrintWriter out = spec.commandLine().getOut();
        if (output == Output.JSON) {
            out.println(selection.isNamed() ? StateJson.of(states.get(0)) : StateJson.of(states));
        } else if (selection.isNamed()) {
            StateText.detail(states.get(0), Instant.now()).forEach(out::println);
        } else if (states.isEmpty()) {
            spec.commandLine().getErr().println("No rollouts in " + selection.place() + ".");
        } else {
            StateText.table(states, Instant.now()).forEach(out::println);
        }
    }
}
