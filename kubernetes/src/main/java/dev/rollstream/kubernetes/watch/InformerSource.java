package dev.rollstream.kubernetes.watch;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.dsl.internal.AbstractWatchManager;
import io.fabric8.kubernetes.client.dsl.internal.BaseOperation;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.impl.DefaultSharedIndexInformer;
import io.fabric8.kubernetes.client.informers.impl.ListerWatcher;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** The requests that an informer makes. A page that fails is asked for again, so that those before it are not lost. */
final class InformerSource<T extends HasMetadata> implements ListerWatcher<T, KubernetesResourceList<T>> {
    /** With a page size the informer asks for a consistent list. Without, it takes any (resourceVersion=0).
     * A page of 500 pods outlives the young collections, and a long list would bring about full ones. */
    private static final long PAGE_SIZE = 200;

    private static final int PAGE_RETRIES = 6;
    /** fabric8's own time-out ends with the headers. */
    private static final Duration PAGE_TIMEOUT = Duration.ofSeconds(60);

    private final BaseOperation<T, KubernetesResourceList<T>, ?> objects;
    private final long watchSeconds;
    private final Executor retries;
    private final Backlog handlers;

    InformerSource(
            FilterWatchListDeletable<T, KubernetesResourceList<T>, ?> objects, long watchSeconds, Executor retries) {
        this.objects = (BaseOperation<T, KubernetesResourceList<T>, ?>) objects;
        this.watchSeconds = watchSeconds;
        this.retries = retries;
        handlers = new Backlog(this.objects.getOperationContext().getExecutor());
    }

    SharedIndexInformer<T> newInformer() {
        return new DefaultSharedIndexInformer<>(objects.getType(), this, 0, handlers);
    }

    /** A first page that fails loses nothing, so the informer is left to report it at once. */
    @Override
    public CompletableFuture<KubernetesResourceList<T>> submitList(ListOptions options) {
        CompletableFuture<KubernetesResourceList<T>> page = page(options);
        if (options.getContinue() == null) {
            return page;
        }
        // The informer queues whole objects for its handlers without a bound, and a large list would fill the heap.
        return retried(page, options, 0).thenCombine(handlers.cleared(), (list, nothing) -> list);
    }

    @Override
    public CompletableFuture<AbstractWatchManager<T>> submitWatch(ListOptions options, Watcher<T> watcher) {
        options.setTimeoutSeconds(watchSeconds);
        return objects.submitWatch(options, watcher);
    }

    @Override
    public Long getLimit() {
        return PAGE_SIZE;
    }

    @Override
    public int getWatchReconnectInterval() {
        return objects.getWatchReconnectInterval();
    }

    @Override
    public String getApiEndpointPath() {
        return objects.getApiEndpointPath();
    }

    @Override
    public Config getConfig() {
        return objects.getConfig();
    }

    private CompletableFuture<KubernetesResourceList<T>> page(ListOptions options) {
        return objects.submitList(options).orTimeout(PAGE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    }

    private CompletableFuture<KubernetesResourceList<T>> retried(
            CompletableFuture<KubernetesResourceList<T>> attempt, ListOptions options, int failures) {
        return attempt.exceptionallyCompose(error -> {
            if (failures == PAGE_RETRIES || isRefusal(error)) {
                return CompletableFuture.failedFuture(error);
            }
            Executor later = CompletableFuture.delayedExecutor(
                    BackOff.after(failures).toMillis(), TimeUnit.MILLISECONDS, retries);
            return CompletableFuture.completedFuture(options)
                    .thenComposeAsync(same -> retried(page(same), same, failures + 1), later);
        });
    }

    private static boolean isRefusal(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof KubernetesClientException answer && answer.getCode() / 100 == 4) {
                return answer.getCode() != 429;
            }
        }
        return false;
    }
}
