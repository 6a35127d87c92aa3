package dev.rollstream.bench.pipeline;

import dev.rollstream.bench.lab.Checks;
import dev.rollstream.bench.lab.Installation;
import dev.rollstream.bench.lab.Lab;
import dev.rollstream.bench.lab.Measurements;
import dev.rollstream.bench.lab.Report;
import dev.rollstream.bench.lab.Sizes;
import dev.rollstream.bench.topology.PassThrough;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.schemas.Topic;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** From a server turning Ready to the Shutdown of an old one, beside one hop through a {@link PassThrough}. */
public final class Reaction {
    /** The JVMs compile for the first minute of this load, which {@link ColdStart} measures. */
    static final int WARM_UP_SPANS = 6;

    private Reaction() {}

    public static void run(Lab lab, Pipeline pipeline, Sizes sizes) throws Exception {
        Duration length = sizes.measurement();
        FleetsInRelease releases = FleetsInRelease.spread(pipeline, "reaction", length.multipliedBy(WARM_UP_SPANS + 1));
        releases.play(length.multipliedBy(WARM_UP_SPANS));
        Measurements ours = releases.play(length);
        Measurements bare;
        try (var installation = new Installation(lab, "hop", Installation.PARTITIONS)) {
            PassThrough.start(installation);
            hops(installation.session(), length.multipliedBy(2));
            bare = hops(installation.session(), length);
        }
        Report.table(
                "Reaction: " + FleetsInRelease.EVENTS_PER_SECOND + " events a second, beside " + sizes.estate(),
                "",
                "Median, ms",
                "99th percentile, ms",
                "Samples");
        row("From Ready to the write", ours);
        row("Pass-through", bare);
        Report.row(
                "Ratio",
                Report.ratio(ours.median(), bare.median()),
                Report.ratio(ours.percentile(99), bare.percentile(99)),
                "");
    }

    private static void row(String name, Measurements millis) {
        Report.row(
                name, Report.whole(millis.median()), Report.whole(millis.percentile(99)), Report.whole(millis.count()));
    }

    /** Each record holds the moment at which it was sent. */
    private static Measurements hops(KafkaSession session, Duration length) throws Exception {
        var millis = new Measurements();
        try (var producer = session.producer(Map.of(ProducerConfig.LINGER_MS_CONFIG, 0));
                var consumer = session.consumer(Map.of())) {
            List<TopicPartition> partitions = session.partitionsOf(Topic.JOURNAL);
            consumer.assign(partitions);
            consumer.endOffsets(partitions).forEach(consumer::seek);
            var keys = new Random(1);
            var sending = Arrivals.playAside(FleetsInRelease.EVENTS_PER_SECOND, length, () -> {
                byte[] value = ByteBuffer.allocate(Long.BYTES)
                        .putLong(System.nanoTime())
                        .array();
                var unused = producer.send(
                        new ProducerRecord<>(session.name(Topic.SERVER_EVENTS), "game-" + keys.nextInt(1_000), value));
            });
            Checks.await("each record to pass through", Duration.ZERO, () -> {
                consumer.poll(Duration.ofMillis(100))
                        .forEach(record -> millis.add(Report.secondsSince(
                                        ByteBuffer.wrap(record.value()).getLong())
                                * 1e3));
                return sending.isDone() && millis.count() == sending.join();
            });
        }
        return millis;
    }
}
