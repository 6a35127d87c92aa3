package dev.rollstream.resources;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.function.LongSupplier;

/**
 * Finds out why a watch is silent. Usually nothing has changed. But a connection also stays open to a server that is
 * frozen or cut off, and a watch from a version that a restored cluster has not reached again just waits.
 */
final class SilenceProbe {
    enum Finding {
        FINE,
        NO_ANSWER,
        VERSIONS_WENT_BACK
    }

    private final LongSupplier clusterVersion;
    private long lastWatched = -1;

    SilenceProbe(LongSupplier clusterVersion) {
        this.clusterVersion = clusterVersion;
    }

    /** Asks the cluster only if the watch is where it was at the last call. */
    Finding check(long watched) {
        if (watched != lastWatched) {
            lastWatched = watched;
            return Finding.FINE;
        }
        try {
            return clusterVersion.getAsLong() < watched ? Finding.VERSIONS_WENT_BACK : Finding.FINE;
        } catch (KubernetesClientException e) {
            boolean answered = e.getCode() > 0;
            return answered ? Finding.FINE : Finding.NO_ANSWER;
        }
    }
}
