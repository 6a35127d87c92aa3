package dev.rollstream.cli.convert;

import dev.rollstream.cli.cluster.FleetRolloutName;
import dev.rollstream.cli.cluster.Namespace;
import dev.rollstream.cli.cluster.NamespaceOptions;
import dev.rollstream.cli.manifest.Manifest;
import dev.rollstream.cli.manifest.ManifestSources;
import dev.rollstream.cli.manifest.YamlWriter;
import dev.rollstream.cli.terminal.Text;
import dev.rollstream.runtime.SetupException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "convert",
        description =
                "Print Fleets, FleetAutoscalers and RollingUpgrades as rollouts, or the reverse. Changes nothing.")
public final class ConvertCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE",
            description = "YAML or JSON, or a directory of them, or with --from-cluster the names to convert. Default:"
                    + " '-', which is standard input.")
    private List<String> inputs = new ArrayList<>();

    @Option(names = "--from-cluster", description = "Read those of a namespace, in place of files.")
    private boolean fromCluster;

    @Option(
            names = "--to-fleet",
            paramLabel = "NAME",
            converter = FleetRolloutName.class,
            description = "Print a Fleet and FleetAutoscaler for this FleetRollout's stable revision.")
    private @Nullable String toFleet;

    @Mixin
    private final ManifestSources sources = new ManifestSources();

    @Mixin
    private final NamespaceOptions cluster = new NamespaceOptions();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() {
        Outcome outcome = toFleet == null ? inward() : outward(toFleet);
        PrintWriter err = spec.commandLine().getErr();
        if (!outcome.errors().isEmpty()) {
            outcome.errors().forEach(error -> err.println("rollstream: " + Text.printable(error)));
            return ExitCode.SOFTWARE;
        }
        outcome.notes().forEach(this::note);
        PrintWriter out = spec.commandLine().getOut();
        YamlWriter.write(outcome.manifests(), out);
        if (out.checkError()) {
            throw new SetupException("cannot write all of the result");
        }
        return ExitCode.OK;
    }

    private Outcome outward(String name) {
        if (fromCluster || !inputs.isEmpty()) {
            throw new ParameterException(spec.commandLine(), "--to-fleet takes no FILE and no --from-cluster");
        }
        try (Namespace namespace = cluster.open()) {
            return FleetExport.of(namespace, name);
        }
    }

    private Outcome inward() {
        List<Manifest> manifests = fromCluster ? stored() : sources.read(inputs, this::note);
        if (manifests.isEmpty()) {
            throw new SetupException("the input has no manifest");
        }
        return Conversion.of(manifests, cluster.given());
    }

    private void note(String note) {
        spec.commandLine().getErr().println("note: " + Text.printable(note));
    }

    private List<Manifest> stored() {
        try (Namespace namespace = cluster.open()) {
            namespace.refuseAnotherCluster();
            List<Manifest> manifests = new ArrayList<>();
            List<String> missing = new ArrayList<>(inputs);
            for (SourceKind kind : SourceKind.values()) {
                // Whoever names only Fleets need not be allowed to list RollingUpgrades.
                if (kind == SourceKind.UPGRADE && !inputs.isEmpty() && missing.isEmpty()) {
                    break;
                }
                for (JsonNode item : namespace.list(kind.apiVersion, kind.plural())) {
                    boolean attached = kind == SourceKind.AUTOSCALER;
                    String name = item.at(attached ? "/spec/fleetName" : "/metadata/name")
                            .stringValue("");
                    if (item instanceof ObjectNode object && (inputs.isEmpty() || inputs.contains(name))) {
                        manifests.add(new Manifest("namespace " + namespace.name(), object));
                        missing.removeIf(wanted -> !attached && wanted.equals(name));
                    }
                }
            }
            if (manifests.isEmpty() || !missing.isEmpty()) {
                throw new SetupException(("namespace " + namespace.name() + " has no Fleet or RollingUpgrade "
                                + String.join(", ", missing))
                        .strip());
            }
            return manifests;
        }
    }
}
