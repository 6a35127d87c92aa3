package dev.rollstream.resources;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.impl.KubernetesClientImpl;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows one kind of object, and keeps only the reduced {@code R} of each.
 *
 * <p>fabric8's informer reconnects a broken watch, and lists again when its version has expired. On any other error it
 * is left to stop, and a new one takes over the same cache a second later.
 */
public final class Watch<T extends HasMetadata, R> implements AutoCloseable {
    /** Called in order, one call at a time. It must not block: events queue up behind it without a bound. */
    public interface Listener<R> {
        /** A new object, or a new version of one. */
        default void changed(Seen<R> object) {}

        /** The object's last state, with the version of its deletion, or of the list that found it missing. */
        default void deleted(Seen<R> object) {}

        /** The calls from here to {@link #listed} are what a list found to differ, and come in no order of version. */
        default void listing() {}

        /** A list is complete, and {@code objects} is the state at its version until this call returns. */
        default void listed(long version, Instant startedAt, Collection<Seen<R>> objects) {}
    }

    private static final Logger LOG = LoggerFactory.getLogger(Watch.class);

    /** With a page size the informer asks for a consistent list. Without, it takes any (resourceVersion=0). */
    private static final long PAGE_SIZE = 500;
    /** fabric8 doubles this five times at most, to 3.2 s. */
    private static final int RECONNECT_MILLIS = 100;

    private static final Duration RESTART_DELAY = Duration.ofSeconds(1);

    private final String subject;
    private final Supplier<SharedIndexInformer<T>> informers;
    private final ReducedCache<T, R> cache;
    private volatile @Nullable SharedIndexInformer<T> informer;
    private volatile @Nullable String lastError;
    private boolean closed;

    /**
     * @param namespace null for all namespaces, and for a kind that has none
     * @param labelSelector null for all objects
     */
    public Watch(
            KubernetesClient client,
            Class<T> type,
            @Nullable String namespace,
            @Nullable String labelSelector,
            Function<T, R> reduce,
            Listener<R> listener) {
        subject = HasMetadata.getPlural(type) + (namespace == null ? "" : " in " + namespace);
        cache = new ReducedCache<>(reduce, listener);
        // Shares the connections of the given client, and so is never closed.
        HttpClient http = client.getHttpClient()
                .newBuilder()
                .addOrReplaceInterceptor("http-watch-repair", new HttpWatchRepair())
                .build();
        KubernetesClient eager = new KubernetesClientImpl(http, client.getConfiguration())
                .newClient(new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
                        .withWatchReconnectInterval(RECONNECT_MILLIS)
                        .withWatchReconnectLimit(-1)
                        .withRequestRetryBackoffLimit(0)
                        .build())
                .adapt(KubernetesClient.class);
        informers = () -> {
            var all = eager.resources(type);
            var scoped = namespace == null ? all.inAnyNamespace() : all.inNamespace(namespace);
            var selected = labelSelector == null ? scoped : scoped.withLabelSelector(labelSelector);
            return selected.withLimit(PAGE_SIZE).runnableInformer(0).itemStore(new IdentityStore<>(type));
        };
    }

    /** Returns at once, and keeps trying until closed. */
    public synchronized void start() {
        if (closed) {
            return;
        }
        SharedIndexInformer<T> next = informers.get();
        informer = next;
        next.addEventHandler(cache.newFeed());
        next.exceptionHandler((started, error) -> false);
        var unusedStop = next.stopped().whenComplete((nothing, error) -> restartAfter(next, error));
        var unusedStart = next.start().whenComplete((nothing, error) -> {
            if (error == null && lastError != null) {
                lastError = null;
                LOG.info("Watching {} again", subject);
            }
        });
    }

    /** Whether a list has ever been completed. */
    public boolean synced() {
        return cache.synced();
    }

    /** Whether the cache holds a whole list, and the watch that follows it is connected. */
    public boolean healthy() {
        SharedIndexInformer<T> present = informer;
        return present != null && present.isWatching() && cache.current();
    }

    public Optional<String> whyNotHealthy() {
        if (healthy()) {
            return Optional.empty();
        }
        String error = lastError;
        return Optional.of(error == null ? "waiting to watch " + subject : "cannot watch " + subject + ": " + error);
    }

    /** A live view. Reading it takes no lock. */
    public Collection<Seen<R>> all() {
        return cache.all();
    }

    public Optional<Seen<R>> get(String namespace, String name) {
        return cache.get(namespace, name);
    }

    @Override
    public synchronized void close() {
        closed = true;
        cache.detach();
        if (informer != null) {
            informer.stop();
        }
    }

    private void restartAfter(SharedIndexInformer<T> stopped, @Nullable Throwable error) {
        if (error != null) {
            String cause = Causes.rootMessage(error);
            if (!cause.equals(lastError)) {
                LOG.warn("Cannot watch {}, and will keep trying: {}", subject, cause);
            }
            lastError = cause;
        }
        CompletableFuture.delayedExecutor(RESTART_DELAY.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> {
                    stopped.stop();
                    start();
                });
    }
}
