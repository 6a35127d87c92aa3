package dev.rollstream.bench.pipeline;

import dev.rollstream.bench.estate.BenchFleet;
import dev.rollstream.bench.estate.BenchManifest;
import dev.rollstream.bench.estate.BenchServer;
import dev.rollstream.bench.estate.ServerChange;
import dev.rollstream.bench.lab.Checks;
import dev.rollstream.bench.lab.Installation;
import dev.rollstream.bench.lab.Measurements;
import dev.rollstream.bench.lab.Report;
import dev.rollstream.schemas.avro.ServerPhase;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fleets in mid-release and at their floor, so that each new server that turns Ready lets one old server be retired. */
final class FleetsInRelease {
    /** The new server's Ready; the old one's Shutdown and deletion; and the deletion of its pod, begun and done. */
    static final int EVENTS_PER_REPLACEMENT = 5;

    static final int EVENTS_PER_SECOND = 200;
    static final int REPLACEMENTS_PER_SECOND = EVENTS_PER_SECOND / EVENTS_PER_REPLACEMENT;

    private static final String OLD_REVISION = "0123456789";

    private record Waiting(long since, Measurements reactions) {}

    private record Release(String name, Deque<BenchServer> booting, Queue<Waiting> waiting) {}

    private final Pipeline pipeline;
    private final List<Release> releases = new ArrayList<>();
    private final AtomicInteger belowFloor = new AtomicInteger();
    private int turn;

    /** Returns once the services know of all their servers. Each has {@code size} old servers to replace. */
    FleetsInRelease(Pipeline pipeline, List<String> names, int size) throws Exception {
        this.pipeline = pipeline;
        List<BenchManifest> manifests =
                names.stream().map(name -> new BenchManifest(name, size + 1)).toList();
        for (BenchManifest manifest : manifests) {
            pipeline.cluster.apply(manifest);
        }
        for (BenchManifest manifest : manifests) {
            begin(manifest, pipeline.cluster.awaitSet(manifest), size);
        }
        pipeline.await(
                names,
                "to count their servers",
                state -> state.getFleet() != null && state.getFleet().getReplicas() == 2 * size + 1);
        pipeline.await(
                names,
                "to be at their floor",
                state -> state.getFleet() != null && state.getFleet().getReadyReplicas() == size + 1);
    }

    /** Two in each partition, with enough servers to {@link #play} for this long. */
    static FleetsInRelease spread(Pipeline pipeline, String prefix, Duration length) throws Exception {
        List<String> names = IntStream.range(0, Installation.PARTITIONS)
                .boxed()
                .flatMap(partition -> Stream.iterate(0, number -> number + 1)
                        .map(number -> prefix + "-" + number)
                        .filter(name -> BenchManifest.keyOf(name).partition(Installation.PARTITIONS) == partition)
                        .limit(2))
                .toList();
        return new FleetsInRelease(
                pipeline, names, (int) length.toSeconds() * REPLACEMENTS_PER_SECOND / names.size() + 1);
    }

    /** The milliseconds from each Ready to its Shutdown, at {@value #EVENTS_PER_SECOND} events a second. */
    Measurements play(Duration length) throws Exception {
        return play(length, 1).get(0);
    }

    /** The same for several spans, with no pause between them in which a backlog could clear. */
    List<Measurements> play(Duration span, int spans) throws Exception {
        List<Measurements> reactions =
                Stream.generate(Measurements::new).limit(spans).toList();
        long start = System.nanoTime();
        int count = Arrivals.play(
                REPLACEMENTS_PER_SECOND,
                span.multipliedBy(spans),
                () -> turnReady(
                        reactions.get((int) Math.min(spans - 1, (System.nanoTime() - start) / span.toNanos()))));
        awaitAnswers(reactions, count);
        return reactions;
    }

    /** Returns once every fleet's release has moved on by a server. */
    void replaceOneInEach() throws Exception {
        var reactions = new Measurements();
        releases.forEach(release -> turnReady(reactions));
        awaitAnswers(List.of(reactions), releases.size());
    }

    private void awaitAnswers(List<Measurements> reactions, int count) throws Exception {
        Checks.await(
                "each Ready server to be answered",
                Duration.ofMillis(50),
                () -> reactions.stream().mapToInt(Measurements::count).sum() >= count);
        Checks.requireEqual("servers retired below the floor", 0, belowFloor.get());
        Checks.requireEqual("writes that the stand-in cannot play", 0, pipeline.cluster.unsupportedWrites());
    }

    /** The fleets take turns. */
    void turnReady(Measurements reactions) {
        Release release = releases.get(turn++ % releases.size());
        release.waiting().add(new Waiting(System.nanoTime(), reactions));
        pipeline.cluster.apply(new ServerChange(
                ServerChange.Type.SERVER, release.booting().remove().in(ServerPhase.READY)));
    }

    private void begin(BenchManifest manifest, BenchServer.Owner set, int size) {
        var release = new Release(manifest.name(), new ArrayDeque<>(), new ConcurrentLinkedQueue<>());
        releases.add(release);
        pipeline.cluster.onShutdown(release.name(), () -> answer(release));
        pipeline.cluster.add(BenchFleet.newServer(release.name(), manifest.revision(), set, ServerPhase.READY));
        for (int server = 0; server < size; server++) {
            release.booting().add(BenchFleet.newServer(release.name(), manifest.revision(), set, ServerPhase.BOOTING));
            pipeline.cluster.add(release.booting().getLast());
            pipeline.cluster.add(BenchFleet.newServer(release.name(), OLD_REVISION, null, ServerPhase.READY));
        }
    }

    private void answer(Release release) {
        Waiting waiting = release.waiting().poll();
        if (waiting == null) {
            belowFloor.incrementAndGet();
        } else {
            waiting.reactions().add(Report.secondsSince(waiting.since()) * 1e3);
        }
    }
}
