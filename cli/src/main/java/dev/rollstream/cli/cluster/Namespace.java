package dev.rollstream.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollstream.cli.options.KubeconfigOptions;
import dev.rollstream.kubernetes.ApiJson;
import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.kubernetes.Marks;
import dev.rollstream.kubernetes.Requests;
import dev.rollstream.kubernetes.TreeResource;
import dev.rollstream.runtime.SetupException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** One namespace of a cluster. Reads are live, nothing is retried, and a failure is a {@link SetupException}. */
public final class Namespace implements AutoCloseable {
    private static final String OBJECT_NAME = "[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?";

    private final KubernetesClient connection;
    private final KubernetesClient client;
    private final String name;
    private final @Nullable String expectedCluster;

    /** With no name, it is the context's namespace, as for kubectl. */
    Namespace(KubeconfigOptions kubeconfig, @Nullable String name, @Nullable String expectedCluster, Duration timeout) {
        this.expectedCluster = expectedCluster;
        connection = kubeconfig.connect();
        client = Requests.within(timeout, connection);
        this.name = name != null ? name : Objects.requireNonNullElse(connection.getNamespace(), "default");
    }

    private Namespace(Namespace other, String name) {
        this.name = name;
        expectedCluster = other.expectedCluster;
        connection = other.connection;
        client = other.client;
    }

    /** Another namespace of the cluster. It shares this one's connection, and so is not closed. */
    public Namespace beside(String other) {
        return new Namespace(this, other);
    }

    public String name() {
        return name;
    }

    /** Any other text would change the path of a request. */
    public static boolean isObjectName(String text) {
        return text.matches(OBJECT_NAME);
    }

    public <T extends TreeResource> Optional<T> find(Class<T> type, String object) {
        if (!isObjectName(object)) {
            return Optional.empty();
        }
        return Optional.ofNullable(ask(
                "get " + HasMetadata.getKind(type) + " " + object,
                () -> client.resources(type).inNamespace(name).withName(object).get()));
    }

    /** Also refuses one that is not known to be in the cluster that was named. */
    public FleetRollout fleetRollout(String object) {
        FleetRollout rollout = find(FleetRollout.class, object)
                .orElseThrow(() -> new SetupException("there is no FleetRollout " + object + " in namespace " + name
                        + " of the context " + context() + ": `kubectl get fleetrollouts -A` lists them"));
        if (expectedCluster != null) {
            requireCluster(clusterOf(rollout)
                    .or(() -> clusterOfRolloutsIn(name))
                    .orElseThrow(() -> new SetupException(
                            ("cannot tell whether the context %s is for the cluster %s, since the status of"
                                            + " %s/%s names no cluster yet: check the context, and leave out --cluster and ROLLSTREAM_CLUSTER")
                                    .formatted(context(), expectedCluster, name, object))));
        }
        return rollout;
    }

    /** The name that the services which wrote its status were given, if any have. */
    public static Optional<String> clusterOf(TreeResource rollout) {
        return rollout.status().path("cluster").stringValueOpt();
    }

    /** Refuses a cluster other than the one that was named. */
    public void requireCluster(String found) {
        if (expectedCluster != null && !expectedCluster.equals(found)) {
            throw new SetupException(
                    ("the context %s is for the cluster %s, and --cluster or ROLLSTREAM_CLUSTER names %s:"
                                    + " choose its context with --context, or leave the name out")
                            .formatted(context(), found, expectedCluster));
        }
    }

    /** For objects that name no cluster themselves: refuses one that any rollout shows to be another than was named. */
    public void refuseAnotherCluster() {
        if (expectedCluster != null) {
            clusterOfRolloutsIn(name).ifPresent(this::requireCluster);
        }
    }

    /** Names a rollout and where it is, for people. */
    public String label(TreeResource rollout) {
        return "%s/%s (%scontext %s)"
                .formatted(
                        name,
                        rollout.getMetadata().getName(),
                        clusterOf(rollout)
                                .map(cluster -> "cluster " + cluster + ", ")
                                .orElse(""),
                        context());
    }

    /** As a few of the rollouts of a namespace, or of any, have it. Empty too when they cannot be listed. */
    Optional<String> clusterOfRolloutsIn(@Nullable String namespace) {
        String collections = "/apis/rollstream.dev/v1" + (namespace == null ? "" : "/namespaces/" + namespace);
        try {
            return Stream.of("fleetrollouts", "noderollouts")
                    .flatMap(plural -> items(plural, collections + "/" + plural + "?limit=10").stream())
                    .flatMap(rollout -> rollout.at("/status/cluster").stringValueOpt().stream())
                    .findFirst();
        } catch (SetupException unanswered) {
            return Optional.empty();
        }
    }

    /** False in a pod, whose settings are those of its own installation. */
    boolean isOfAKubeconfig() {
        return connection.getConfiguration().getCurrentContext() != null;
    }

    public String context() {
        NamedContext context = connection.getConfiguration().getCurrentContext();
        return context == null ? "of this pod" : context.getName();
    }

    /** All that the kubeconfig has. */
    List<String> contexts() {
        return connection.getConfiguration().getContexts().stream()
                .map(NamedContext::getName)
                .toList();
    }

    /** Those of all namespaces, or of this one for a user who may list no more. None if the cluster lacks the kind. */
    List<FleetRollout> fleetRolloutsInReach() {
        return ask("list fleetrollouts", () -> {
            try {
                return client.resources(FleetRollout.class)
                        .inAnyNamespace()
                        .list()
                        .getItems();
            } catch (KubernetesClientException e) {
                return switch (e.getCode()) {
                    case HttpURLConnection.HTTP_NOT_FOUND -> List.of();
                    case HttpURLConnection.HTTP_FORBIDDEN ->
                        client.resources(FleetRollout.class)
                                .inNamespace(name)
                                .list()
                                .getItems();
                    default -> throw e;
                };
            }
        });
    }

    /** The templates that are kept for a FleetRollout, oldest first. */
    public List<KeptRevision> history(FleetRollout rollout) {
        String selector = Marks.ROLLOUT + "%3D" + rollout.getMetadata().getName();
        return list("apps/v1", "controllerrevisions", "?labelSelector=" + selector).stream()
                .map(KeptRevision::of)
                .sorted(Comparator.comparingLong(KeptRevision::number).thenComparing(KeptRevision::revision))
                .toList();
    }

    /** Empty when the cluster does not have the kind. */
    public List<JsonNode> list(String apiVersion, String plural) {
        return list(apiVersion, plural, "");
    }

    /** The user's name, as the API server reports it. */
    public String user() {
        String review = "{\"apiVersion\":\"authentication.k8s.io/v1\",\"kind\":\"SelfSubjectReview\"}";
        String reply = ask(
                "ask who you are (a SelfSubjectReview, which needs Kubernetes 1.28)",
                () -> client.raw("/apis/authentication.k8s.io/v1/selfsubjectreviews", "POST", review));
        return JsonMapper.shared()
                .readTree(reply)
                .at("/status/userInfo/username")
                .stringValue("");
    }

    /** Merges into its metadata. False when the rollout has changed since it was read, and nothing was written. */
    public boolean mark(FleetRollout rollout, ObjectNode metadata) {
        String patch = JsonMapper.shared()
                .writeValueAsString(Map.of(
                        "metadata",
                        metadata.deepCopy()
                                .put("resourceVersion", rollout.getMetadata().getResourceVersion())));
        return ask("patch FleetRollout " + rollout.getMetadata().getName(), () -> {
            try {
                client.resource(rollout).patch(PatchContext.of(PatchType.JSON_MERGE), patch);
                return true;
            } catch (KubernetesClientException e) {
                if (e.getCode() == HttpURLConnection.HTTP_CONFLICT) {
                    return false;
                }
                throw e;
            }
        });
    }

    /** For what is not in a namespace. {@code what} follows "cannot" in the message of a failure. */
    public <T extends @Nullable Object> T request(String what, Function<KubernetesClient, T> request) {
        return ask(what, () -> request.apply(client));
    }

    @Override
    public void close() {
        connection.close();
    }

    private List<JsonNode> list(String apiVersion, String plural, String query) {
        return items(plural, "/apis/" + apiVersion + "/namespaces/" + name + "/" + plural + query);
    }

    private List<JsonNode> items(String plural, String path) {
        String reply = ask("list " + plural, () -> client.raw(path));
        return reply == null
                ? List.of()
                : ApiJson.read(reply.getBytes(UTF_8))
                        .path("items")
                        .valueStream()
                        .toList();
    }

    private <T extends @Nullable Object> T ask(String what, Supplier<T> request) {
        try {
            return request.get();
        } catch (KubernetesClientException e) {
            throw new SetupException("cannot " + what + " at " + client.getMasterUrl() + ": " + explain(e), e);
        }
    }

    private static String explain(KubernetesClientException failure) {
        if (failure.getCode() <= 0) {
            return "no answer (" + Objects.requireNonNullElse(failure.getCause(), failure)
                    + "); start the cluster, or set KUBECONFIG to another";
        }
        String said =
                failure.getStatus() == null ? "" : ", " + failure.getStatus().getMessage();
        return "HTTP " + failure.getCode()
                + (failure.getCode() == HttpURLConnection.HTTP_UNAUTHORIZED ? "; log in again" : said);
    }
}
