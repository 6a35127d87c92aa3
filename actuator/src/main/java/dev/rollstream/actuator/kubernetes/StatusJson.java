package dev.rollstream.actuator.kubernetes;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rollstream.actuator.fleet.CachedStatus;
import dev.rollstream.actuator.fleet.Condition;
import dev.rollstream.kubernetes.Marks;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.generic.IndexedRecord;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A rollout's status: a few fields of its own, and beside them every field of its FleetStatus or NodeStatus. */
final class StatusJson {
    private static final JsonMapper WITHOUT_NULLS = Json.MAPPER
            .rebuild()
            .changeDefaultPropertyInclusion(all -> all.withContentInclusion(JsonInclude.Include.NON_NULL))
            .build();

    private StatusJson() {}

    static ObjectNode write(RolloutKey key, RolloutState state, List<Condition> conditions) {
        IndexedRecord details = key.isNodes() ? state.getNodes() : state.getFleet();
        ObjectNode status = details == null ? Request.object() : WITHOUT_NULLS.valueToTree(details);
        status.put("cluster", key.cluster())
                .put("phase", state.getPhase().name())
                .put("message", state.getMessage())
                .put("observedGeneration", state.getObservedGeneration())
                .put("updatedAt", Json.time(state.getUpdatedAt()));
        if (key.isFleet()) {
            status.put("labelSelector", Marks.ROLLOUT + "=" + key.name());
        }
        ArrayNode list = status.putArray("conditions");
        conditions.forEach(condition -> list.addObject()
                .put("type", condition.type())
                .put("status", condition.holds() ? "True" : "False")
                .put("reason", state.getPhase().name())
                .put("message", state.getMessage())
                .put("observedGeneration", state.getObservedGeneration())
                .put("lastTransitionTime", Json.time(condition.lastTransitionTime())));
        return status;
    }

    /** Empty unless rollstream wrote it. */
    static Optional<CachedStatus> read(JsonNode status) {
        String phase = status.path("phase").stringValue("");
        return time(status.path("updatedAt"))
                .map(updatedAt -> new CachedStatus(
                        updatedAt,
                        Stream.of(Phase.values())
                                .filter(known -> known.name().equals(phase))
                                .findFirst()
                                .orElse(Phase.Unknown),
                        status.path("stableRevision").stringValueOpt().orElse(null),
                        status.path("servingSet").stringValueOpt().orElse(null),
                        status.path("spare").intValue(0),
                        status.path("desired").intValue(0),
                        status.path("floor").intValue(0),
                        status.at("/deaths/causes")
                                .valueStream()
                                .map(group -> group.path("lastServer").stringValue(""))
                                .collect(Collectors.toSet()),
                        status.path("conditions")
                                .valueStream()
                                .flatMap(condition -> condition(condition).stream())
                                .toList()));
    }

    private static Optional<Condition> condition(JsonNode condition) {
        boolean holds = condition.path("status").stringValue("").equals("True");
        return time(condition.path("lastTransitionTime"))
                .map(since -> new Condition(condition.path("type").stringValue(""), holds, since));
    }

    private static Optional<Instant> time(JsonNode text) {
        try {
            return text.stringValueOpt().map(Instant::parse);
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
