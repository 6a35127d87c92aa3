package dev.rollstream.orchestrator.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ObjectCacheTest {
    private final ObjectCache roomForThree = new ObjectCache(35_000);

    @Test
    void theOldestObjectsGoWhenItIsFull() {
        IntStream.range(0, 5).forEach(i -> roomForThree.put("gs-" + i, new byte[10_000]));

        assertThat(held()).containsExactly(2, 3, 4);
    }

    @Test
    void anObjectThatIsReplacedOrRemovedGivesBackItsRoom() {
        byte[] latest = new byte[10_000];
        roomForThree.put("gs-0", new byte[10_000]);
        IntStream.range(0, 5).forEach(i -> roomForThree.put("gs-1", new byte[10_000]));
        roomForThree.put("gs-1", latest);
        roomForThree.put("gs-2", new byte[10_000]);
        roomForThree.remove("gs-2");
        roomForThree.put("gs-3", new byte[10_000]);

        assertThat(held()).containsExactly(0, 1, 3);
        assertThat(roomForThree.get("gs-1")).isSameAs(latest);
    }

    @Test
    void anObjectThatDoesNotFitLeavesNoOlderCopyBehind() {
        roomForThree.put("gs-0", new byte[10_000]);
        roomForThree.put("gs-0", new byte[40_000]);

        assertThat(held()).isEmpty();
    }

    private List<Integer> held() {
        return IntStream.range(0, 5)
                .filter(i -> roomForThree.get("gs-" + i) != null)
                .boxed()
                .toList();
    }
}
