package dev.rollstream.cli.services;

import dev.rollstream.actuator.Actuator;
import dev.rollstream.cli.options.ClusterOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "actuator", description = "Check commands against a cluster, and apply them.")
public final class ActuatorCommand implements Runnable {
    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    @Mixin
    private final ServiceOptions service = new ServiceOptions();

    @Override
    public void run() {
        try (var stop = new UntilStopped();
                var client = cluster.connect()) {
            service.run(
                    stop,
                    "actuator",
                    (kafka, meters) -> new Actuator(client, cluster.name(), cluster.namespaces(), kafka, meters));
        }
    }
}
