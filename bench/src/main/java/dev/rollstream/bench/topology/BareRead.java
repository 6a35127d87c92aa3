package dev.rollstream.bench.topology;

import dev.rollstream.bench.lab.TopicScan;
import dev.rollstream.runtime.Daemons;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.schemas.Topic;
import java.net.URI;
import java.util.Map;

/** The baseline of a replay: reads the journal's committed records, decodes none, and prints their number. */
public final class BareRead {
    private BareRead() {}

    /** The arguments are the bootstrap servers, the registry's URL and the topics' prefix. */
    public static void main(String[] arguments) {
        var settings = new KafkaSettings(arguments[0], URI.create(arguments[1]), arguments[2], 1, Map.of());
        try (var session = KafkaSession.openToRead(settings, Topic.JOURNAL)) {
            long[] records = {0};
            TopicScan.read(session, session.name(Topic.JOURNAL), record -> records[0]++);
            System.out.println(records[0]);
        }
        Daemons.stopHttpClients();
    }
}
