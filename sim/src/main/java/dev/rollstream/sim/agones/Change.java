package dev.rollstream.sim.agones;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** An object's creation (no {@code before}), update, or removal (no {@code after}), and the version of that write. */
public record Change<T extends Stored>(
        @Nullable T before, @Nullable T after, long version) {
    /** The object as it is, or as it last was. */
    public T latest() {
        return after != null ? after : requireNonNull(before);
    }
}
