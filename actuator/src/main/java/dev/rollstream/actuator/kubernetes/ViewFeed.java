package dev.rollstream.actuator.kubernetes;

import dev.rollstream.actuator.fleet.Cached;
import dev.rollstream.actuator.fleet.FleetView;
import dev.rollstream.actuator.fleet.FleetViews;
import dev.rollstream.actuator.fleet.Members;
import dev.rollstream.resources.Seen;
import dev.rollstream.resources.Watch;
import dev.rollstream.schemas.RolloutKey;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** Feeds what one watch sees to the views of the fleets that it concerns. */
final class ViewFeed<T extends Cached> implements Watch.Listener<T> {
    private final FleetViews views;
    private final Predicate<RolloutKey> watched;
    private final Function<Seen<T>, RolloutKey> keyOf;
    private final Function<FleetView, Members<T>> members;

    /** The fleet that each object was last given to, by uid, since its label can be edited. */
    private final Map<String, RolloutKey> homes = new HashMap<>();

    private long highestVersion;

    ViewFeed(
            FleetViews views,
            Predicate<RolloutKey> watched,
            Function<Seen<T>, RolloutKey> keyOf,
            Function<FleetView, Members<T>> members) {
        this.views = views;
        this.watched = watched;
        this.keyOf = keyOf;
        this.members = members;
    }

    @Override
    public void changed(Seen<T> object) {
        highestVersion = Math.max(highestVersion, object.version());
        RolloutKey key = keyOf.apply(object);
        RolloutKey before = homes.put(object.uid(), key);
        if (before != null && !before.equals(key)) {
            remove(before, object);
        }
        views.feed(key, view -> members.apply(view).put(object.state()));
    }

    @Override
    public void deleted(Seen<T> object) {
        highestVersion = Math.max(highestVersion, object.version());
        homes.remove(object.uid());
        remove(keyOf.apply(object), object);
    }

    /** A view can hold what the watch never saw, from a reply, and then the watch reports no deletion. */
    @Override
    public void listed(long version, Instant startedAt, Collection<Seen<T>> objects) {
        boolean versionsWentBack = version < highestVersion;
        for (RolloutKey key : views.keys().stream().filter(watched).toList()) {
            Members<T> known = members.apply(views.of(key));
            if (versionsWentBack) {
                known.clear();
            }
            known.all().stream()
                    .filter(object -> object.version() <= version && !homes.containsKey(object.uid()))
                    .forEach(gone -> known.remove(gone.uid(), version));
        }
        highestVersion = version;
        objects.forEach(this::changed);
    }

    private void remove(RolloutKey key, Seen<T> object) {
        views.feed(key, view -> members.apply(view).remove(object.uid(), object.version()));
    }
}
