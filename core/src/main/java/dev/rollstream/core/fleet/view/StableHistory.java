package dev.rollstream.core.fleet.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a rollout has proved to any that follow it. A build stays proved when a newer one replaces it, since a follower
 * may be a commit behind. It is undone when the rollout goes back from it, whether by an order or by a reverted template.
 *
 * @param builds the oldest first
 * @param staleSince 0 while the view is fresh
 */
public record StableHistory(List<StableBuild> builds, long staleSince) {
    public static final StableHistory EMPTY = new StableHistory(List.of(), 0);

    /** Every status repeats them. */
    private static final int MOST_BUILDS = 5;

    /** The earliest build that proves these images. */
    public Optional<StableBuild> proving(List<String> images) {
        return builds.stream()
                .filter(build -> !build.undone() && Images.same(build.images(), images))
                .findFirst();
    }

    public boolean hasUndone(List<String> images) {
        return builds.stream().anyMatch(build -> build.undone() && Images.same(build.images(), images));
    }

    /** Empty when they are not known. The view forgets them with Kafka's data, and once a revision has no object left. */
    public List<String> imagesOf(@Nullable String revision, FleetView view) {
        List<String> seen =
                revision == null ? List.of() : view.revision(revision).images();
        int index = lastIndex(build -> build.revision().equals(revision));
        return seen.isEmpty() && index >= 0 ? builds.get(index).images() : Images.withoutRegistries(seen);
    }

    /** Stops the soaks' clock at {@code seenUpTo} when the view is stale, and starts it again when it is fresh. */
    public StableHistory watching(boolean fresh, long seenUpTo, long now) {
        if (fresh == (staleSince == 0)) {
            return this;
        } else if (!fresh) {
            return new StableHistory(builds, seenUpTo == 0 ? now : seenUpTo);
        }
        return new StableHistory(
                builds.stream()
                        .map(build -> new StableBuild(
                                build.revision(),
                                build.images(),
                                build.stableAt(),
                                build.unseenMillis() + Math.max(0, now - Math.max(staleSince, build.stableAt())),
                                build.undone()))
                        .toList(),
                0);
    }

    /** The history of a rollout with these revisions. {@code rejected} is the template's, while a rollback is in force. */
    public StableHistory following(
            String target, @Nullable String stable, @Nullable String rejected, FleetView view, long now) {
        StableHistory noted = noting(stable, view, now);
        List<String> ofTarget = noted.imagesOf(target, view);
        List<List<String>> givenUp = new ArrayList<>();
        noted.newerThan(target, ofTarget).forEach(build -> givenUp.add(build.images()));
        if (rejected != null) {
            givenUp.add(noted.imagesOf(rejected, view));
            givenUp.add(noted.imagesOf(stable, view));
        }
        givenUp.removeIf(images -> Images.same(images, ofTarget));
        // A build that is tried again must become stable and soak again.
        Predicate<StableBuild> triedAgain =
                build -> build.undone() && build.revision().equals(target);
        if (givenUp.isEmpty() && noted.lastIndex(triedAgain) < 0) {
            return noted;
        }
        List<StableBuild> next = noted.builds.stream()
                .filter(triedAgain.negate())
                .map(build -> givenUp.stream().anyMatch(images -> Images.same(images, build.images()))
                        ? new StableBuild(
                                build.revision(), build.images(), build.stableAt(), build.unseenMillis(), true)
                        : build)
                .toList();
        return new StableHistory(next, staleSince).noting(stable, view, now);
    }

    private List<StableBuild> newerThan(String revision, List<String> images) {
        int index = lastIndex(build -> build.revision().equals(revision));
        index = index >= 0 ? index : lastIndex(build -> Images.same(build.images(), images));
        return index < 0 ? List.of() : builds.subList(index + 1, builds.size());
    }

    private StableHistory noting(@Nullable String stable, FleetView view, long now) {
        int index = lastIndex(build -> build.revision().equals(stable));
        if (stable == null || (index >= 0 && !builds.get(index).images().isEmpty())) {
            return this;
        }
        List<StableBuild> next = new ArrayList<>(builds);
        if (index >= 0) {
            StableBuild known = builds.get(index);
            next.set(
                    index,
                    new StableBuild(
                            stable, imagesOf(stable, view), known.stableAt(), known.unseenMillis(), known.undone()));
        } else {
            next.add(new StableBuild(stable, imagesOf(stable, view), now, 0, false));
        }
        return new StableHistory(
                List.copyOf(next.subList(Math.max(0, next.size() - MOST_BUILDS), next.size())), staleSince);
    }

    private int lastIndex(Predicate<StableBuild> wanted) {
        int index = builds.size() - 1;
        while (index >= 0 && !wanted.test(builds.get(index))) {
            index--;
        }
        return index;
    }
}
