package dev.rollstream.orchestrator.journal;

import dev.rollstream.schemas.avro.BufferPolicy;
import dev.rollstream.schemas.avro.CountOrPercent;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.KnownObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says how a FleetRollout was edited. */
final class SpecEdits {
    private SpecEdits() {}

    /** Empty when only its status or its finalizer has changed. */
    static Optional<String> between(@Nullable KnownObject before, @Nullable KnownObject after) {
        FleetRolloutState was = before == null ? null : before.getState().getFleetRollout();
        FleetRolloutState is = after == null ? null : after.getState().getFleetRollout();
        if (after == null || is == null) {
            return Optional.of("the resource is gone");
        }
        String generation = "generation " + is.getGeneration();
        if (before == null || was == null || !before.getUid().equals(after.getUid())) {
            String verb = before != null ? "created again" : is.getRecorded() == null ? "created" : "found";
            return Optional.of(verb + " at " + generation + ": " + whole(is));
        }
        if (is.getDeleting() && !was.getDeleting()) {
            return Optional.of("the resource was deleted");
        }
        if (is.getProblem() != null || was.getProblem() != null) {
            return is.getGeneration() == was.getGeneration()
                    ? Optional.empty()
                    : Optional.of(generation + ": " + whole(is));
        }
        Map<String, String> old = terms(was);
        List<String> changes = new ArrayList<>();
        terms(is).forEach((name, value) -> {
            if (!value.equals(old.get(name))) {
                changes.add(name + " " + old.get(name) + " -> " + value);
            }
        });
        if (!is.getSettings().equals(was.getSettings())) {
            changes.add("scheduling, priorities or allocationOverflow changed");
        }
        if (changes.isEmpty() && is.getGeneration() == was.getGeneration()) {
            return Optional.empty();
        }
        return Optional.of(
                generation + ": " + (changes.isEmpty() ? "nothing that decisions use" : String.join("; ", changes)));
    }

    private static String whole(FleetRolloutState spec) {
        if (spec.getProblem() != null) {
            return "the spec cannot be used: " + spec.getProblem();
        }
        return terms(spec).entrySet().stream()
                .map(term -> term.getKey() + " " + term.getValue())
                .collect(Collectors.joining("; "));
    }

    private static Map<String, String> terms(FleetRolloutState spec) {
        BufferPolicy buffer = spec.getBuffer();
        Map<String, String> terms = new LinkedHashMap<>();
        terms.put("revision", spec.getRevision() + " (" + String.join(", ", spec.getImages()) + ")");
        terms.put(
                "replicas",
                buffer == null
                        ? Integer.toString(spec.getReplicas())
                        : "a buffer of " + amount(buffer.getSize()) + " within " + buffer.getMinReplicas() + ".."
                                + buffer.getMaxReplicas());
        terms.put(
                "strategy",
                spec.getRecreate()
                        ? "Recreate"
                        : "maxSurge " + amount(spec.getMaxSurge()) + ", maxUnavailable "
                                + amount(spec.getMaxUnavailable()));
        terms.put("minReadySeconds", Integer.toString(spec.getMinReadySeconds()));
        return terms;
    }

    private static String amount(CountOrPercent amount) {
        return amount.getValue() + (amount.getPercent() ? "%" : "");
    }
}
