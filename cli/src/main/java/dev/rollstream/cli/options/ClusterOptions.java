package dev.rollstream.cli.options;

import dev.rollstream.resources.Clusters;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which Kubernetes cluster, and how much of it. */
public final class ClusterOptions {
    @Option(names = "--kubeconfig", paramLabel = "FILE", description = "Default: the one that kubectl would use.")
    private @Nullable Path kubeconfig;

    @Option(
            names = "--context",
            paramLabel = "NAME",
            description = "The kubeconfig's context. Default: the current one.")
    private @Nullable String context;

    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            converter = Checked.Cluster.class,
            description = "The cluster's name in Kafka's keys. Default: ${DEFAULT-VALUE}.")
    private String name = "default";

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            converter = Checked.Namespace.class,
            description = "Serve only this namespace; repeat it for more. Default: all.")
    private List<String> namespaces = new ArrayList<>();

    /** Sends no request. The caller closes it. */
    public KubernetesClient connect() {
        return Clusters.connect(kubeconfig, context);
    }

    public String name() {
        return name;
    }

    /** Empty means all. */
    public Set<String> namespaces() {
        return Set.copyOf(namespaces);
    }
}
