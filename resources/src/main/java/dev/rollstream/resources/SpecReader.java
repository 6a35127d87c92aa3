package dev.rollstream.resources;

import dev.rollstream.schemas.avro.BufferPolicy;
import dev.rollstream.schemas.avro.CountOrPercent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads a FleetRollout's spec with a Fleet's defaults, by the same rules as the CRD, since an object may have been
 * stored under another version of that. A field that breaks a rule reads as its default, and is named in {@link
 * #problem()}.
 */
final class SpecReader {
    private static final int MAX_COUNT = 1_000_000;
    private static final int MAX_NAME = 63;
    private static final Pattern PERCENT = Pattern.compile("(100|[1-9]?[0-9])%");
    private static final String BUDGETS = "spec.strategy.rollingUpdate";
    private static final String POLICY = "spec.autoscaler.policy";
    private static final String BUFFER = POLICY + ".buffer";

    final int replicas;
    final int minReadySeconds;
    final boolean recreate;
    final CountOrPercent maxSurge;
    final CountOrPercent maxUnavailable;
    final @Nullable BufferPolicy buffer;

    private final JsonNode spec;
    private final List<String> problems = new ArrayList<>();

    SpecReader(FleetRollout rollout) {
        spec = rollout.spec();
        require(
                rollout.getMetadata().getName().length() <= MAX_NAME,
                "metadata.name must have at most " + MAX_NAME + " characters");
        require(at("spec.template.spec.template").isObject(), "spec.template.spec.template is required");
        for (String path : List.of("spec.strategy", BUDGETS, "spec.allocationOverflow")) {
            require(absent(path) || at(path).isObject(), path + " must be an object");
        }
        require(absent("spec.priorities") || at("spec.priorities").isArray(), "spec.priorities must be a list");
        choice("spec.scheduling", "Packed", "Distributed");
        replicas = count("spec.replicas");
        minReadySeconds = count("spec.minReadySeconds");
        recreate = choice("spec.strategy.type", "RollingUpdate", "Recreate").equals("Recreate");
        maxSurge = countOrPercent(BUDGETS + ".maxSurge");
        maxUnavailable = countOrPercent(BUDGETS + ".maxUnavailable");
        require(
                recreate || maxSurge.getValue() > 0 || maxUnavailable.getValue() > 0,
                BUDGETS + ": maxSurge and maxUnavailable must not both be 0");
        buffer = absent("spec.autoscaler") ? null : bufferPolicy();
    }

    /** The first rule that the spec breaks. Later ones often only follow from it. */
    Optional<String> problem() {
        return problems.stream().findFirst();
    }

    private BufferPolicy bufferPolicy() {
        require(at(POLICY + ".type").stringValue("").equals("Buffer"), POLICY + ".type must be Buffer");
        for (String path : List.of(BUFFER, BUFFER + ".bufferSize", BUFFER + ".maxReplicas")) {
            require(!absent(path), path + " is required");
        }
        CountOrPercent size = countOrPercent(BUFFER + ".bufferSize");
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

    private int count(String path) {
        JsonNode value = at(path);
        if (isCount(value)) {
            return value.intValue();
        }
        require(absent(path), path + " must be a count from 0 to " + MAX_COUNT);
        return 0;
    }

    private CountOrPercent countOrPercent(String path) {
        JsonNode value = at(path);
        if (isCount(value)) {
            return new CountOrPercent(value.intValue(), false);
        }
        var percent = PERCENT.matcher(value.stringValue(""));
        if (percent.matches()) {
            return new CountOrPercent(Integer.parseInt(percent.group(1)), true);
        }
        require(absent(path), path + " must be a count from 0 to " + MAX_COUNT + ", or a percentage from 0% to 100%");
        return new CountOrPercent(25, true);
    }

    private String choice(String path, String byDefault, String other) {
        String value = absent(path) ? byDefault : at(path).stringValue("");
        require(value.equals(byDefault) || value.equals(other), path + " must be " + byDefault + " or " + other);
        return value;
    }

    private static boolean isCount(JsonNode value) {
        return value.canConvertToInt() && value.intValue() >= 0 && value.intValue() <= MAX_COUNT;
    }

    private boolean absent(String path) {
        return at(path).isMissingNode() || at(path).isNull();
    }

    private JsonNode at(String path) {
        return spec.at(path.substring("spec".length()).replace('.', '/'));
    }

    private void require(boolean holds, String problem) {
        if (!holds) {
            problems.add(problem);
        }
    }
}
