package dev.rollstream.orchestrator.stream;

import dev.rollstream.runtime.StateRewriter;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.WireFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.avro.specific.SpecificRecord;

/** What the topology needs to know of Kafka and the registry. */
public interface Wiring {
    String name(Topic<?> topic);

    <V extends SpecificRecord> WireFormat<V> format(Topic<V> topic);

    /** Of each topic. */
    default int partitions() {
        return 1;
    }

    /** Where a cluster's commands and pulses go at present. */
    default String commandTopic(String cluster) {
        return name(Topic.COMMANDS);
    }

    /** False if Kafka's ACLs are known to forbid it. */
    default boolean mayWrite(Topic<?> topic) {
        return true;
    }

    /** Called whenever a task starts. It throws if a later version has written to the stores. */
    default void claimStores() {}

    /** Called whenever a task starts: see {@link StateRewriter#begin}. */
    default CompletableFuture<Map<RolloutKey, Optional<byte[]>>> statesToCopy(int partition) {
        return CompletableFuture.completedFuture(Map.of());
    }
}
