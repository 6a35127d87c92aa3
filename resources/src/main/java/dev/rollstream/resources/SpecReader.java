package dev.rollstream.resources;

import dev.rollstream.schemas.avro.BufferPolicy;
import dev.rollstream.schemas.avro.CountOrPercent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a FleetRollout's spec with a Fleet's defaults. */
final class SpecReader extends SpecFields {
    private static final CountOrPercent QUARTER = new CountOrPercent(25, true);
    private static final String BUDGETS = "spec.strategy.rollingUpdate";
    private static final String POLICY = "spec.autoscaler.policy";
    private static final String BUFFER = POLICY + ".buffer";

    final int replicas;
    final int minReadySeconds;
    final boolean recreate;
    final CountOrPercent maxSurge;
    final CountOrPercent maxUnavailable;
    final @Nullable BufferPolicy buffer;

    SpecReader(FleetRollout rollout) {
        super(rollout);
        require(at("spec.template.spec.template").isObject(), "spec.template.spec.template is required");
        for (String path : List.of("spec.strategy", BUDGETS, "spec.allocationOverflow")) {
            require(absent(path) || at(path).isObject(), path + " must be an object");
        }
        require(absent("spec.priorities") || at("spec.priorities").isArray(), "spec.priorities must be a list");
        choice("spec.scheduling", "Packed", "Distributed");
        replicas = count("spec.replicas");
        minReadySeconds = count("spec.minReadySeconds");
        recreate = choice("spec.strategy.type", "RollingUpdate", "Recreate").equals("Recreate");
        maxSurge = countOrPercent(BUDGETS + ".maxSurge", QUARTER);
        maxUnavailable = countOrPercent(BUDGETS + ".maxUnavailable", QUARTER);
        require(
                recreate || maxSurge.getValue() > 0 || maxUnavailable.getValue() > 0,
                BUDGETS + ": maxSurge and maxUnavailable must not both be 0");
        buffer = absent("spec.autoscaler") ? null : bufferPolicy();
    }

    private BufferPolicy bufferPolicy() {
        require(at(POLICY + ".type").stringValue("").equals("Buffer"), POLICY + ".type must be Buffer");
        for (String path : List.of(BUFFER, BUFFER + ".bufferSize", BUFFER + ".maxReplicas")) {
            require(!absent(path), path + " is required");
        }
        CountOrPercent size = countOrPercent(BUFFER + ".bufferSize", QUARTER);
        int min = count(BUFFER + ".minReplicas");
        int max = count(BUFFER + ".maxReplicas");
        require(min <= max, BUFFER + ".minReplicas must not be above maxReplicas");
        if (size.getPercent()) {
            require(size.getValue() >= 1 && size.getValue() <= 99, BUFFER + ".bufferSize must be from 1% to 99%");
            require(min >= 1, BUFFER + ".minReplicas must be at least 1 when bufferSize is a percentage");
        } else {
            require(size.getValue() >= 1, BUFFER + ".bufferSize must be at least 1");
            require(max >= size.getValue(), BUFFER + ".maxReplicas must be at least bufferSize");
            require(min == 0 || min >= size.getValue(), BUFFER + ".minReplicas must be 0, or at least bufferSize");
        }
        return new BufferPolicy(size, min, max);
    }
}
