package dev.rollstream.cli.options;

import dev.rollstream.runtime.SetupException;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.RolloutState;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The rollouts that a command is about. */
public abstract class Selection {
    public static final class Any extends Selection {
        @Parameters(arity = "0..1", paramLabel = "NAME", description = "One rollout. Default: all.")
        private @Nullable String name;

        @Override
        @Nullable
        String name() {
            return name;
        }
    }

    public static final class One extends Selection {
        @Parameters(paramLabel = "NAME", description = "The rollout.")
        private String name = "";

        @Override
        String name() {
            return name;
        }
    }

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            converter = Checked.Namespace.class,
            description = "Default: 'default' with a NAME, and all without.")
    private @Nullable String namespace;

    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            converter = Checked.Cluster.class,
            description = "The name that the services were given. Default: ${DEFAULT-VALUE}.")
    private String cluster = "default";

    abstract @Nullable String name();

    public boolean isNamed() {
        return name() != null;
    }

    /** The key of the named rollout. */
    public Optional<RolloutKey> key() {
        return Optional.ofNullable(name())
                .map(name -> RolloutKey.fleet(cluster, Objects.requireNonNull(namespace()), name));
    }

    public boolean includes(RolloutKey key) {
        String wanted = namespace();
        return key.cluster().equals(cluster)
                && (wanted == null || key.namespace().equals(wanted))
                && (!isNamed() || key.name().equals(name()));
    }

    /** Sorted by namespace and name. A NAME that is not there is a {@link SetupException}. */
    public List<RolloutState> from(Map<RolloutKey, RolloutState> all) {
        List<RolloutState> chosen = all.entrySet().stream()
                .filter(entry -> includes(entry.getKey()))
                .map(Map.Entry::getValue)
                .sorted(Comparator.comparing(RolloutState::getNamespace).thenComparing(RolloutState::getName))
                .toList();
        if (chosen.isEmpty() && isNamed()) {
            throw new SetupException(
                    "there is no rollout " + name() + " in " + place() + ": `rollstream status` lists them");
        }
        return chosen;
    }

    public String place() {
        return (namespace() == null ? "" : "namespace " + namespace() + " of ") + "cluster " + cluster;
    }

    private @Nullable String namespace() {
        return namespace == null && isNamed() ? "default" : namespace;
    }
}
