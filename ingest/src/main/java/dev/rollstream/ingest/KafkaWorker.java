package dev.rollstream.ingest;

import dev.rollstream.ingest.observation.Outgoing;
import dev.rollstream.ingest.observation.WatchedRollouts;
import dev.rollstream.runtime.CommandTopics;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSupervisor;
import dev.rollstream.runtime.StateReader;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.Pulse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Ingest's side of one Kafka session: a thread each to publish, to listen for requests, and to read rollout-state. */
final class KafkaWorker implements KafkaSupervisor.Worker, CommandTail.Listener {
    private interface Job {
        void run() throws InterruptedException;
    }

    private static final Map<String, Object> PRODUCER =
            Map.of(ProducerConfig.LINGER_MS_CONFIG, 0, ProducerConfig.BUFFER_MEMORY_CONFIG, 16L << 20);
    private static final Map<String, Object> CONSUMER = Map.of(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "latest");

    private final KafkaSession session;
    private final SharedObserver observer;
    private final CountDownLatch listening = new CountDownLatch(1);
    private final List<Thread> threads;
    private volatile boolean publishing;
    private volatile boolean closed;
    private volatile @Nullable Throwable failure;

    /** @param epochRead the life of the topics whose rollout-state has been read. It outlives the sessions. */
    KafkaWorker(
            KafkaSession session,
            WatchedRollouts scope,
            SharedObserver observer,
            Watches watches,
            IngestMeters meters,
            AtomicReference<String> epochRead) {
        this.session = session;
        this.observer = observer;
        threads = List.of(
                thread("ingest-requests", () -> listen(scope)),
                thread("ingest-state", () -> recall(epochRead)),
                thread("ingest-publisher", () -> publish(watches, meters)));
        threads.forEach(Thread::start);
    }

    @Override
    public Optional<Throwable> failure() {
        return Optional.ofNullable(failure);
    }

    @Override
    public Optional<String> whyNotReady() {
        return publishing ? Optional.empty() : Optional.of("connecting to " + session.name(Topic.COMMANDS));
    }

    @Override
    public void close() {
        closed = true;
        threads.forEach(Thread::interrupt);
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void resend(RolloutKey key) {
        observer.tell(it -> it.resend(key));
    }

    @Override
    public void pulse(Pulse pulse) {
        observer.tell(it -> it.heard(pulse, Instant.now()));
    }

    private void listen(WatchedRollouts scope) {
        Consumer<String, byte[]> consumer = session.consumer(CONSUMER);
        try {
            var requests = new CommandTail(consumer, session.format(Topic.COMMANDS), scope);
            requests.startAtEnd(session.partitionsOf(Topic.COMMANDS));
            CommandTopics topics = session.commandTopics();
            listening.countDown();
            while (!closed) {
                topics.assign(consumer, Set.of(scope.cluster()));
                requests.poll(Duration.ofSeconds(1), this);
            }
        } finally {
            clearInterrupt();
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** Finds the rollouts that were deleted while nobody watched. From then on, the observer loses track of none. */
    private void recall(AtomicReference<String> epochRead) {
        if (session.epoch().equals(epochRead.get())) {
            return;
        }
        try (var states = new StateReader(session)) {
            Set<RolloutKey> published = states.readAll().keySet();
            observer.tell(it -> it.recalled(published));
            epochRead.set(session.epoch());
        }
    }

    private void publish(Watches watches, IngestMeters meters) throws InterruptedException {
        // A request is either heard, or older than the snapshots that this session begins with.
        listening.await();
        observer.tell(it -> it.sessionBegan(session.partitions(), List.of()));
        Producer<String, byte[]> producer = session.producer(PRODUCER);
        try {
            var publisher = new Publisher(
                    observer, watches::healthy, producer, this::encode, meters::published, meters.unsendable());
            publishing = true;
            while (!closed) {
                Set<String> leftOut = watches.leftOut();
                boolean fleets = watches.followsFleets();
                observer.tell(it -> {
                    it.goOnWithout(leftOut);
                    it.fleetsWatched(fleets);
                });
                publisher.step();
            }
        } finally {
            clearInterrupt();
            producer.close(Duration.ofSeconds(1));
        }
    }

    private ProducerRecord<String, byte[]> encode(Outgoing record) {
        Topic<Observation> topic = Topic.of(record.value().getKind());
        return new ProducerRecord<>(
                session.name(topic),
                record.partition(),
                record.key().toString(),
                session.format(topic).write(record.value()));
    }

    /** Kafka's clients do not close cleanly on an interrupted thread. */
    private static void clearInterrupt() {
        var unused = Thread.interrupted();
    }

    private Thread thread(String name, Job job) {
        var thread = new Thread(
                () -> {
                    try {
                        job.run();
                    } catch (InterruptedException e) {
                        failure = e;
                    }
                },
                name);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((unused, error) -> failure = error);
        return thread;
    }
}
