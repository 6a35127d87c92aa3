package dev.rollstream.schemas;

import org.jspecify.annotations.Nullable;

/** The bytes are not a value of the expected type, and reading them again will not help. */
public final class UnreadableRecordException extends Exception {
    private static final long serialVersionUID = 1L;

    public UnreadableRecordException(String cause) {
        this(cause, null);
    }

    public UnreadableRecordException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
