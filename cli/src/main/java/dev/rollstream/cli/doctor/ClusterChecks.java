package dev.rollstream.cli.doctor;

import dev.rollstream.cli.doctor.CheckReport.Status;
import dev.rollstream.kubernetes.Causes;
import dev.rollstream.kubernetes.Clusters;
import dev.rollstream.kubernetes.Fleet;
import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.kubernetes.GameServer;
import dev.rollstream.kubernetes.GameServerSet;
import dev.rollstream.kubernetes.NodeRollout;
import dev.rollstream.kubernetes.Pages;
import dev.rollstream.kubernetes.Reductions;
import dev.rollstream.runtime.SetupException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Whether the cluster answers, and has both sets of CRDs. */
record ClusterChecks(KubernetesClient client, CheckReport report) {
    private static final String SPECS = "specs";
    /** A rollout can have 1.5 MB, and doctor is run beside a service with a small heap. */
    private static final long PAGE_SIZE = 20;

    /** Throws a {@link SetupException} when the cluster cannot be asked. */
    void checkAgones() {
        List<String> missing = Clusters.missing(client, List.of(Fleet.class, GameServerSet.class, GameServer.class));
        report.add("cluster", Status.OK, client.getMasterUrl() + " answers");
        crds(
                "agones",
                missing,
                "Agones' CRDs are installed",
                "install Agones (https://agones.dev/site/docs/installation/)");
    }

    void checkOwnCrds() {
        crds(
                "crds",
                Clusters.missing(client, List.of(FleetRollout.class, NodeRollout.class)),
                "FleetRollout and NodeRollout are installed",
                "run `kubectl apply -f k8s/crds/`");
    }

    private void crds(String check, List<String> missing, String well, String fix) {
        report.add(
                check,
                missing.isEmpty() ? Status.OK : Status.FAIL,
                missing.isEmpty() ? well : "there is no CRD for " + String.join(" or ", missing) + ": " + fix);
    }

    /** Names each rollout whose spec cannot be used. It costs no other rollout anything, so it is only a warning. */
    void checkSpecs(Set<String> namespaces) {
        List<String> problems = new ArrayList<>();
        try {
            list(
                            FleetRollout.class,
                            namespaces,
                            it -> problem(it, Reductions.fleetRollout(it).getProblem()))
                    .forEach(problem -> problem.ifPresent(problems::add));
            list(
                            NodeRollout.class,
                            namespaces,
                            it -> problem(it, Reductions.nodeRollout(it).getProblem()))
                    .forEach(problem -> problem.ifPresent(problems::add));
            report.addAll(SPECS, Status.WARN, problems, "every rollout's spec can be used");
        } catch (KubernetesClientException e) {
            // The checks of the CRDs and of RBAC explain a refusal. No other check meets any other failure.
            boolean explained =
                    e.getCode() == HttpURLConnection.HTTP_FORBIDDEN || e.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
            report.add(
                    SPECS,
                    explained ? Status.SKIP : Status.FAIL,
                    "the rollouts cannot be listed: " + Causes.rootMessage(e));
        }
    }

    private static Optional<String> problem(HasMetadata rollout, @Nullable String problem) {
        return Optional.ofNullable(problem)
                .map(rule -> "%s %s/%s cannot be used: %s"
                        .formatted(
                                rollout.getKind(),
                                rollout.getMetadata().getNamespace(),
                                rollout.getMetadata().getName(),
                                rule));
    }

    /** The Auto Scaling groups that NodeRollouts name. */
    List<String> groups(Set<String> namespaces) {
        try {
            return list(NodeRollout.class, namespaces, NodeRollout::asgName).stream()
                    .filter(name -> !name.isEmpty())
                    .toList();
        } catch (KubernetesClientException e) {
            // The checks of the CRDs and of RBAC say why.
            return List.of();
        }
    }

    boolean hasNodeRollouts(Set<String> namespaces) {
        try {
            return !list(NodeRollout.class, namespaces, NodeRollout::asgName).isEmpty();
        } catch (KubernetesClientException e) {
            // The checks of the CRDs and of RBAC say why.
            return false;
        }
    }

    /** The namespaces in which a FleetRollout has spec.prePull. */
    Set<String> prePullNamespaces(Set<String> namespaces) {
        try {
            return list(
                            FleetRollout.class,
                            namespaces,
                            it -> it.spec().hasNonNull("prePull")
                                    ? it.getMetadata().getNamespace()
                                    : "")
                    .stream()
                    .filter(namespace -> !namespace.isEmpty())
                    .collect(Collectors.toCollection(TreeSet::new));
        } catch (KubernetesClientException e) {
            // The checks of the CRDs and of RBAC say why.
            return Set.of();
        }
    }

    <T extends HasMetadata, R> List<R> list(Class<T> type, Set<String> namespaces, Function<T, R> reduce) {
        return list(type, namespaces, PAGE_SIZE, reduce);
    }

    /** No namespaces means all. */
    <T extends HasMetadata, R> List<R> list(
            Class<T> type, Set<String> namespaces, long pageSize, Function<T, R> reduce) {
        var all = client.resources(type);
        return namespaces.isEmpty()
                ? Pages.list(all.inAnyNamespace(), pageSize, reduce)
                : namespaces.stream()
                        .flatMap(namespace -> Pages.list(all.inNamespace(namespace), pageSize, reduce).stream())
                        .toList();
    }
}
