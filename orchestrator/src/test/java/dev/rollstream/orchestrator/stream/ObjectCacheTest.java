package dev.rollstream.orchestrator.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.core.rollout.FactKind;
import dev.rollstream.orchestrator.stream.ObjectCache.Scope;
import dev.rollstream.schemas.RolloutKey;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ObjectCacheTest {
    private static final RolloutKey GAME = RolloutKey.fleet("eu", "games", "game");
    private static final Scope SERVERS = new Scope(GAME, FactKind.SERVER);
    private static final Scope PODS = new Scope(GAME, FactKind.POD);
    private static final Scope OTHER_SERVERS = new Scope(RolloutKey.fleet("eu", "games", "other"), FactKind.SERVER);

    private final ObjectCache roomForThree = new ObjectCache(35_000);

    @Test
    void theOldestScopeGoesWhenItIsFullAndGivesBackItsRoom() {
        put(SERVERS, 0, 1);
        put(PODS, 2);
        put(OTHER_SERVERS, 3, 4);

        assertThat(held(SERVERS)).isEmpty();
        assertThat(held(PODS)).containsExactly(2);
        assertThat(held(OTHER_SERVERS)).containsExactly(3, 4);
    }

    @Test
    void anObjectThatIsReplacedOrRemovedGivesBackItsRoom() {
        byte[] latest = new byte[10_000];
        put(SERVERS, 0, 1, 1, 1, 1);
        roomForThree.put(SERVERS, "gs-1", latest);
        put(SERVERS, 2);
        roomForThree.remove(SERVERS, "gs-2");
        put(SERVERS, 3);

        assertThat(held(SERVERS)).containsExactly(0, 1, 3);
        assertThat(roomForThree.get(SERVERS, "gs-1")).isSameAs(latest);
    }

    @Test
    void aScopeThatWasEmptiedIsForgottenAndComesBackAsTheNewest() {
        put(SERVERS, 0);
        put(PODS, 1);
        roomForThree.remove(SERVERS, "gs-0");
        put(SERVERS, 2, 3, 4);

        assertThat(held(PODS)).isEmpty();
        assertThat(held(SERVERS)).containsExactly(2, 3, 4);
    }

    @Test
    void anObjectThatDoesNotFitLeavesNoOlderCopyBehind() {
        put(SERVERS, 0);
        roomForThree.put(SERVERS, "gs-0", new byte[40_000]);

        assertThat(held(SERVERS)).isEmpty();
    }

    @Test
    void manyScopesOfOneTinyObjectAreCountedTooAndGiveBackAllTheirRoom() {
        List<Scope> many = IntStream.range(0, 200)
                .mapToObj(number -> new Scope(RolloutKey.fleet("eu", "games", "game-" + number), FactKind.SET))
                .toList();
        many.forEach(scope -> roomForThree.put(scope, "gs-0", new byte[1]));
        assertThat(many.stream().filter(scope -> !held(scope).isEmpty())).hasSizeBetween(50, 70);

        many.forEach(scope -> roomForThree.remove(scope, "gs-0"));
        put(SERVERS, 0, 1, 2);
        assertThat(held(SERVERS)).containsExactly(0, 1, 2);
    }

    private void put(Scope scope, int... objects) {
        IntStream.of(objects).forEach(i -> roomForThree.put(scope, "gs-" + i, new byte[10_000]));
    }

    private List<Integer> held(Scope scope) {
        return IntStream.range(0, 5)
                .filter(i -> roomForThree.get(scope, "gs-" + i) != null)
                .boxed()
                .toList();
    }
}
