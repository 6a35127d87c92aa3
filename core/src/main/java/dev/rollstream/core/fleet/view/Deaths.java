package dev.rollstream.core.fleet.view;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fleet's servers that have crashed or been lost. They outlast their revisions, whose pods are soon gone.
 *
 * @param since when the first of them died
 * @param causes the groups that have had a death most lately, the latest first
 */
public record Deaths(long since, long crashed, long crashedMatches, long lost, List<Group> causes) {
    private static final int MOST_GROUPS = 8;

    /** The servers of one revision that died of one cause. */
    public record Group(String revision, Death death, long servers, long matches, String lastServer, long lastAt) {
        private boolean isLike(Group other) {
            return revision.equals(other.revision) && death.equals(other.death);
        }

        private Group plus(Group other) {
            Group later = other.lastAt < lastAt ? this : other;
            return new Group(
                    revision, death, servers + other.servers, matches + other.matches, later.lastServer, later.lastAt);
        }
    }

    static Deaths adding(@Nullable Deaths earlier, End end, Death death, ServerEnd server) {
        Deaths before = earlier == null ? new Deaths(server.at(), 0, 0, 0, List.of()) : earlier;
        boolean inAMatch = server.use() == ServerEnd.Use.IN_A_MATCH;
        var one = new Group(server.revision(), death, 1, inAMatch ? 1 : 0, server.name(), server.at());
        Group grown = before.causes.stream().filter(one::isLike).reduce(one, Group::plus);
        Ends counts = Ends.of(end, inAMatch);
        return new Deaths(
                Math.min(before.since, server.at()),
                before.crashed + counts.crashed(),
                before.crashedMatches + counts.crashedMatches(),
                before.lost + counts.lost(),
                Stream.concat(Stream.of(grown), before.causes.stream().filter(group -> !one.isLike(group)))
                        .sorted(Comparator.comparingLong(Group::lastAt).reversed())
                        .limit(MOST_GROUPS)
                        .toList());
    }
}
