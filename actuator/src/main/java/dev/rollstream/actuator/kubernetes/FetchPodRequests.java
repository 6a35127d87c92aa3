package dev.rollstream.actuator.kubernetes;

import dev.rollstream.actuator.fleet.CachedRollout;
import dev.rollstream.actuator.fleet.FetchPodRef;
import dev.rollstream.actuator.fleet.FleetCluster;
import dev.rollstream.actuator.fleet.WriteResult;
import dev.rollstream.kubernetes.Marks;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.FetchImages;
import dev.rollstream.schemas.avro.PrePullRules;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The requests about fetch pods. {@link FleetCluster} says what each promises. */
record FetchPodRequests(LiveObjects objects, SetRequests sets) {
    private static final String NO_RIGHT = "cannot create resource \"pods\"";

    List<WriteResult<String>> create(RolloutKey key, CachedRollout rollout, FetchImages order) {
        PrePullRules rules = rollout.state().getRules().getPrePull();
        WriteResult<FetchPodManifest> manifest = rules == null
                ? WriteResult.notDone(WriteResult.Cause.CONFLICT, "expected spec.prePull, and found none")
                : sets.sameSpec(key, rollout)
                        .then(live -> sets.template(key, live, order.getRevision())
                                .map(SetRequests.ReleasedTemplate::json)
                                .map(template ->
                                        new FetchPodManifest(live, template, order, rules.getTimeoutSeconds())));
        if (!(manifest instanceof WriteResult.Done<FetchPodManifest> done)) {
            return Collections.nCopies(order.getNodes().size(), manifest.map(none -> ""));
        }
        return sendAll(order.getNodes().stream()
                .map(node -> Request.post(
                        new Paths(key).pods(), done.object().on(node).toString())));
    }

    List<FetchPodRef> read(RolloutKey key) {
        return objects.list(
                PagedList.withLabel(new Paths(key).pods(), Marks.FETCH_FOR, key.name())
                        .ofMetadata(),
                pod -> Optional.of(pod.path("metadata"))
                        .filter(metadata -> !metadata.hasNonNull("deletionTimestamp"))
                        .map(metadata -> new FetchPodRef(
                                metadata.path("name").stringValue(""),
                                metadata.path("uid").stringValue(""),
                                metadata.path("labels")
                                        .path(Marks.RELEASE_STARTED_AT)
                                        .stringValue(""))));
    }

    List<WriteResult<String>> delete(RolloutKey key, List<FetchPodRef> pods) {
        return sendAll(pods.stream().map(pod -> {
            ObjectNode options = Request.object().put("gracePeriodSeconds", 0);
            options.putObject("preconditions").put("uid", pod.uid());
            return Request.delete(new Paths(key).pod(pod.name()), options);
        }));
    }

    private List<WriteResult<String>> sendAll(Stream<Request> requests) {
        return objects.api().sendAll(requests.toList()).stream()
                .map(reply -> explained(reply.asWrite())
                        .map(pod -> pod.at("/metadata/name").stringValue("")))
                .toList();
    }

    private static WriteResult<JsonNode> explained(WriteResult<JsonNode> write) {
        return write instanceof WriteResult.NotDone<JsonNode> refusal
                        && refusal.message().contains(NO_RIGHT)
                ? WriteResult.notDone(
                        refusal.cause(), "the actuator may not create pods: set prePull to true in rollstream's chart")
                : write;
    }
}
