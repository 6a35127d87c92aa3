package dev.rollstream.actuator.kubernetes;

import dev.rollstream.actuator.fleet.CachedRollout;
import dev.rollstream.actuator.fleet.CachedSet;
import dev.rollstream.actuator.fleet.WriteResult;
import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.kubernetes.GameServerSet;
import dev.rollstream.kubernetes.HistoryMarks;
import dev.rollstream.kubernetes.Marks;
import dev.rollstream.kubernetes.Revisions;
import dev.rollstream.kubernetes.TreeResource;
import dev.rollstream.schemas.RolloutKey;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The requests about GameServerSets. {@link FleetCluster} says what each promises. */
record SetRequests(LiveObjects objects) {
    /** {@code changeCause} is empty if it was released with none. */
    record ReleasedTemplate(JsonNode json, String changeCause) {}

    List<CachedSet> read(RolloutKey key) {
        return objects.list(key, new Paths(key).sets(), this::cached);
    }

    WriteResult<CachedSet> create(RolloutKey key, CachedRollout rollout, String name, String revision, int replicas) {
        String path = new Paths(key).sets() + "?fieldValidation=Strict";
        return sameSpec(key, rollout)
                .then(live -> template(key, live, revision)
                        .map(template -> Manifests.set(live, name, revision, template, replicas)))
                .then(manifest -> objects.write(Request.post(path, manifest.toString())))
                .map(this::cached);
    }

    WriteResult<CachedSet> scale(RolloutKey key, CachedSet set, int replicas) {
        return patch(key, set, JsonPatch.ifUnchanged(set).set("/spec/replicas", replicas));
    }

    WriteResult<CachedSet> configure(RolloutKey key, CachedRollout rollout, CachedSet set) {
        return live(key, set).then(live -> {
            CachedSet fresh = CacheReductions.set(live);
            return sameSpec(key, rollout)
                    .then(spec -> patch(key, fresh, Manifests.withSettings(JsonPatch.ifUnchanged(fresh), spec, live)));
        });
    }

    WriteResult<CachedSet> guard(RolloutKey key, CachedSet set) {
        return objects.write(Request.mergePatch(new Paths(key).set(set.name()), Manifests.safeguards()))
                .map(this::cached);
    }

    WriteResult<CachedSet> release(RolloutKey key, CachedSet set) {
        return live(key, set).then(live -> {
            List<String> others = live.getFinalizers().stream()
                    .filter(name -> !name.equals(Marks.CLEANUP))
                    .toList();
            long version = CacheReductions.set(live).version();
            return objects.write(
                            Request.mergePatch(new Paths(key).set(set.name()), version, Manifests.finalizers(others)))
                    .map(this::cached);
        });
    }

    private WriteResult<GameServerSet> live(RolloutKey key, CachedSet set) {
        return objects.read(new Paths(key).set(set.name()), GameServerSet.class)
                .filter(found -> set.uid().equals(found.getMetadata().getUid()))
                .map(WriteResult::done)
                .orElseGet(() -> WriteResult.notDone(
                        WriteResult.Cause.GONE, "expected the set with uid " + set.uid() + ", and found it gone"));
    }

    WriteResult<CachedSet> close(RolloutKey key, CachedSet set) {
        ObjectNode options = Request.object().put("propagationPolicy", "Orphan");
        options.putObject("preconditions").put("uid", set.uid());
        return objects.write(Request.delete(new Paths(key).set(set.name()), options))
                .then(left -> left.has("spec")
                        ? WriteResult.done(cached(left))
                        : WriteResult.notDone(WriteResult.Cause.GONE, "nothing is left of it"));
    }

    /** The API server answers a failed test as it does a refusal, with 422, so only a read tells them apart. */
    private WriteResult<CachedSet> patch(RolloutKey key, CachedSet set, JsonPatch patch) {
        String path = new Paths(key).set(set.name());
        WriteResult<CachedSet> write =
                objects.write(Request.jsonPatch(path, patch)).map(this::cached);
        if (!write.endedIn(WriteResult.Cause.REJECTED)) {
            return write;
        }
        String expected = identity(set.uid(), set.state().getGeneration());
        String found = objects.read(path, GameServerSet.class)
                .map(SetRequests::identity)
                .orElse("none");
        return found.equals(expected)
                ? write
                : WriteResult.notDone(
                        WriteResult.Cause.CONFLICT, "expected the set " + expected + ", and found " + found);
    }

    /** The spec's, or else a stored one. */
    WriteResult<ReleasedTemplate> template(RolloutKey key, FleetRollout rollout, String revision) {
        if (Revisions.of(rollout.template()).equals(revision)) {
            return WriteResult.done(
                    new ReleasedTemplate(rollout.template(), Marks.annotation(rollout, HistoryMarks.CHANGE_CAUSE)));
        }
        return objects.api()
                .send(Request.get(new Paths(key).template(revision)))
                .ifFound()
                .map(stored -> new ReleasedTemplate(
                        stored.path("data"),
                        stored.at("/metadata/annotations")
                                .path(HistoryMarks.CHANGE_CAUSE)
                                .stringValue("")))
                .filter(template -> Revisions.of(template.json()).equals(revision))
                .map(WriteResult::done)
                .orElseGet(() -> WriteResult.notDone(
                        WriteResult.Cause.REJECTED,
                        "neither the spec nor a ControllerRevision holds the template of " + revision));
    }

    WriteResult<FleetRollout> sameSpec(RolloutKey key, CachedRollout rollout) {
        return objects.rolloutWith(
                key, "uid", identity(rollout.uid(), rollout.state().getGeneration()), SetRequests::identity);
    }

    private static String identity(TreeResource resource) {
        return identity(resource.getMetadata().getUid(), resource.generation());
    }

    private static String identity(String uid, long generation) {
        return uid + " at generation " + generation;
    }

    private CachedSet cached(JsonNode json) {
        return CacheReductions.set(objects.convert(json, GameServerSet.class));
    }
}
