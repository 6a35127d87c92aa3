package dev.rollstream.actuator.kubernetes;

import dev.rollstream.actuator.fleet.CachedRollout;
import dev.rollstream.actuator.fleet.CachedServer;
import dev.rollstream.actuator.fleet.CachedSet;
import dev.rollstream.actuator.fleet.Condition;
import dev.rollstream.actuator.fleet.FleetCluster;
import dev.rollstream.actuator.fleet.StoredTemplate;
import dev.rollstream.actuator.fleet.Write;
import dev.rollstream.resources.FleetRollout;
import dev.rollstream.resources.GameServer;
import dev.rollstream.resources.GameServerSet;
import dev.rollstream.resources.Marks;
import dev.rollstream.resources.Revisions;
import dev.rollstream.resources.TreeResource;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.RolloutState;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@link FleetCluster} on a real API server. */
public final class KubernetesFleets implements FleetCluster {
    private final ApiServer api;
    private final KubernetesSerialization serialization;
    private final Counter repairs;

    public KubernetesFleets(KubernetesClient client, MeterRegistry meters) {
        api = new ApiServer(client);
        serialization = client.getKubernetesSerialization();
        repairs = meters.counter("rollstream.finalizer.repairs");
    }

    @Override
    public Optional<CachedRollout> readRollout(RolloutKey key) {
        return read(new Paths(key).rollout(), FleetRollout.class).map(CachedForms::rollout);
    }

    @Override
    public List<CachedSet> readSets(RolloutKey key) {
        return list(key, new Paths(key).sets()).map(this::set).toList();
    }

    @Override
    public List<Optional<CachedServer>> readServers(RolloutKey key, List<CachedServer> servers) {
        return get(servers, new Paths(key)::server).stream()
                .map(reply -> reply.ifFound().map(this::server))
                .toList();
    }

    @Override
    public List<CachedServer> withoutPods(RolloutKey key, List<CachedServer> servers) {
        List<Reply> pods = get(servers, new Paths(key)::pod);
        return IntStream.range(0, servers.size())
                .filter(i -> pods.get(i).provesAbsence())
                .mapToObj(servers::get)
                .toList();
    }

    @Override
    public List<StoredTemplate> readTemplates(RolloutKey key) {
        return list(key, new Paths(key).templates())
                .map(stored -> new StoredTemplate(
                        stored.at("/metadata/labels").path(Marks.REVISION).stringValue(""),
                        stored.path("revision").longValue(0)))
                .toList();
    }

    @Override
    public Write<StoredTemplate> storeTemplate(RolloutKey key, StoredTemplate template) {
        Paths paths = new Paths(key);
        return rolloutWith(key, "revision", template.revision(), live -> Revisions.of(live.template()))
                .then(live -> {
                    Write<JsonNode> write =
                            write(Request.post(paths.templates(), Manifests.storedTemplate(live, template)));
                    if (write.endedIn(Write.Cause.NAME_TAKEN)) {
                        write = write(Request.mergePatch(
                                paths.template(template.revision()),
                                Request.object().put("revision", template.number())));
                        // It is stored, and that is what the set needs. The number only orders the history.
                        return write.endedIn(Write.Cause.REJECTED)
                                ? Write.done(template)
                                : write.map(stored -> template);
                    }
                    return write.map(stored -> template);
                });
    }

    @Override
    public void deleteTemplate(RolloutKey key, StoredTemplate template) {
        Reply reply = api.send(Request.delete(new Paths(key).template(template.revision()), Request.object()));
        if (!reply.notFound()) {
            reply.orThrow();
        }
    }

    @Override
    public Write<CachedSet> createSet(
            RolloutKey key, CachedRollout rollout, String name, String revision, int replicas) {
        String path = new Paths(key).sets() + "?fieldValidation=Strict";
        return sameSpec(key, rollout)
                .then(live -> template(key, live, revision)
                        .map(template -> Manifests.set(live, name, revision, template, replicas)))
                .then(manifest -> write(Request.post(path, manifest.toString())))
                .map(this::set);
    }

    @Override
    public Write<CachedSet> scaleSet(RolloutKey key, CachedSet set, int replicas) {
        return patch(key, set, JsonPatch.ifUnchanged(set).set("/spec/replicas", replicas));
    }

    @Override
    public Write<CachedSet> configureSet(RolloutKey key, CachedRollout rollout, CachedSet set) {
        GameServerSet live = read(new Paths(key).set(set.name()), GameServerSet.class)
                .filter(found -> set.uid().equals(found.getMetadata().getUid()))
                .orElse(null);
        if (live == null) {
            return Write.notDone(Write.Cause.GONE, "expected the set with uid " + set.uid() + ", and found it gone");
        }
        CachedSet fresh = CachedForms.set(live);
        return sameSpec(key, rollout)
                .then(spec -> patch(key, fresh, Manifests.withSettings(JsonPatch.ifUnchanged(fresh), spec, live)));
    }

    @Override
    public Write<CachedSet> closeSet(RolloutKey key, CachedSet set) {
        ObjectNode options = Request.object().put("propagationPolicy", "Orphan");
        options.putObject("preconditions").put("uid", set.uid());
        return write(Request.delete(new Paths(key).set(set.name()), options))
                .then(left -> left.has("spec")
                        ? Write.done(set(left))
                        : Write.notDone(Write.Cause.GONE, "nothing is left of it"));
    }

    @Override
    public List<Write<CachedServer>> shutDown(RolloutKey key, List<CachedServer> servers) {
        ObjectNode patch = Request.object().set("status", Request.object().put("state", "Shutdown"));
        return patchEach(key, servers, server -> patch.deepCopy());
    }

    @Override
    public List<Write<CachedServer>> markOverflow(RolloutKey key, List<CachedServer> servers) {
        return read(new Paths(key).rollout(), FleetRollout.class)
                .map(rollout -> patchEach(key, servers, server -> Manifests.overflowMarks(rollout)))
                .orElseGet(() -> Collections.nCopies(servers.size(), rolloutGone()));
    }

    @Override
    public List<Write<CachedServer>> removeAgonesFinalizers(RolloutKey key, List<CachedServer> servers) {
        // If a list read here is not that of the server's cached version, the patch conflicts.
        Map<String, List<String>> others = new HashMap<>();
        for (Reply reply : get(servers, new Paths(key)::server)) {
            reply.ifFound()
                    .map(json -> convert(json, GameServer.class))
                    .ifPresent(live -> others.put(
                            live.getMetadata().getUid(),
                            live.getFinalizers().stream()
                                    .filter(name -> !Marks.AGONES_FINALIZERS.contains(name))
                                    .toList()));
        }
        List<Write<CachedServer>> writes =
                patchEach(key, servers, server -> finalizers(others.getOrDefault(server.uid(), List.of())));
        repairs.increment((double)
                writes.stream().filter(write -> write instanceof Write.Done).count());
        return writes;
    }

    @Override
    public Write<CachedRollout> addFinalizer(RolloutKey key, CachedRollout rollout) {
        return replaceOurFinalizers(key, rollout, List.of(Marks.CLEANUP));
    }

    @Override
    public Write<CachedRollout> removeFinalizer(RolloutKey key, CachedRollout rollout) {
        return replaceOurFinalizers(key, rollout, List.of());
    }

    @Override
    public Write<CachedRollout> writeStatus(
            RolloutKey key, CachedRollout rollout, RolloutState state, List<Condition> conditions) {
        JsonPatch patch = new JsonPatch()
                .set("/metadata/resourceVersion", Long.toString(rollout.version()))
                .set("/status", StatusJson.write(key, state, conditions));
        return write(Request.jsonPatch(new Paths(key).rollout() + "/status", patch))
                .map(this::rollout);
    }

    private Write<CachedRollout> replaceOurFinalizers(RolloutKey key, CachedRollout rollout, List<String> ours) {
        return rolloutWith(key, "uid", rollout.uid(), live -> live.getMetadata().getUid())
                .then(live -> {
                    Stream<String> others = live.getFinalizers().stream().filter(name -> !name.equals(Marks.CLEANUP));
                    return write(Request.mergePatch(
                            new Paths(key).rollout(),
                            CachedForms.version(live),
                            finalizers(Stream.concat(others, ours.stream()).toList())));
                })
                .map(this::rollout);
    }

    /** The API server answers a failed test as it does a refusal, with 422, so only a read tells them apart. */
    private Write<CachedSet> patch(RolloutKey key, CachedSet set, JsonPatch patch) {
        String path = new Paths(key).set(set.name());
        Write<CachedSet> write = write(Request.jsonPatch(path, patch)).map(this::set);
        if (!write.endedIn(Write.Cause.REJECTED)) {
            return write;
        }
        String expected = set.uid() + " at generation " + set.state().getGeneration();
        String found =
                read(path, GameServerSet.class).map(KubernetesFleets::identity).orElse("none");
        return found.equals(expected)
                ? write
                : Write.notDone(Write.Cause.CONFLICT, "expected the set " + expected + ", and found " + found);
    }

    private List<Write<CachedServer>> patchEach(
            RolloutKey key, List<CachedServer> servers, Function<CachedServer, ObjectNode> patch) {
        List<Request> requests = servers.stream()
                .map(server ->
                        Request.mergePatch(new Paths(key).server(server.name()), server.version(), patch.apply(server)))
                .toList();
        return api.sendAll(requests).stream()
                .map(reply -> reply.asWrite().map(this::server))
                .toList();
    }

    private Write<JsonNode> template(RolloutKey key, FleetRollout rollout, String revision) {
        if (Revisions.of(rollout.template()).equals(revision)) {
            return Write.done(rollout.template());
        }
        return api.send(Request.get(new Paths(key).template(revision)))
                .ifFound()
                .map(stored -> stored.path("data"))
                .filter(template -> Revisions.of(template).equals(revision))
                .map(Write::done)
                .orElseGet(() -> Write.notDone(
                        Write.Cause.REJECTED,
                        "neither the spec nor a ControllerRevision holds the template of " + revision));
    }

    private Write<FleetRollout> sameSpec(RolloutKey key, CachedRollout rollout) {
        return rolloutWith(
                key,
                "uid",
                rollout.uid() + " at generation " + rollout.state().getGeneration(),
                KubernetesFleets::identity);
    }

    private Write<FleetRollout> rolloutWith(
            RolloutKey key, String what, String expected, Function<FleetRollout, String> actual) {
        FleetRollout live = read(new Paths(key).rollout(), FleetRollout.class).orElse(null);
        if (live == null) {
            return rolloutGone();
        }
        String found = actual.apply(live);
        return found.equals(expected)
                ? Write.done(live)
                : Write.notDone(
                        Write.Cause.CONFLICT,
                        "expected the rollout with " + what + " " + expected + ", and found " + found);
    }

    private static <T> Write<T> rolloutGone() {
        return Write.notDone(Write.Cause.CONFLICT, "expected the rollout to exist, and found it gone");
    }

    private static String identity(TreeResource resource) {
        return resource.getMetadata().getUid() + " at generation " + resource.generation();
    }

    private static ObjectNode finalizers(List<String> names) {
        ObjectNode patch = Request.object();
        names.forEach(patch.putObject("metadata").putArray("finalizers")::add);
        return patch;
    }

    private Write<JsonNode> write(Request request) {
        return api.send(request).asWrite();
    }

    private <T> Optional<T> read(String path, Class<T> type) {
        return api.send(Request.get(path)).ifFound().map(json -> convert(json, type));
    }

    private Stream<JsonNode> list(RolloutKey key, String collection) {
        return api.send(Request.get(collection + new Paths(key).ours()))
                .orThrow()
                .path("items")
                .valueStream();
    }

    private List<Reply> get(List<CachedServer> servers, UnaryOperator<String> pathOfName) {
        return api.sendAll(servers.stream()
                .map(server -> Request.get(pathOfName.apply(server.name())))
                .toList());
    }

    private CachedRollout rollout(JsonNode json) {
        return CachedForms.rollout(convert(json, FleetRollout.class));
    }

    private CachedSet set(JsonNode json) {
        return CachedForms.set(convert(json, GameServerSet.class));
    }

    private CachedServer server(JsonNode json) {
        return CachedForms.server(convert(json, GameServer.class));
    }

    private <T> T convert(JsonNode json, Class<T> type) {
        return serialization.convertValue(json, type);
    }
}
