package dev.rollstream.core.fleet.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.core.fleet.view.CountsBuilder;
import dev.rollstream.core.fleet.view.FleetSpecBuilder;
import dev.rollstream.core.fleet.view.FleetView;
import dev.rollstream.core.fleet.view.KeptProtocol;
import dev.rollstream.core.fleet.view.OldClients;
import dev.rollstream.core.fleet.view.ReleaseSpecBuilder;
import dev.rollstream.core.fleet.view.Revision;
import dev.rollstream.core.fleet.view.ServerSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A revision is named for its protocol, so that b8 has protocol 8, and c has no such label. */
class KeptProtocolsTest {

    private static final OldClients RULES = new OldClients("protocol", "", 1, 900, 3_600);
    private static final long START = 1_000_000;

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            #                                                      | stable | open     | target | taken over | was kept | is kept
            on trial, the stable revision serves as ever           | a7     | a7 b8    | b8     | false      |          |
            it is kept once the target takes over                  | a7     | a7 b8    | b8     | true       |          | a7
            a release within a protocol keeps nothing              | a7     | a7 b7    | b7     | true       |          |
            a rollback keeps the rejected revision                 | a7     | a7 b8    | a7     | true       | a7       | b8
            a fix on trial leaves its protocol to the last build   | a7     | a7 b8 c8 | c8     | false      | a7       | a7 b8
            until it takes over                                    | a7     | a7 b8 c8 | c8     | true       | a7 b8    | a7
            a canary is not kept in place of the stable revision   | a7     | a7 b7 c8 | c8     | true       |          | a7
            a build that already served alone is                   | a7     | b7 c8    | c8     | false      |          | b7
            each protocol has its own                              | b8     | a7 b8 c9 | c9     | true       | a7       | a7 b8
            a target without the label serves no protocol          | a7     | a7 c     | c      | true       |          | a7
            a revision without it has no clients of its own        | c      | c b8     | b8     | true       |          |
            """)
    void keepsOneRevisionOfEachOtherProtocol(
            String story,
            String stable,
            String open,
            String target,
            boolean takenOver,
            @Nullable String was,
            @Nullable String is) {
        var rule = new KeptProtocols(
                view(stable, open, 0), RULES, target, stable, takenOver, new DecisionTime(START, START, true, true));

        assertThat(rule.following(
                        names(was).stream().map(KeptProtocolsTest::kept).toList()))
                .extracting(KeptProtocol::revision)
                .containsExactlyElementsOf(names(is));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            #                                              | last allocation | now  | fresh | was fresh | open  | closes at
            with no player it has idleSeconds              |               0 |  899 | true  | true      | true  |       900
            and no more                                    |               0 |  900 | true  | true      | false |       900
            each allocation starts them again              |             800 | 1000 | true  | true      | true  |      1700
            so does the end of a stale view                |               0 | 1000 | true  | false     | true  |      1900
            players do not put off maxSeconds              |            3500 | 3600 | true  | true      | false |      3600
            nor does a stale view                          |            3500 | 3600 | false | false     | false |      3600
            """)
    void closesWhenIdleOrTooOld(
            String story, int last, int now, boolean fresh, boolean wasFresh, boolean open, int closesAt) {
        long at = START + now * 1000L;
        var rule = new KeptProtocols(
                view("a7", "a7 b8", START + last * 1000L),
                RULES,
                "b8",
                "a7",
                true,
                new DecisionTime(at, at, fresh, wasFresh));

        assertThat(rule.following(List.of(kept("a7"))).get(0))
                .extracting(KeptProtocol::open, KeptProtocol::closesAt)
                .containsExactly(open, START + closesAt * 1000L);
    }

    private static KeptProtocol kept(String revision) {
        return KeptProtocol.beginning(revision.substring(1), revision, START);
    }

    private static FleetView view(String stable, String open, long lastAllocationAt) {
        Map<String, Revision> revisions = new TreeMap<>();
        for (String id : names(stable + " " + open)) {
            revisions.put(
                    id,
                    Revision.unseen(id)
                            .withLabels(Map.of("protocol", id.substring(1)))
                            .withServers(
                                    Map.of(id, CountsBuilder.builder().ready(1).build()))
                            .withLastAllocationAt(lastAllocationAt));
        }
        return FleetView.EMPTY
                .withSpec(FleetSpecBuilder.builder()
                        .rules(ReleaseSpecBuilder.builder().oldClients(RULES).build())
                        .build())
                .withRevisions(revisions)
                .withSets(names(open).stream()
                        .map(id -> new ServerSet(id, id, 1, id, 1, "", false, false, Map.of(), null))
                        .toList());
    }

    private static List<String> names(@Nullable String text) {
        return text == null ? List.of() : List.of(text.split(" ", -1));
    }
}
