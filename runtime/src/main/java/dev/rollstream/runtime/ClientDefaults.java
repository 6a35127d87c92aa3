package dev.rollstream.runtime;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/** What every Kafka client starts from. Its own tuning and the user's properties win. */
public final class ClientDefaults {
    /**
     * A broker whose machine is lost closes no connection. Kafka moves its partitions after 9 s, but a client would by
     * default wait 30 s for its answer, and 10 s to connect, which is longer than a start waits for all of Kafka.
     */
    private static final int SILENT_BROKER_MILLIS = 5_000;

    /** A whole answer must arrive in that time, over a slow link too. */
    private static final int LARGEST_FETCH_BYTES = 2 << 20;

    private ClientDefaults() {}

    /** In a new map. Each kind of client ignores what is for another. */
    public static Map<String, Object> config() {
        return new HashMap<>(Map.of(
                CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, SILENT_BROKER_MILLIS,
                CommonClientConfigs.SOCKET_CONNECTION_SETUP_TIMEOUT_MS_CONFIG, SILENT_BROKER_MILLIS,
                ConsumerConfig.FETCH_MAX_BYTES_CONFIG, LARGEST_FETCH_BYTES));
    }
}
