package dev.rollstream.actuator.fleet;

import java.util.function.Function;

/** What came of one write to the cluster. */
public sealed interface Write<T> {
    /** It was made, and left the object like this. */
    record Done<T>(T object) implements Write<T> {}

    record NotDone<T>(Cause cause, String message) implements Write<T> {}

    enum Cause {
        /** The object is not as the write assumed. */
        CONFLICT,
        /** The object does not exist. */
        GONE,
        /** Another object has the name. */
        NAME_TAKEN,
        /** Kubernetes or Agones said no, and will again. */
        REJECTED,
        /** An error that may pass. The write may have been made. */
        FAILED
    }

    static <T> Write<T> done(T object) {
        return new Done<>(object);
    }

    static <T> Write<T> notDone(Cause cause, String message) {
        return new NotDone<>(cause, message);
    }

    default boolean endedIn(Cause cause) {
        return this instanceof NotDone<T> notDone && notDone.cause() == cause;
    }

    /** Goes on from a write that was made. */
    default <U> Write<U> then(Function<T, Write<U>> next) {
        if (this instanceof Done<T> done) {
            return next.apply(done.object());
        }
        NotDone<T> notDone = (NotDone<T>) this;
        return notDone(notDone.cause(), notDone.message());
    }

    default <U> Write<U> map(Function<T, U> change) {
        return then(object -> done(change.apply(object)));
    }
}
