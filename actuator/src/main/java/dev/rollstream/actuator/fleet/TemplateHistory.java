package dev.rollstream.actuator.fleet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Keeps the templates that a rollout may need again, so that a set can be opened after the spec has moved on. */
record TemplateHistory(Fleet fleet) {
    private static final int LATEST_KEPT = 10;

    /** Makes sure that the revision's template is stored, as the latest if it is the spec's. Gives all, latest first. */
    Write<List<StoredTemplate>> store(CachedRollout rollout, String revision) {
        List<StoredTemplate> stored = new ArrayList<>(fleet.cluster().readTemplates(fleet.key()));
        stored.sort(Comparator.comparingLong(StoredTemplate::number)
                .thenComparing(StoredTemplate::revision)
                .reversed());
        Predicate<StoredTemplate> wanted = template -> template.revision().equals(revision);
        String target = rollout.state().getRevision();
        if (!revision.equals(target)) {
            return stored.stream().anyMatch(wanted)
                    ? Write.done(stored)
                    : Write.notDone(
                            Write.Cause.REJECTED,
                            "the spec's template is " + target + ", and no ControllerRevision holds " + revision);
        }
        if (!stored.isEmpty() && wanted.test(stored.get(0))) {
            return Write.done(stored);
        }
        long number = stored.isEmpty() ? 1 : stored.get(0).number() + 1;
        return fleet.cluster()
                .storeTemplate(fleet.key(), new StoredTemplate(revision, number))
                .map(latest -> Stream.concat(Stream.of(latest), stored.stream().filter(wanted.negate()))
                        .toList());
    }

    void prune(CachedRollout rollout, String justOpened, List<StoredTemplate> latestFirst) {
        if (latestFirst.size() <= LATEST_KEPT) {
            return;
        }
        Set<String> needed = new HashSet<>(List.of(justOpened, rollout.state().getRevision()));
        Optional.ofNullable(rollout.status())
                .map(PublishedStatus::stableRevision)
                .ifPresent(needed::add);
        fleet.view().sets().all().forEach(set -> needed.add(set.state().getRevision()));
        fleet.view().servers().all().forEach(server -> needed.add(server.state().getRevision()));
        try {
            latestFirst.stream()
                    .skip(LATEST_KEPT)
                    .filter(template -> !needed.contains(template.revision()))
                    .forEach(this::delete);
        } catch (ClusterException ignored) {
            // The result is about the set. What is left over goes when the next one is opened.
        }
    }

    int deleteAll() {
        List<StoredTemplate> stored = fleet.cluster().readTemplates(fleet.key());
        stored.forEach(this::delete);
        return stored.size();
    }

    private void delete(StoredTemplate template) {
        fleet.cluster().deleteTemplate(fleet.key(), template);
    }
}
