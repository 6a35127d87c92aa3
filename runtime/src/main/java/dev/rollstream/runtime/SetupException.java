package dev.rollstream.runtime;

import org.jspecify.annotations.Nullable;

/** Something around rollstream is missing or wrong. The message is one line that says what to do. */
public final class SetupException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public SetupException(String oneLineThatSaysWhatToDo) {
        this(oneLineThatSaysWhatToDo, null);
    }

    public SetupException(String oneLineThatSaysWhatToDo, @Nullable Throwable cause) {
        // The line often quotes another program, whose text may have several.
        super(oneLineThatSaysWhatToDo.replaceAll("\\R\\s*", " "), cause);
    }
}
