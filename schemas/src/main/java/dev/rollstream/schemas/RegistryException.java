package dev.rollstream.schemas;

import org.jspecify.annotations.Nullable;

/** The schema registry did not answer, or refused. It says nothing about the record being read. */
public final class RegistryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public RegistryException(String message) {
        this(message, null);
    }

    public RegistryException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
