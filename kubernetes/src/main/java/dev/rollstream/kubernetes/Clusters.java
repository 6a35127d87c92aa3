package dev.rollstream.kubernetes;

import dev.rollstream.runtime.SetupException;
import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds a cluster and checks it. Every failure is a {@link SetupException} that says what to do. */
public final class Clusters {

    private Clusters() {}

    /** A client for the cluster that kubectl would use: KUBECONFIG, ~/.kube/config, or the pod's service account. */
    public static KubernetesClient connect() {
        return connect(null, null);
    }

    /** As {@link #connect()}, with kubectl's --kubeconfig and --context. It sends no request. */
    public static KubernetesClient connect(@Nullable Path kubeconfig, @Nullable String context) {
        if (kubeconfig != null && !Files.isRegularFile(kubeconfig)) {
            throw new SetupException("There is no kubeconfig at " + kubeconfig + ": give the path of one.");
        }
        String source = kubeconfig != null ? kubeconfig.toString() : String.join(", ", Config.getKubeconfigFilenames());
        try {
            Config config = kubeconfig == null
                    ? Config.autoConfigure(context)
                    : Config.fromKubeconfig(context, kubeconfig.toFile());
            requireChosenCluster(config, context, source);
            // The JDK keeps an HTTP/2 connection that has gone silent, and sends every later request down it.
            config.setHttp2Disable(true);
            return new KubernetesClientBuilder()
                    .withConfig(config)
                    .withHttpClientBuilderConsumer(http ->
                            http.addOrReplaceInterceptor(TokenRenewal.NAME, new TokenRenewal(config, Instant.now())))
                    .withKubernetesSerialization(ApiSerialization.forRequests())
                    .build();
        } catch (SetupException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new SetupException(
                    "Cannot use the kubeconfig " + source + " (" + Causes.rootMessage(e)
                            + "): check it with `kubectl config view`.",
                    e);
        }
    }

    /** Checks that the cluster answers, accepts the credentials, and has rollstream's and Agones' CRDs. */
    public static void check(KubernetesClient client) {
        check(client, List.of(FleetRollout.class, NodeRollout.class), List.of(GameServer.class, GameServerSet.class));
    }

    /** As {@link #check}, for observing Agones' own Fleets, which needs none of rollstream's CRDs. */
    public static void checkAgones(KubernetesClient client) {
        check(client, List.of(), List.of(Fleet.class, GameServer.class, GameServerSet.class));
    }

    private static void check(
            KubernetesClient client,
            List<Class<? extends HasMetadata>> ours,
            List<Class<? extends HasMetadata>> agones) {
        String cluster = "The cluster at " + client.getMasterUrl();
        List<String> missing = missing(client, ours);
        if (!missing.isEmpty()) {
            throw new SetupException(cluster + " has no " + missing.get(0) + " CRD: run `kubectl apply -f k8s/crds/`.");
        }
        if (!missing(client, agones).isEmpty()) {
            throw new SetupException(
                    cluster + " lacks Agones' CRDs: install Agones (https://agones.dev/site/docs/installation/).");
        }
    }

    /** Those of the kinds that the cluster does not serve. */
    public static List<String> missing(KubernetesClient client, List<Class<? extends HasMetadata>> types) {
        KubernetesClient impatient = Requests.quick(client);
        String cluster = "The cluster at " + client.getMasterUrl();
        try {
            return types.stream()
                    .filter(type -> !serves(impatient, type))
                    .map(HasMetadata::getKind)
                    .toList();
        } catch (KubernetesClientException e) {
            throw new SetupException(
                    e.getCode() == HttpURLConnection.HTTP_UNAUTHORIZED
                                    || e.getCode() == HttpURLConnection.HTTP_FORBIDDEN
                            ? cluster + " refused the credentials (HTTP " + e.getCode()
                                    + "): log in again, and check with `kubectl auth whoami`."
                            : cluster + " cannot be reached (" + Causes.rootMessage(e)
                                    + "): start it, or set KUBECONFIG to another.",
                    e);
        }
    }

    /** For a person who is waiting: no request is retried. {@code what} names the objects, in a failure. */
    public static <T> T read(KubernetesClient client, String what, Function<KubernetesClient, T> reading) {
        try {
            return reading.apply(Requests.unretried(client));
        } catch (KubernetesClientException e) {
            String advice = switch (e.getCode()) {
                case HttpURLConnection.HTTP_UNAUTHORIZED, HttpURLConnection.HTTP_FORBIDDEN ->
                    "use credentials that may list them in all namespaces";
                case HttpURLConnection.HTTP_NOT_FOUND -> "check that Agones is installed";
                default -> "start it, or set KUBECONFIG to another";
            };
            throw new SetupException(
                    "Cannot read " + what + " from the cluster at " + client.getMasterUrl() + " ("
                            + (e.getCode() > 0 ? "HTTP " + e.getCode() : Causes.rootMessage(e)) + "): " + advice + ".",
                    e);
        }
    }

    /** fabric8 falls back silently: from an unknown context to the current one, and from none to a default host. */
    private static void requireChosenCluster(Config config, @Nullable String context, String source) {
        if (context != null
                && (config.getCurrentContext() == null
                        || !context.equals(config.getCurrentContext().getName()))) {
            throw new SetupException("There is no context " + context + " in " + source
                    + ": choose one from `kubectl config get-contexts`.");
        }
        String server = config.getMasterUrl();
        boolean fellBack = server == null
                || (server.replaceFirst("/$", "").equals(Config.DEFAULT_MASTER_URL)
                        && System.getenv("KUBERNETES_SERVICE_HOST") == null);
        if (fellBack) {
            throw new SetupException("No cluster is configured in " + source
                    + ": set KUBECONFIG to a kubeconfig with a current context, or try `./rollstream demo`.");
        }
    }

    private static boolean serves(KubernetesClient client, Class<? extends HasMetadata> type) {
        APIResourceList served = client.getApiResources(HasMetadata.getApiVersion(type));
        return served != null
                && served.getResources().stream()
                        .anyMatch(resource -> HasMetadata.getPlural(type).equals(resource.getName()));
    }
}
