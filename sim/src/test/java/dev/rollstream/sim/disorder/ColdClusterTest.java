package dev.rollstream.sim.disorder;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.PrePullRules;
import dev.rollstream.sim.agones.Behaviour;
import dev.rollstream.sim.agones.SimNode;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

/**
 * A release at peak on 200 nodes that need 5 minutes to fetch its image, with Packed scheduling and allocation. Each seed
 * plays it with prePull, and on nodes that have the image already. Give more seeds with {@code -Dseeds}, and play it
 * without prePull too with {@code -Dcold}.
 */
class ColdClusterTest {
    private static final int NODES = 200;
    private static final Duration FETCH = ofMinutes(5);

    /** In seconds, until no old server is idle. */
    private record Release(double seconds, int refused) {}

    private record Comparison(long seed, int parallelism, Release warm, Release fetchedFirst) {
        double limit() {
            return Math.ceil((double) NODES / parallelism) * FETCH.toSeconds() + 1.2 * warm.seconds();
        }
    }

    @Test
    void noPlayerIsRefusedAndTheReleaseTakesItsFetchRoundsAndLittleMoreThanAWarmOne() {
        List<Long> seeds = Seeds.parse(System.getProperty("seeds", "2-3")).all();
        List<Comparison> runs =
                seeds.parallelStream().map(ColdClusterTest::compare).toList();

        runs.stream()
                .map(Comparison::parallelism)
                .distinct()
                .sorted()
                .forEach(parallelism -> print(
                        parallelism,
                        runs.stream()
                                .filter(run -> run.parallelism() == parallelism)
                                .toList()));
        if (Boolean.getBoolean("cold")) {
            List<Release> cold = seeds.parallelStream()
                    .map(seed -> new Peak(seed).release(FETCH, null))
                    .toList();
            System.out.printf(
                    "without prePull: %.0f s on average, %,d players refused%n",
                    cold.stream().mapToDouble(Release::seconds).average().orElseThrow(),
                    cold.stream().mapToInt(Release::refused).sum());
        }
        assertThat(runs)
                .filteredOn(run ->
                        run.fetchedFirst().refused() > 0 || run.fetchedFirst().seconds() > run.limit())
                .isEmpty();
    }

    /** Most seeds fetch in one round, since a round costs as much to simulate as all the rest. */
    private static Comparison compare(long seed) {
        int parallelism = seed % 10 == 0 ? 50 : seed % 10 % 3 == 0 ? 100 : 200;
        return new Comparison(
                seed,
                parallelism,
                new Peak(seed).release(Duration.ZERO, null),
                new Peak(seed).release(FETCH, new PrePullRules(90, parallelism, 1_800)));
    }

    private static void print(int parallelism, List<Comparison> runs) {
        System.out.printf(
                "parallelism %d, %,d seeds: %.0f s on average, where a warm release takes %.0f s; %d over the limit, and"
                        + " the least time to spare was %.1f s; %,d players refused%n",
                parallelism,
                runs.size(),
                runs.stream()
                        .mapToDouble(run -> run.fetchedFirst().seconds())
                        .average()
                        .orElseThrow(),
                runs.stream().mapToDouble(run -> run.warm().seconds()).average().orElseThrow(),
                runs.stream()
                        .filter(run -> run.fetchedFirst().seconds() > run.limit())
                        .count(),
                runs.stream()
                        .mapToDouble(run -> run.limit() - run.fetchedFirst().seconds())
                        .min()
                        .orElseThrow(),
                runs.stream().mapToInt(run -> run.fetchedFirst().refused()).sum());
    }

    /** 300 matches of 20 minutes on average and a buffer of 40, on 400 places. A server boots in 20 to 30 s. */
    private static final class Peak extends ClosedLoop {
        private static final int MATCHES = 300;
        private static final int BUFFER = 40;
        private static final int PLACES = 400;
        private static final int MATCH_SECONDS = 1_200;

        private final long seed;
        private final Random random;

        Peak(long seed) {
            super(seed);
            this.seed = seed;
            simulation.referee().skipReplay();
            random = new Random(new SplittableRandom(seed).nextLong());
            agones.setUsualBehaviour(Behaviour.bootsIn(Peak::bootTime));
            agones.setSlotsPerNode(PLACES / NODES);
            agones.quirks().fullestNodeFirst(true).packedAllocation(true);
            for (int number = 4; number <= NODES; number++) {
                world.cluster().nodes().create(SimNode.named("node-" + number));
            }
        }

        Release release(Duration pull, PrePullRules prePull) {
            try {
                return play(pull, prePull);
            } catch (Violation violation) {
                throw new AssertionError("seed " + seed + ":\n" + world.trace().last(30), violation);
            }
        }

        private Release play(Duration pull, PrePullRules prePull) {
            fill(prePull);
            long began = world.now();
            // The same boots with and without the fetch, so that a comparison measures the fetch and not the draws.
            var boots = new Random(~seed);
            release("v1", Behaviour.bootsIn(unused -> bootTime(boots)).pulledIn(pull));
            await(() -> census.idle("v0") == 0, 7_200);
            double seconds = (world.now() - began) / 1000.0;
            pass(60);
            return new Release(seconds, score().failedAllocations());
        }

        private void fill(PrePullRules prePull) {
            create(Manifest.ofBuffer(BUFFER)
                    .withBuffer(Integer.toString(BUFFER), MATCHES + BUFFER, PLACES)
                    .withRules(rules -> rules.setPrePull(prePull)));
            for (int match = 0; match < MATCHES; match++) {
                assertThat(players.allocate(
                                ofSeconds(random.nextLong(1, matchLength(random).toSeconds()))))
                        .isPresent();
            }
            apply(spec.withBuffer(Integer.toString(BUFFER), BUFFER, PLACES));
            players.startTraffic((double) MATCHES / MATCH_SECONDS, Peak::matchLength);
            pass(60);
        }

        private static Duration bootTime(RandomGenerator random) {
            return Duration.ofMillis(random.nextInt(20_000, 30_000));
        }

        private static Duration matchLength(Random random) {
            return ofSeconds(random.nextInt(MATCH_SECONDS / 2, MATCH_SECONDS * 3 / 2));
        }
    }
}
