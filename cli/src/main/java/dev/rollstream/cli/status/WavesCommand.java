package dev.rollstream.cli.status;

import dev.rollstream.audit.WaveRelease;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.StateReader;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.RolloutState;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
        name = "waves",
        description = {
            "Show a release across clusters: each wave, its state, and what it waits for.",
            "NAME, --namespace and --cluster choose the releases that have a rollout there."
        })
public final class WavesCommand extends ReadingCommand {
    @Override
    void read(KafkaSession session, StateReader reader) {
        Map<RolloutKey, RolloutState> states = reader.readAll();
        boolean everywhere = !selection.isNamed()
                && Stream.of("--namespace", "--cluster", "--context")
                        .noneMatch(spec.commandLine().getParseResult()::hasMatchedOption);
        List<RolloutKey> chosen =
                selection.from(states).stream().map(RolloutKey::ofState).toList();
        List<WaveRelease> releases = WaveRelease.all(states.values()).stream()
                .filter(release ->
                        everywhere || release.members().stream().anyMatch(member -> chosen.contains(member.key())))
                .toList();
        PrintWriter out = spec.commandLine().getOut();
        if (output.isJson()) {
            out.println(Json.ascii(releases));
        } else if (releases.isEmpty()) {
            spec.commandLine()
                    .getErr()
                    .println("No waves: " + (everywhere ? "no rollout" : "none of the chosen rollouts")
                            + " has spec.after, or is named in one.");
        } else {
            WaveText.tables(releases, Instant.now()).forEach(out::println);
        }
    }
}
