package dev.rollstream.cli.services;

import dev.rollstream.cli.options.Checked;
import dev.rollstream.cli.options.NotificationOptions;
import dev.rollstream.orchestrator.Orchestrator;
import dev.rollstream.runtime.KafkaSettings;
import java.nio.file.Path;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = OrchestratorCommand.NAME,
        description = "Fold events into state, decide what to do, and serve the dashboard.")
public final class OrchestratorCommand implements Runnable {
    static final String NAME = "orchestrator";

    @Option(
            names = "--state-dir",
            required = true,
            paramLabel = "DIR",
            description = "Where the stores are kept. They are rebuilt from Kafka when lost.")
    private Path stateDir = Path.of("");

    @Option(
            names = "--instance-id",
            paramLabel = "ID",
            description = "A name that this instance alone has, and keeps, so that it resumes at once after a crash.")
    private @Nullable String instanceId;

    @Option(
            names = "--standby-replicas",
            paramLabel = "N",
            converter = Checked.StandbyReplicas.class,
            description = "Copies of each store that other orchestrators keep warm. Default: 1.")
    private @Nullable Integer standbyReplicas;

    @Mixin
    private final ServiceOptions service = new ServiceOptions();

    @Mixin
    private final NotificationOptions notifications = new NotificationOptions();

    @Override
    public void run() {
        try (var stop = new UntilStopped()) {
            service.run(
                    stop,
                    NAME,
                    notifications.receivers(),
                    (kafka, meters) -> new Orchestrator(withStandbys(kafka), stateDir, instanceId, meters));
        }
    }

    private KafkaSettings withStandbys(KafkaSettings kafka) {
        return standbyReplicas == null
                ? kafka
                : kafka.with(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, standbyReplicas.toString());
    }
}
