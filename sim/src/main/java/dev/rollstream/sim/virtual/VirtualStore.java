package dev.rollstream.sim.virtual;

import dev.rollstream.sim.agones.Change;
import dev.rollstream.sim.agones.Store;
import dev.rollstream.sim.agones.Stored;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The objects of one kind, in memory. Listeners hear of a write before it returns. */
public final class VirtualStore<T extends Stored> implements Store<T> {
    /** Gives an object its uid and version. */
    public interface Stamp<T> {
        T apply(T object, String uid, long version);
    }

    /**
     * How a kind is deleted.
     *
     * @param begun whether it has a deletion timestamp
     * @param begin gives it one
     * @param lingers whether a finalizer or a grace period keeps it
     */
    public record Deletion<T>(Predicate<T> begun, UnaryOperator<T> begin, Predicate<T> lingers) {
        static <T> Deletion<T> immediate() {
            return new Deletion<>(object -> false, object -> object, object -> false);
        }
    }

    private final Map<String, T> objects = new LinkedHashMap<>();
    private final List<Consumer<Change<T>>> listeners = new ArrayList<>();
    private final Versions versions;
    private final Stamp<T> stamp;
    private final Deletion<T> deletion;

    VirtualStore(Versions versions, Stamp<T> stamp, Deletion<T> deletion) {
        this.versions = versions;
        this.stamp = stamp;
        this.deletion = deletion;
    }

    @Override
    public @Nullable T get(String name) {
        return objects.get(name);
    }

    @Override
    public List<T> list() {
        return List.copyOf(objects.values());
    }

    public Listing<T> listing() {
        return new Listing<>(list(), versions.latest());
    }

    public int size() {
        return objects.size();
    }

    @Override
    public boolean create(T object) {
        if (objects.containsKey(object.name())) {
            return false;
        }
        long version = versions.next();
        put(null, stamp.apply(object, "u" + version, version));
        return true;
    }

    @Override
    public boolean replace(T changed) {
        T before = current(changed);
        if (before == null || before.version() != changed.version()) {
            return false;
        }
        if (deletion.begun().test(changed) && !deletion.lingers().test(changed)) {
            deleteNow(before);
        } else if (!before.equals(changed)) {
            put(before, stamp.apply(changed, changed.uid(), versions.next()));
        }
        return true;
    }

    @Override
    public void delete(T object) {
        T found = current(object);
        if (found != null && !deletion.lingers().test(found)) {
            deleteNow(found);
        } else {
            update(object, deletion.begun().negate(), deletion.begin());
        }
    }

    @Override
    public void deleteNow(T object) {
        T before = current(object);
        if (before != null) {
            objects.remove(before.name());
            announce(new Change<>(before, null, versions.next()));
        }
    }

    @Override
    public void listen(Consumer<Change<T>> listener) {
        listeners.add(listener);
    }

    private void put(@Nullable T before, T after) {
        objects.put(after.name(), after);
        announce(new Change<>(before, after, after.version()));
    }

    private void announce(Change<T> change) {
        versions.deliver(() -> {
            for (int i = 0; i < listeners.size(); i++) {
                listeners.get(i).accept(change);
            }
        });
    }
}
