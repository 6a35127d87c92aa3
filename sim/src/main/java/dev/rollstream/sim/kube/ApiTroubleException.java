package dev.rollstream.sim.kube;

import org.jspecify.annotations.Nullable;

/** A request got no usable answer. If it was a write, it may have happened. */
public final class ApiTroubleException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    ApiTroubleException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
