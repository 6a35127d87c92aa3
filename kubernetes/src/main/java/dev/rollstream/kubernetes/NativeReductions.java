package dev.rollstream.kubernetes;

import dev.rollstream.schemas.avro.CountOrPercent;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SetState;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reduces Agones' own Fleets, their sets and their servers to the records that a FleetRollout's have. None has a
 * revision label. So a Fleet and a set get the hash of their template, and a server gets the name of its set.
 */
public final class NativeReductions {
    private static final String SET_LABEL = "agones.dev/gameserverset";
    private static final Pattern AMOUNT = Pattern.compile("([0-9]{1,9})(%?)");

    private NativeReductions() {}

    /** {@code claimed} says whether it asks for repairs. What only a FleetRollout has is left at its default. */
    public static FleetRolloutState fleet(Fleet fleet) {
        ObjectNode spec = JsonNodeFactory.instance.objectNode();
        spec.put("replicas", 0).set("template", fleet.template());
        var lookalike = new FleetRollout();
        lookalike.setMetadata(fleet.getMetadata()
                .edit()
                .removeFromAnnotations(Checkpoint.ANNOTATION)
                .build());
        lookalike.setSpec(spec);

        // Agones has accepted this spec by rules of its own, so none of a FleetRollout's is held against it.
        JsonNode strategy = fleet.spec().path("strategy");
        FleetRolloutState state = Reductions.fleetRollout(lookalike);
        state.setProblem(null);
        state.setOutline(TemplateSummaries.of(lookalike));
        state.setRevision(Revisions.of(TemplateMeaning.of(fleet.template())));
        state.setReplicas(Math.max(0, fleet.spec().path("replicas").intValue(0)));
        state.setRecreate(strategy.path("type").stringValue("").equals("Recreate"));
        state.setMaxSurge(amount(strategy.at("/rollingUpdate/maxSurge"), state.getMaxSurge()));
        state.setMaxUnavailable(amount(strategy.at("/rollingUpdate/maxUnavailable"), state.getMaxUnavailable()));
        state.setClaimed(fleet.asksForRepairs());
        return state;
    }

    public static SetState set(GameServerSet set) {
        SetState state = Reductions.set(set);
        state.setRevision(Revisions.of(TemplateMeaning.of(set.template())));
        return state;
    }

    public static ServerState server(GameServer server) {
        ServerState state = Reductions.server(server);
        state.setRevision(Marks.label(server, SET_LABEL));
        // No decision rests on them, and every player that came or went would be an event.
        state.setSlots(Map.of());
        return state;
    }

    /** The Fleet that manages this set, or empty. */
    public static String fleetOf(GameServerSet set) {
        boolean owned = Reductions.each(set.getMetadata().getOwnerReferences())
                .anyMatch(owner -> "Fleet".equals(owner.getKind()));
        return owned ? labelledFleet(set) : "";
    }

    /** The Fleet whose allocations can get this server, or empty. */
    public static String fleetOf(GameServer server) {
        return Marks.label(server, SET_LABEL).isEmpty() ? "" : labelledFleet(server);
    }

    /** A FleetRollout's objects have Agones' fleet label too, and are no Fleet's. */
    private static String labelledFleet(HasMetadata object) {
        return Marks.label(object, Marks.ROLLOUT).isEmpty() ? Marks.label(object, Marks.FLEET) : "";
    }

    private static CountOrPercent amount(JsonNode value, CountOrPercent byDefault) {
        Matcher amount = AMOUNT.matcher(value.asString(""));
        return amount.matches()
                ? new CountOrPercent(
                        Integer.parseInt(amount.group(1)), !amount.group(2).isEmpty())
                : byDefault;
    }
}
