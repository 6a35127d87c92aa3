package dev.rollstream.sim.agones;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The objects of one kind. It always shows the caller's own writes, and may show those of others late. */
public interface Store<T extends Stored> {
    @Nullable
    T get(String name);

    List<T> list();

    /** False if the name is taken. */
    boolean create(T object);

    /** Compare-and-set on the version that {@code changed} carries. After a false, {@link #get} is up to date. */
    boolean replace(T changed);

    /** Deletes as Kubernetes does: a finalizer or a grace period keeps the object for a while. */
    void delete(T object);

    /** Deletes with no grace period. */
    void deleteNow(T object);

    /** Tells of every later change. */
    void listen(Consumer<Change<T>> listener);

    /** The present version of that very object, and not of a later one with its name. */
    default @Nullable T current(T object) {
        T found = get(object.name());
        return found != null && found.uid().equals(object.uid()) ? found : null;
    }

    /** Edits the object's present version, if it still exists and meets the condition. */
    default boolean update(T object, Predicate<T> condition, UnaryOperator<T> edit) {
        for (T found = current(object); found != null && condition.test(found); found = current(object)) {
            if (replace(edit.apply(found))) {
                return true;
            }
        }
        return false;
    }

    /** Tells of the objects that exist, as if just created, and then of every change. */
    default void follow(Consumer<Change<T>> listener) {
        list().forEach(object -> listener.accept(new Change<>(null, object, object.version())));
        listen(listener);
    }
}
