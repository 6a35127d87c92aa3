package dev.rollstream.cli.validate;

import dev.rollstream.cli.cluster.Namespace;
import dev.rollstream.kubernetes.TreeResource;
import dev.rollstream.runtime.SetupException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Writes that pass through the API server's schemas, policies and webhooks, and are not stored. One that gets no verdict
 * is a {@link SetupException}.
 */
record DryRuns(Namespace namespace) {
    sealed interface Reply {
        record Admitted() implements Reply {}

        record Refused(String words) implements Reply {}

        /** RBAC kept the request from being judged. */
        record Unauthorized(String words) implements Reply {}
    }

    private static final String STRICT = "Strict";
    private static final Set<Integer> VERDICTS = Set.of(400, 403, 413, 422);

    /** Admission may answer with 403 too. */
    private static final Pattern OF_RBAC = Pattern.compile("cannot (create|patch) resource \"");

    /** A name that is taken is found out last, so that counts as admitted. */
    Reply create(Class<? extends HasMetadata> type, JsonNode object) {
        String path = "/apis/%s/namespaces/%s/%s?dryRun=All&fieldValidation=%s"
                .formatted(HasMetadata.getApiVersion(type), namespace.name(), HasMetadata.getPlural(type), STRICT);
        return send(HasMetadata.getKind(type), client -> client.raw(path, "POST", object.toString()));
    }

    Reply patch(TreeResource live, JsonNode operations) {
        PatchContext dry = new PatchContext.Builder()
                .withPatchType(PatchType.JSON)
                .withDryRun(List.of("All"))
                .withFieldValidation(STRICT)
                .build();
        return send(live.getKind(), client -> client.resource(live).patch(dry, operations.toString()));
    }

    private Reply send(String kind, Consumer<KubernetesClient> request) {
        return namespace.request("try a " + kind + " in namespace " + namespace.name(), client -> {
            try {
                request.accept(client);
                return new Reply.Admitted();
            } catch (KubernetesClientException e) {
                String words = e.getStatus() == null ? null : e.getStatus().getMessage();
                if (e.getCode() == HttpURLConnection.HTTP_CONFLICT
                        && e.getStatus() != null
                        && "AlreadyExists".equals(e.getStatus().getReason())) {
                    return new Reply.Admitted();
                } else if (words == null || !VERDICTS.contains(e.getCode())) {
                    throw e;
                }
                return e.getCode() == HttpURLConnection.HTTP_FORBIDDEN
                                && OF_RBAC.matcher(words).find()
                        ? new Reply.Unauthorized(words)
                        : new Reply.Refused(words);
            }
        });
    }
}
