package dev.rollstream.system.faults;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Refuses a new topic as the hosted Kafka does whose name the topic begins with. */
public final class HostedPolicy implements CreateTopicPolicy {
    /** What MSK Serverless lets a topic set. */
    private static final Set<String> SERVERLESS = Set.of(
            "cleanup.policy",
            "compression.type",
            "max.message.bytes",
            "message.timestamp.difference.max.ms",
            "message.timestamp.type",
            "retention.bytes",
            "retention.ms");

    private static final long CONFLUENTS_LEAST_SEGMENT = 52_428_800;

    @Override
    public void validate(RequestMetadata request) {
        String host = request.topic().substring(0, Math.max(0, request.topic().indexOf('-')));
        if (Set.of("confluent", "express").contains(host) && !Objects.equals(request.replicationFactor(), (short) 3)) {
            throw new PolicyViolationException("Topic replication factor must be 3");
        }
        request.configs().forEach((name, value) -> {
            if (host.equals("confluent")
                    && name.equals("segment.bytes")
                    && Long.parseLong(value) < CONFLUENTS_LEAST_SEGMENT) {
                throw new PolicyViolationException("Config property 'segment.bytes' is lower than the minimum allowed");
            }
            boolean fixed = switch (host) {
                case "confluent" -> name.equals("compression.type");
                case "serverless" -> !SERVERLESS.contains(name);
                case "express" -> name.startsWith("segment.") || name.equals("min.insync.replicas");
                case "strict" -> name.equals("retention.ms");
                default -> false;
            };
            if (fixed) {
                throw new PolicyViolationException(name + " cannot be set");
            }
        });
    }

    @Override
    public void configure(Map<String, ?> configs) {}

    @Override
    public void close() {}
}
