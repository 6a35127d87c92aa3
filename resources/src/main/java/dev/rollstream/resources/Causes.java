package dev.rollstream.resources;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.ConnectException;
import java.net.HttpURLConnection;

/** Puts a client's failure into words. */
final class Causes {
    private Causes() {}

    /** Whether RBAC said no. */
    static boolean forbidden(Throwable error) {
        return (error instanceof KubernetesClientException answer
                        && answer.getCode() == HttpURLConnection.HTTP_FORBIDDEN)
                || (error.getCause() != null && forbidden(error.getCause()));
    }

    /** The innermost cause, in one line. */
    static String rootMessage(Throwable error) {
        Throwable root = error;
        while (root.getCause() != null && !(root instanceof ConnectException)) {
            root = root.getCause();
        }
        String message = root.getMessage();
        if (message == null) {
            return root instanceof ConnectException
                    ? "no connection"
                    : root.getClass().getSimpleName();
        }
        return message.lines().findFirst().orElse("");
    }
}
