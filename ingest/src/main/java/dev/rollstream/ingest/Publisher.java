package dev.rollstream.ingest;

import dev.rollstream.ingest.observation.Outgoing;
import dev.rollstream.schemas.RegistryException;
import dev.rollstream.schemas.avro.ObjectKind;
import io.micrometer.core.instrument.Counter;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends what the observer has, until a send fails.
 *
 * <p>A heartbeat that was sent after a lost record would vouch for it. So the first failure closes the producer at
 * once, which fails all that it still holds, and every rollout that lost a record is owed snapshots. Only a record that
 * no attempt could send is dropped: owing it would stop every other rollout for good.
 */
final class Publisher {
    private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);
    private static final Duration TICK = Duration.ofMillis(100);
    private static final int RECORDS_PER_TICK = 500;

    private final SharedObserver observer;
    private final Supplier<Set<ObjectKind>> healthy;
    private final Producer<String, byte[]> producer;
    private final Function<Outgoing, ProducerRecord<String, byte[]>> encode;
    private final Function<ObjectKind, Counter> published;
    private final Counter unsendable;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

    Publisher(
            SharedObserver observer,
            Supplier<Set<ObjectKind>> healthy,
            Producer<String, byte[]> producer,
            Function<Outgoing, ProducerRecord<String, byte[]>> encode,
            Function<ObjectKind, Counter> published,
            Counter unsendable) {
        this.observer = observer;
        this.healthy = healthy;
        this.producer = producer;
        this.encode = encode;
        this.published = published;
        this.unsendable = unsendable;
    }

    /** Sends some of what waits, or waits briefly for more. Throws once any send has failed. */
    void step() throws InterruptedException {
        Instant now = Instant.now();
        Set<ObjectKind> kinds = healthy.get();
        observer.tell(it -> it.tick(now, kinds));
        for (int sent = 0; sent < RECORDS_PER_TICK; sent++) {
            Exception failed = failure.get();
            if (failed != null) {
                throw new IllegalStateException("cannot publish: " + failed.getMessage(), failed);
            }
            Optional<Outgoing> next = observer.take(Instant.now());
            if (next.isEmpty()) {
                observer.awaitNews(TICK);
                return;
            }
            send(next.get());
        }
    }

    private void send(Outgoing record) {
        ProducerRecord<String, byte[]> encoded;
        try {
            encoded = encode.apply(record);
        } catch (RegistryException e) {
            lost(record, e);
            return;
        } catch (RuntimeException e) {
            drop(record, e);
            return;
        }
        try {
            var unused = producer.send(encoded, (metadata, error) -> {
                if (error == null) {
                    published.apply(record.value().getKind()).increment();
                } else if (error instanceof RecordTooLargeException) {
                    drop(record, error);
                } else {
                    lost(record, error);
                }
            });
        } catch (RuntimeException e) {
            lost(record, e);
        }
    }

    private void drop(Outgoing record, Exception error) {
        unsendable.increment();
        LOG.error(
                "{}: dropped a {} record that can never be sent: {}",
                record.key(),
                record.value().getKind(),
                error.toString());
    }

    private void lost(Outgoing record, Exception error) {
        observer.tell(it -> it.resend(record.key()));
        if (failure.compareAndSet(null, error)) {
            producer.close(Duration.ZERO);
        }
    }
}
